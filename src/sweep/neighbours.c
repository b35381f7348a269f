#include "sweep/neighbours.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* These leave the grid and the bodies as they are. After any change of shape or attitude a flow may stay
 * stalled, or attached, where one from rest would not. */
static const char *const strengths[] = {"wind.speed",
                                        "fluid.density",
                                        "fluid.reynolds",
                                        "fluid.kinematic_viscosity",
                                        "rotors.*.thrust",
                                        "rotors.*.torque",
                                        "regions.*.porous.viscous",
                                        "regions.*.porous.inertial",
                                        "regions.*.canopy.leaf_area_density",
                                        "regions.*.canopy.cd"};

/* A laminar vortex street settles slowly, and from further off is quicker to form afresh. */
static const double greatest_ratio = 1.5, greatest_laminar_ratio = 1.25;

bool neighbours_suit(const Case *spec)
{
    bool shows_start = spec->scalar_count > 0;
    for (int i = 0; i < spec->output.field_count; i++)
        shows_start |= spec->output.fields[i].every > 0;
    return spec->run.tolerance > 0 && spec->start.flow == START_WIND && spec->start.coarse_grids < 0 &&
           spec->output.checkpoint > 0 && !shows_start;
}

void neighbours_recall(Sweep *sweep, int point)
{
    const FilePath folder = sweep_folder(sweep, point, GRID_OWN);
    Text text = {0};
    Case *stored = NULL;
    Error unused; /* the survey will meet it again */
    if (folder_holds(folder.text, CHECKPOINT_NAME, "") || folder_holds(folder.text, "summary.json", ""))
        if (folder_read_case(folder.text, &text, &stored, &unused) == STATUS_OK && stored->start.from)
            snprintf(sweep->points[point].stored_source, sizeof sweep->points[point].stored_source, "%s",
                     strrchr(stored->start.from, '/') + 1);
    case_destroy(stored);
    text_free(&text);
}

/* The logarithm of the ratio of two of a key's values, or infinity. */
static double distance_along(const Variation *variation, int first, int second)
{
    if (first == second)
        return 0;
    bool is_strength = false;
    for (int i = 0; i < COUNT_OF(strengths); i++)
        is_strength |= fnmatch(strengths[i], variation->key, 0) == 0;
    const double ratio =
        strtod(variation_value(variation, first), NULL) / strtod(variation_value(variation, second), NULL);
    return is_strength && ratio > 0 ? fabs(log(ratio)) : HUGE_VAL;
}

static double distance_between(const Sweep *sweep, int first, int second)
{
    const SweepPoint *a = &sweep->points[first], *b = &sweep->points[second];
    if (!a->may_take_flow || !b->may_take_flow || a->walls != b->walls || a->shedding != b->shedding)
        return HUGE_VAL;
    double distance = 0;
    for (int i = 0; i < sweep->request->variation_count; i++)
        distance += distance_along(&sweep->variations[i], sweep_choice(sweep, first, i),
                                   sweep_choice(sweep, second, i));
    return distance;
}

static int compare_reynolds(const void *first, const void *second, void *points)
{
    const int a = *(const int *)first, b = *(const int *)second;
    const double excess = ((const SweepPoint *)points)[b].reynolds - ((const SweepPoint *)points)[a].reynolds;
    return excess != 0 ? (excess > 0) - (excess < 0) : a - b;
}

/* From the highest Reynolds number down, since an instability takes long to grow out of a steady flow. */
void neighbours_choose(Sweep *sweep)
{
    int order[COMPARISON_MOST_RUNS];
    for (int i = 0; i < sweep->point_count; i++)
        order[i] = i;
    qsort_r(order, (size_t)sweep->point_count, sizeof *order, compare_reynolds, sweep->points);
    for (int i = 0; i < sweep->point_count; i++) {
        const SweepPoint *point = &sweep->points[order[i]];
        const bool has_street = point->walls == WALLS_RESOLVED && point->shedding > 0;
        double nearest = log(has_street ? greatest_laminar_ratio : greatest_ratio) * (1 + 1e-9);
        for (int k = 0; k < i; k++) {
            const SweepPoint *other = &sweep->points[order[k]];
            const bool is_fresh = !other->neighbour && !*other->stored_source;
            const double distance = is_fresh ? distance_between(sweep, order[i], order[k]) : HUGE_VAL;
            if (distance < nearest) {
                nearest = distance;
                sweep->points[order[i]].neighbour = order[k] + 1;
            }
        }
    }
}

void neighbours_confirm(Sweep *sweep)
{
    for (SweepPoint *point = sweep->points; point < sweep->points + sweep->point_count; point++) {
        if (!point->neighbour)
            continue;
        const FilePath folder = sweep_folder(sweep, point->neighbour - 1, GRID_OWN);
        json_t *summary = folder_load_summary(folder.text);
        if (!json_is_true(JSON_AT(summary, "tolerance", "reached")) ||
            !folder_holds(folder.text, CHECKPOINT_NAME, ""))
            point->neighbour = 0;
        json_decref(summary);
    }
}
