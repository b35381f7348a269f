#include "plan/work.h"

/* A cell on a face across x has a cache line, or a vector, to itself. */
static const double across_x = 4;

/* A wall cell takes its patches in turn, and each further one costs this much of the whole cell. */
static const double further_pass = 0.7;

/* The walls of the tunnel lie in whole rows, and take no loads. */
static const double face_cell = 0.7;

/* Only tiles without any fluid are left out: about this share of the solids, less a crust under bodies'
 * walls. */
static const double idle_share = 0.8, crust_cells = 3;

static double side_units(Box box, int axis)
{
    return (double)box_cells(box) / (double)size_max(box_length(box, axis), 1) * (axis == 0 ? across_x : 1);
}

static double ghost_units(const Subject *subject, int zone, int rank)
{
    const Nest *nest = &subject->spec->nest;
    const Split *split = &subject->partition->splits[zone];
    const Grid *grid = nest_grid(nest, zone);
    double units = 0;
    for (int face = 0; face < (grid_is_flat(grid) ? 4 : 6); face++) {
        const int axis = face / 2, side = face % 2;
        const bool wraps_itself = axis == 0 && grid->faces[0][0] == FACE_PERIODIC;
        if (!split_has_neighbour(split, rank, axis, side) && !nest_has_interface(nest, zone, axis, side) &&
            !face_is_wall(grid->faces[axis][side]) && !wraps_itself)
            units += side_units(split_box(split, rank), axis);
    }
    return units;
}

Traffic work_at_interface(const Subject *subject, int zone)
{
    const Partition *partition = subject->partition;
    Traffic most = {0};
    for (int rank = 0; rank < partition->ranks && zone > 0; rank = venue_next_rank(rank, partition->ranks)) {
        const Traffic rim = relay_traffic(RELAY_RIM, &subject->spec->nest, partition->splits, zone, rank);
        const Traffic lining =
            relay_traffic(RELAY_LINING, &subject->spec->nest, partition->splits, zone, rank);
        most.share = fmax(most.share, (rim.share + lining.share) / 2);
        most.shipped = size_max(most.shipped, rim.shipped + lining.shipped);
    }
    return most;
}

static double interface_units(const Subject *subject, int zone)
{
    const Nest *nest = &subject->spec->nest;
    double units = 0;
    for (int face = 0; face < 6; face++)
        if (nest_has_interface(nest, zone, face / 2, face % 2))
            units += side_units(nest_stepped(nest, zone), face / 2);
    return units * work_at_interface(subject, zone).share;
}

Work work_in_zone(const Subject *subject, int zone, const ZoneCensus *census, const DeviceTraits *traits)
{
    const Nest *nest = &subject->spec->nest;
    const Box box = split_box(&subject->partition->splits[zone], census->rank);
    const double indices =
        (double)block_layout(box, grid_is_flat(nest_grid(nest, zone)), traits->lanes).count;
    const double idle = fmax(idle_share * census->solid_cells - crust_cells * census->body_cells, 0);
    Work work = {.cells = (double)box_cells(box)};
    work.units[CHORE_BULK] = indices - (traits->is_host_memory ? 0 : idle);
    work.units[CHORE_LAYER] = census->layer_cells;
    work.units[CHORE_WALLS] = census->body_cells + face_cell * (census->wall_cells - census->body_cells) +
                              further_pass * census->further_passes;
    work.units[CHORE_FACES] = ghost_units(subject, zone, census->rank);
    work.units[CHORE_RELAYS] = interface_units(subject, zone) / 2; /* at every other step, in two launches */
    for (Chore chore = 0; chore < CHORE_COUNT; chore++) {
        work.units[chore] *= nest_substeps(nest, zone);
        work.launches[chore] = work.units[chore] > 0 ? nest_substeps(nest, zone) : 0;
    }
    return work;
}
