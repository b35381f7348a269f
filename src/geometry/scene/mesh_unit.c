#include "geometry/scene/mesh_unit.h"

#include "case/schema/keys.h"

const char *mesh_unit_word(double metres)
{
    return key_word(&(Key){.choices = case_units}, metres);
}

/* The user's word wins, since many exporters write their format's default unit whatever the model's is. */
double mesh_unit_choose(const Mesh *mesh, const char *path, double given, Notes *notes)
{
    const Choice *own = key_choice(case_units, mesh->unit);
    if (own && isnan(given) && own->value != 1)
        notes_add(notes, NOTE_NOTICE, "%s: its unit is %s, as the file says", path, own->word);
    else if (own && !isnan(given) && own->value != given)
        notes_add(notes, NOTE_NOTICE, "%s: its unit is taken to be %s, as asked, though the file says %s",
                  path, mesh_unit_word(given), own->word);
    return !isnan(given) ? given : own ? own->value : 1;
}
