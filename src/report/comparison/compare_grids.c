/* Whether the runs of a comparison had the same boxes and planes, which by default follow the bodies. */

#include <fnmatch.h>

#include "grid/bounds.h"
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

/* Runs with other tunnels or cells are meant to differ. */
static bool differ_only_in_boxes(const RunSet *set)
{
    const json_t *first = set->runs[0].boxes;
    bool differ = false;
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++) {
        if (record_tunnels_differ(first, run->boxes))
            return false;
        differ |= record_boxes_differ(first, run->boxes, run->box_level);
    }
    for (int key = 0; key < set->key_count; key++)
        differ &= fnmatch("grid.*", set->keys[key].name, 0) != 0;
    return differ;
}

static Bounds hull_of_level(const RunSet *set, int level)
{
    Bounds hull = bounds_empty();
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++)
        for (size_t i = 1; i < json_array_size(run->boxes); i++)
            if (JSON_FIGURE_AT(json_array_get(run->boxes, i), "level") == level)
                hull = bounds_hull(hull, record_bounds_of(json_array_get(run->boxes, i)));
    return hull;
}

static void write_common_boxes(Text *html, const RunSet *set)
{
    text_append(
        html,
        "<p class=\"mark doubtful\" id=\"grids\">They ran on different grids, since the boxes of fine "
        "cells follow each run’s bodies. So a small difference may be the grid’s. To compare them on one "
        "grid, add these boxes to <code>grid</code> in each case:</p>\n<pre>refine:");
    for (int level = set->runs[0].box_level; level < NEST_MAX_LEVELS; level++) {
        const Bounds hull = hull_of_level(set, level);
        if (bounds_are_empty(hull))
            continue;
        text_append(html, "\n  common-%d: {level: %d, ", level, level);
        page_bounds(html, hull, set->runs[0].dimensions);
        text_append(html, "}");
    }
    text_append(html, "</pre>\n");
}

/* No common box would turn with the wind's directions. */
bool compare_grids_differ(const RunSet *set)
{
    return !JSON_AT(set->differing, "wind.direction") && differ_only_in_boxes(set);
}

void compare_grids_write(Text *html, const RunSet *set)
{
    if (compare_grids_differ(set))
        write_common_boxes(html, set);
    if (JSON_AT(set->differing, "output.fields.mean-xy.min.z") ||
        JSON_AT(set->differing, "output.fields.mean-xz.min.y"))
        text_append(html,
                    "<p class=\"mark doubtful\" id=\"planes\">Their default planes, <code>mean-xy</code> and "
                    "<code>mean-xz</code>, lie in different places, since they go through the middle of each "
                    "run’s bodies. To compare fields, give the planes in <code>output.fields</code>.</p>\n");
}
