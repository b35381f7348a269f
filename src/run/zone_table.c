#include "run/zone_table.h"

#include <inttypes.h>

#include "grid/snap.h"
#include "io/json.h"

static void tell_point(Messenger *messenger, Vec3 point, int dimensions)
{
    for (int axis = 0; axis < dimensions; axis++)
        message(messenger, MESSAGE_INFO, "%s%.6g", axis ? ", " : "[", point.v[axis]);
    message(messenger, MESSAGE_INFO, "]");
}

static void tell_zone(Messenger *messenger, const Case *spec, const Partition *partition, int zone)
{
    const Grid *grid = nest_grid(&spec->nest, zone);
    const Box cells = spec->nest.zones[zone].cells;
    const int *parts = partition->splits[zone].parts;
    message(messenger, MESSAGE_INFO, "  Level %d: ", spec->nest.zones[zone].level);
    for (int axis = 0; axis < spec->dimensions; axis++)
        message(messenger, MESSAGE_INFO, "%s%" PRId64, axis ? " x " : "", box_length(cells, axis));
    message(messenger, MESSAGE_INFO, " cells of %.4g m, from ", grid->cell);
    tell_point(messenger, snap_bounds_of(grid, 3, cells).min, spec->dimensions);
    message(messenger, MESSAGE_INFO, " to ");
    tell_point(messenger, snap_bounds_of(grid, 3, cells).max, spec->dimensions);
    message(messenger, MESSAGE_INFO, ", %.0f%% of the updates",
            100 * (double)nest_owned_cells(&spec->nest, zone) * nest_substeps(&spec->nest, zone) /
                nest_updates(&spec->nest));
    if (partition->ranks > 1)
        message(messenger, MESSAGE_INFO, ", split %dx%dx%d", parts[0], parts[1], parts[2]);
    message(messenger, MESSAGE_INFO, "\n");
}

void zone_table_tell(Messenger *messenger, const Case *spec, const Partition *partition)
{
    const Nest *nest = &spec->nest;
    for (int zone = 0; zone < nest->count; zone++)
        tell_zone(messenger, spec, partition, zone);
    const double uniform = (double)box_cells(box_of_size(spec->grid.cells)) * nest_finest_substeps(nest);
    message(messenger, MESSAGE_INFO, "  That is %.3g%% of the updates of a uniform grid",
            100 * nest_updates(nest) / uniform);
    if (partition->ranks > 1)
        message(messenger, MESSAGE_INFO, "; the busiest rank has %.2f times the mean work",
                partition_imbalance(partition, nest));
    message(messenger, MESSAGE_INFO, "\n");
}

static json_t *lengths_as_json(Box box)
{
    return json_pack("[III]", (json_int_t)box_length(box, 0), (json_int_t)box_length(box, 1),
                     (json_int_t)box_length(box, 2));
}

static json_t *parts_as_json(const Split *split)
{
    return json_pack("[iii]", split->parts[0], split->parts[1], split->parts[2]);
}

static json_t *zone_as_json(const Nest *nest, const Partition *partition, int zone)
{
    const Grid *grid = nest_grid(nest, zone);
    const Box cells = nest->zones[zone].cells;
    json_t *object = json_pack("{sisf}", "level", nest->zones[zone].level, "cell", grid->cell);
    object = json_with(object, "min", json_point(snap_bounds_of(grid, 3, cells).min));
    object = json_with(object, "max", json_point(snap_bounds_of(grid, 3, cells).max));
    object = json_with(object, "cells", lengths_as_json(cells));
    object = json_with(object, "owned", json_integer(nest_owned_cells(nest, zone)));
    return json_with(object, "split", parts_as_json(&partition->splits[zone]));
}

json_t *zone_table_describe(const Case *spec, const Partition *partition, json_t *object)
{
    const Nest *nest = &spec->nest;
    json_t *boxes = json_array();
    for (int zone = 0; zone < nest->count; zone++)
        boxes = json_with_item(boxes, zone_as_json(nest, partition, zone));
    object = json_with(object, "cells", json_integer(nest_cells(nest)));
    object = json_with(object, "grid", lengths_as_json(nest->zones[0].cells));
    object = json_with(object, "levels", json_integer(nest_levels(nest)));
    object = json_with(object, "boxes", boxes);
    object = json_with(object, "split", parts_as_json(&partition->splits[0]));
    return json_with(object, "imbalance", json_figure(partition_imbalance(partition, nest)));
}
