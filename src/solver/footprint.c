#include "solver/footprint.h"

#include "case/fields.h"
#include "solver/state_fields.h"

/* Views add to one state. The largest buffer is a state's first. Device and host each have a bit for a cell.
 */
static Footprint footprint_of(const Case *spec, int64_t cells, int64_t only_viewed)
{
    const int precision = spec->model.precision;
    const int64_t all = size_sum(cells, only_viewed);
    const int64_t states = size_sum(size_product(cells, state_fields_cell_bytes(spec)),
                                    size_product(only_viewed, stored_cell_bytes(spec)));
    return (Footprint){size_sum(states, all / 8), all / 8,
                       size_product(all, FLOW_WIDTH(precision) * precision / 8)};
}

static void add_footprint(Footprint *total, Footprint part)
{
    *total = (Footprint){size_sum(total->device, part.device), size_sum(total->host, part.host),
                         size_max(total->largest_buffer, part.largest_buffer)};
}

Footprint partition_level_footprint(const Partition *partition, const Case *spec, int lanes, int level,
                                    int rank, int64_t outer_bricks)
{
    const Nest *nest = partition->nest;
    const Tally *tally = &partition->tallies[level][rank];
    if (nest->levels == 1)
        return footprint_of(
            spec, block_layout(split_box(&partition->split, rank), nest_is_2d(nest), lanes).count, 0);
    const int cells = brick_cells(nest_is_2d(nest));
    const int64_t stored = (tally->bricks + outer_bricks) * cells;
    const int64_t hidden = fields_need_views(spec) ? tally->hidden_bricks * cells : 0;
    return level == nest_coarsest(nest) ? footprint_of(spec, stored + hidden, 0)
                                        : footprint_of(spec, stored, hidden);
}

Footprint partition_footprint(const Partition *partition, const Case *spec, int lanes, int rank)
{
    Footprint total = {0};
    for (int level = 0; level < spec->nest.levels; level++)
        add_footprint(&total, partition_level_footprint(partition, spec, lanes, level, rank, 0));
    for (int i = 0; i < spec->output.field_count; i++) {
        const FieldEntry *entry = &spec->output.fields[i];
        if (spec->nest.levels > 1) {
            total.device = size_sum(total.device, fields_device_bytes(spec, entry) / partition->ranks);
        } else {
            Box box = split_box(&partition->split, rank);
            const Region cells = region_view(&box);
            const int64_t sums = fields_device_bytes_in(spec, entry, 0, &cells);
            add_footprint(&total, (Footprint){sums, 0, sums});
        }
    }
    return total;
}

Footprint partition_rough_footprint(const Case *spec, int ranks)
{
    Footprint total = {0};
    for (int level = 0; level < spec->nest.levels; level++) {
        const int64_t cells = region_cells(&spec->nest.regions[level].active) / ranks;
        add_footprint(&total, footprint_of(spec, cells, 0));
    }
    return total;
}
