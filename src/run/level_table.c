#include "run/level_table.h"

#include <inttypes.h>

#include "grid/snap.h"
#include "io/json.h"

static void tell_point(Messenger *messenger, Vec3 point, int dimensions)
{
    for (int axis = 0; axis < dimensions; axis++)
        message(messenger, MESSAGE_INFO, "%s%.9g", axis ? ", " : "[", point.v[axis]);
    message(messenger, MESSAGE_INFO, "]");
}

static void tell_level(Messenger *messenger, const Case *spec, const Partition *partition, int level)
{
    const Grid *grid = &spec->nest.grids[level];
    const Bounds bounds = snap_bounds_of(grid, 3, region_bounds(&spec->nest.regions[level].extent));
    const int64_t cells = partition_level_cells(partition, level);
    message(messenger, MESSAGE_INFO, "  Level %d: %" PRId64 " fluid cells of %.4g m, from ", level, cells,
            grid->cell);
    tell_point(messenger, bounds.min, spec->dimensions);
    message(messenger, MESSAGE_INFO, " to ");
    tell_point(messenger, bounds.max, spec->dimensions);
    message(messenger, MESSAGE_INFO, ", %.0f%% of the updates\n",
            100 * (double)cells * nest_substeps(&spec->nest, level) / fmax(partition_updates(partition), 1));
}

void level_table_tell(Messenger *messenger, const Case *spec, const Partition *partition)
{
    const Nest *nest = &spec->nest;
    for (int level = nest_coarsest(nest); level >= 0; level--)
        tell_level(messenger, spec, partition, level);
    const double uniform = (double)box_cells(box_of_size(spec->grid.cells)) * nest_finest_substeps(nest);
    message(messenger, MESSAGE_INFO, "  That is %.3g%% of the updates of a uniform grid",
            100 * partition_updates(partition) / uniform);
    if (partition->ranks > 1)
        message(messenger, MESSAGE_INFO, "; the busiest rank has %.2f times the mean work",
                partition_imbalance(partition));
    message(messenger, MESSAGE_INFO, "\n");
}

static json_t *lengths_as_json(Box box)
{
    return json_pack("[III]", (json_int_t)box_length(box, 0), (json_int_t)box_length(box, 1),
                     (json_int_t)box_length(box, 2));
}

/* A refined grid is cut along one curve. */
static json_t *with_split(json_t *object, const Nest *nest, const Partition *partition)
{
    const int *parts = nest_levels(nest) > 1 ? (int[]){partition->ranks, 1, 1} : partition->split.parts;
    return json_with(object, "split", json_pack("[iii]", parts[0], parts[1], parts[2]));
}

/* A shell may reach out of the boxes, and so move the level's own bounds from one design to the next. */
static json_t *with_box_hull(json_t *object, const Case *spec, int level)
{
    const Box hull = spec->refinement.box_hulls[level];
    if (box_cells(hull) == 0)
        return object;
    const Bounds bounds = snap_bounds_of(&spec->nest.grids[level + 1], 3, hull);
    return json_with(object, "without_shells", json_bounds(bounds));
}

static json_t *level_as_json(const Case *spec, const Partition *partition, int level)
{
    const Nest *nest = &spec->nest;
    const Grid *grid = &nest->grids[level];
    const Box cells = region_bounds(&nest->regions[level].extent);
    json_t *object = json_pack("{sisf}", "level", level, "cell", grid->cell);
    object = json_with(object, "min", json_point(snap_bounds_of(grid, 3, cells).min));
    object = json_with(object, "max", json_point(snap_bounds_of(grid, 3, cells).max));
    object = json_with(object, "cells", lengths_as_json(cells));
    object = json_with(object, "is_box", json_boolean(nest->regions[level].extent.count == 1));
    object = json_with(object, "owned", json_integer(region_cells(&nest->regions[level].owned)));
    return with_split(with_box_hull(object, spec, level), nest, partition);
}

json_t *level_table_describe(const Case *spec, const Partition *partition, json_t *object)
{
    const Nest *nest = &spec->nest;
    json_t *boxes = json_array(), *level_cells = json_array();
    for (int level = 0; level < nest_levels(nest); level++) {
        boxes = json_with_item(boxes, level_as_json(spec, partition, nest_coarsest(nest) - level));
        level_cells = json_with_item(level_cells, json_integer(partition_level_cells(partition, level)));
    }
    object = json_with(object, "cells", json_integer(nest_cells(nest)));
    object = json_with(object, "level_cells", level_cells);
    object = json_with(object, "stored_cells", json_integer(partition_stored_cells(partition)));
    object = json_with(object, "grid", lengths_as_json(box_of_size(nest->grids[nest_coarsest(nest)].cells)));
    object = json_with(object, "levels", json_integer(nest_levels(nest)));
    object = json_with(object, "boxes", boxes);
    object = with_split(object, nest, partition);
    return json_with(object, "imbalance", json_figure(partition_imbalance(partition)));
}
