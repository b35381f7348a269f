#include "output/half_model.h"

#include "output/json.h"

int half_model_copies(const Scene *scene)
{
    int copies = 1;
    for (int axis = 0; axis < 3; axis++)
        copies *= scene_mirror_planes(scene, axis) == 1 ? 2 : 1;
    return copies;
}

const char *half_model_word(int copies)
{
    return copies == 2 ? "half" : copies == 4 ? "quarter" : "eighth";
}

void half_model_note(const Case *spec, const Scene *scene, Notes *notes)
{
    const int copies = half_model_copies(scene);
    const char *part = half_model_word(copies), *unit = spec->dimensions == 3 ? "m2" : "m2/m";
    const double frontal_area = scene_measures(scene).frontal_area;
    if (copies == 1)
        return;
    notes_add(
        notes, NOTE_NOTICE,
        "this is a %s model: forces are the simulated %s's, and coefficients take reference.area for that "
        "%s's too. The whole body has %d times the drag, and no force across a plane of symmetry",
        part, part, part, copies);
    if (fabs(spec->reference.area / (copies * frontal_area) - 1) < 0.25)
        notes_add(
            notes, NOTE_DOUBT,
            "reference.area, %.4g %s, seems to be the whole body's, but forces are the simulated %s's, so "
            "every coefficient is %d times too small; set it to %.4g",
            spec->reference.area, unit, part, copies, spec->reference.area / copies);
}

bool half_model_cancels(const Scene *scene, Vec3 direction)
{
    for (int axis = 0; axis < 3; axis++)
        if (scene_mirror_planes(scene, axis) > 0 && fabs(direction.v[axis]) == 1)
            return true;
    return false;
}

json_t *half_model_whole(const Scene *scene, const json_t *total)
{
    static const char *const forces[] = {"fx", "fy", "fz"};
    const int copies = half_model_copies(scene);
    json_t *whole = json_pack("{si}", "copies", copies);
    for (int axis = 0; axis < 3; axis++) {
        const double mean = JSON_FIGURE_AT(total, forces[axis], "mean");
        whole = json_with(whole, forces[axis],
                          json_figure(scene_mirror_planes(scene, axis) > 0 ? 0 : copies * mean));
    }
    return whole;
}
