#include "solver/partition.h"

#include <string.h>

#include "case/fields.h"
#include "solver/refinement/level_transfer.h"
#include "solver/state_fields.h"

static Split split_zone(const Nest *nest, int zone, int ranks, SplitRequest wishes)
{
    const Box stepped = nest_stepped(nest, zone);
    Split split = {.keeps_pairs = nest->count > 1};
    for (int axis = 0; axis < 3; axis++) {
        split.origin[axis] = stepped.lo[axis];
        split.cells[axis] = box_length(stepped, axis);
        split.is_periodic[axis] = nest_grid(nest, zone)->faces[axis][0] == FACE_PERIODIC &&
                                  !nest_has_interface(nest, zone, axis, 0);
        split.loops_back[axis] = wishes.loops_back[axis];
    }
    if (wishes.parts[0])
        memcpy(split.parts, wishes.parts, sizeof split.parts);
    else
        split_choose(&split, ranks);
    return split;
}

Partition partition_of(const Nest *nest, int ranks, SplitRequest wishes)
{
    Partition partition = {.ranks = ranks};
    for (int zone = 0; zone < nest->count; zone++)
        partition.splits[zone] = split_zone(nest, zone, ranks, wishes);
    return partition;
}

double partition_imbalance(const Partition *partition, const Nest *nest)
{
    double busiest = 0, all = 0;
    for (int zone = 0; zone < nest->count; zone++) {
        busiest += (double)split_most_cells(&partition->splits[zone]) * nest_substeps(nest, zone);
        all += (double)box_cells(nest_stepped(nest, zone)) * nest_substeps(nest, zone);
    }
    return busiest * partition->ranks / all;
}

Footprint partition_footprint(const Partition *partition, const Case *spec, int lanes, int rank)
{
    const int64_t cell_bytes = stored_cell_bytes(spec);
    Footprint total = {0};
    for (int zone = 0; zone < spec->nest.count; zone++) {
        const Box box = split_box(&partition->splits[zone], rank);
        const Layout layout = block_layout(box, grid_is_2d(nest_grid(&spec->nest, zone)), lanes);
        total.device = size_sum(total.device, layout.count / 8); /* a bit for each cell that is not owned */
        total.host = size_sum(total.host, box_cells(box));
        for (const StateField *field = state_fields; field < state_fields + STATE_FIELD_COUNT; field++) {
            const FieldBytes bytes = field->bytes ? field->bytes(spec, layout) : (FieldBytes){0};
            total.device = size_sum(total.device, bytes.total);
            total.largest_buffer = size_max(total.largest_buffer, bytes.largest_buffer);
        }
        for (int i = 0; i < spec->output.field_count; i++) {
            const int64_t sums = fields_device_bytes_in(spec, &spec->output.fields[i], zone, box);
            total.device = size_sum(total.device, sums);
            total.largest_buffer = size_max(total.largest_buffer, sums);
        }
        if (zone > 0 && fields_need_views(spec)) {
            const Traffic means =
                transfer_traffic(TRANSFER_AVERAGE, &spec->nest, partition->splits, zone, rank);
            total.device = size_sum(total.device, size_product(means.shipped, cell_bytes));
        }
    }
    return total;
}
