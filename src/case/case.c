#include "case/case.h"

#include <stdlib.h>
#include <string.h>

int case_find_object(const Case *spec, const char *name)
{
    for (int object = 0; object < case_object_count(spec); object++)
        if (strcmp(case_object(spec, object)->name, name) == 0)
            return object;
    return -1;
}

static void free_patterns(char **patterns, int count)
{
    for (int i = 0; i < count; i++)
        free(patterns[i]);
    free(patterns);
}

static void free_refine_entry(RefineEntry *entry)
{
    free_patterns(entry->parts, entry->part_count);
    free(entry->body_name);
    free(entry->place);
    free(entry->name);
}

static void free_body(Body *body)
{
    free_patterns(body->parts, body->part_count);
    free(body->mesh);
    free(body->place);
    free(body->name);
}

static void free_scalar(Scalar *scalar)
{
    for (int i = 0; i < scalar->source_count; i++)
        free_body(&scalar->sources[i].body);
    free(scalar->sources);
    free(scalar->place);
    free(scalar->name);
}

void case_destroy(Case *spec)
{
    if (!spec)
        return;
    for (int i = 0; i < case_object_count(spec); i++)
        free_body(case_object(spec, i));
    for (int i = 0; i < spec->rotor_count; i++) {
        free(spec->rotors[i].geometry);
        free(spec->rotors[i].polar);
    }
    for (int i = 0; i < spec->output.probe_count; i++) {
        free(spec->output.probes[i].name);
        free(spec->output.probes[i].place);
    }
    for (int i = 0; i < spec->output.field_count; i++) {
        free(spec->output.fields[i].name);
        free(spec->output.fields[i].place);
    }
    for (int i = 0; i < spec->refinement.entry_count; i++)
        free_refine_entry(&spec->refinement.entries[i]);
    for (int i = 0; i < spec->scalar_count; i++)
        free_scalar(&spec->scalars[i]);
    nest_free(&spec->nest);
    free(spec->refinement.entries);
    free(spec->bodies);
    free_patterns(spec->attitude.names, spec->attitude.name_count);
    free(spec->regions);
    free(spec->rotors);
    free(spec->scalars);
    free(spec->output.probes);
    free(spec->output.fields);
    free(spec->start.from);
    free(spec->wind.table_path);
    table_free(&spec->wind.table);
    free(spec->path);
    free(spec);
}
