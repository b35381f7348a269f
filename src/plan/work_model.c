#include "plan/work_model.h"

/* A cell on a face across x has a cache line, or a vector, to itself. */
static const double across_x = 4;

static double side_units(Box box, int axis)
{
    return (double)box_cells(box) / (double)size_max(box_length(box, axis), 1) * (axis == 0 ? across_x : 1);
}

static double ghost_units(const Problem *problem, int zone, int rank)
{
    const Nest *nest = &problem->spec->nest;
    const Split *split = &problem->partition->splits[zone];
    const Grid *grid = nest_grid(nest, zone);
    double units = 0;
    for (int face = 0; face < (grid_is_2d(grid) ? 4 : 6); face++) {
        const int axis = face / 2, side = face % 2;
        const bool wraps_itself = axis == 0 && grid->faces[0][0] == FACE_PERIODIC;
        if (!split_has_neighbour(split, rank, axis, side) && !nest_has_interface(nest, zone, axis, side) &&
            !face_is_wall(grid->faces[axis][side]) && !wraps_itself)
            units += side_units(split_box(split, rank), axis);
    }
    return units;
}

/* The most that any rank has of the transfers between a zone and its parent. */
static double busiest_share(const Problem *problem, int zone)
{
    const Partition *partition = problem->partition;
    const Nest *nest = &problem->spec->nest;
    double most = 0;
    for (int rank = 0; rank < partition->ranks && zone > 0; rank = machine_next_rank(rank, partition->ranks))
        most =
            fmax(most, (transfer_traffic(TRANSFER_PROLONGATION, nest, partition->splits, zone, rank).share +
                        transfer_traffic(TRANSFER_RESTRICTION, nest, partition->splits, zone, rank).share) /
                           2);
    return most;
}

static double interface_units(const Problem *problem, int zone)
{
    const Nest *nest = &problem->spec->nest;
    double units = 0;
    for (int face = 0; face < 6; face++)
        if (nest_has_interface(nest, zone, face / 2, face % 2))
            units += side_units(nest_stepped(nest, zone), face / 2);
    return units * busiest_share(problem, zone);
}

Work work_in_zone(const Problem *problem, int zone, const ZoneCounts *counts, const DeviceTraits *traits)
{
    const Nest *nest = &problem->spec->nest;
    const Box box = split_box(&problem->partition->splits[zone], counts->rank);
    ZoneCounts all = *counts;
    all.indices = (double)block_layout(box, grid_is_2d(nest_grid(nest, zone)), traits->lanes).count;
    all.ghost_cells = ghost_units(problem, zone, counts->rank);
    all.interface_cells = interface_units(problem, zone);
    all.skips_solid_tiles = !traits->is_host_memory;
    Work work = {.cells = (double)box_cells(box)};
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        work.units[pass] = passes[pass].work(&all) * nest_substeps(nest, zone);
        work.launches[pass] = work.units[pass] > 0 ? nest_substeps(nest, zone) : 0;
    }
    return work;
}
