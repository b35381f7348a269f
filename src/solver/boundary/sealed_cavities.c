/* A flood fill from the outlets. All ranks first find the regions of their own boxes, and the gates: the
 * openings where those meet a neighbour's. The flood then crosses a box in one round that costs a few bytes,
 * whatever its size. */
#include "solver/boundary/sealed_cavities.h"

#include <stdlib.h>

#include "base/memory.h"
#include "comm/exchange.h"
#include "solver/boundary/labelling.h"

enum { WALLED = -1 };

/* One side of the box. Both of its ranks list the same gates in the same order. */
typedef struct {
    Box cells;
    int neighbour;
    int64_t *own, *theirs; /* regions, or WALLED: first for each cell, and then for each gate */
    int64_t count;         /* of those */
} Side;

typedef struct {
    const Block *block;
    Labelling regions;
    bool *is_flooded; /* for each region */
    Side sides[3][2];
    bool *outgoing[2], *incoming[2]; /* for each gate on the two sides of one axis */
} Flood;

static Box side_of(Box box, int axis, int side)
{
    if (box_cells(box) > 0) {
        box.lo[axis] = side ? box.hi[axis] - 1 : box.lo[axis];
        box.hi[axis] = box.lo[axis] + 1;
    }
    return box;
}

/* A periodic face that is not cut is a side like any other, with this rank beyond it. */
static int neighbour_beyond(const Block *block, int axis, int side)
{
    Split split = block->split;
    int step[3] = {0};
    step[axis] = side ? 1 : -1;
    split.loops_back[axis] = true;
    return block->ghost_width[axis] ? split_neighbour(&split, block->comm->rank, step) : NO_RANK;
}

static Status list_regions_on_side(Flood *flood, int axis, int side, Error *error)
{
    Side *here = &flood->sides[axis][side];
    here->cells = side_of(flood->block->box, axis, side);
    here->neighbour = neighbour_beyond(flood->block, axis, side);
    int count = 0;
    if (here->neighbour != NO_RANK)
        TRY(size_narrow(box_cells(here->cells), "the cells of a periodic face", &count, error));
    here->count = count;
    TRY(ALLOCATE(here->own, count, error));
    TRY(ALLOCATE(here->theirs, count, error));
    for (int i = 0; i < count; i++) {
        int64_t cell[3];
        box_cell_at(here->cells, i, cell);
        const RowSpan *span = labelling_at(&flood->regions, cell);
        here->own[i] = span_is_open(span, axis, side) ? span->parent : WALLED;
    }
    return STATUS_OK;
}

static void flood_from_outlet(Flood *flood, const Voxels *voxels, Box cells)
{
    for (int64_t i = 0; i < box_cells(cells); i++) {
        int64_t cell[3];
        box_cell_at(cells, i, cell);
        if (!voxels->solid[box_offset(voxels->box, cell)])
            flood->is_flooded[labelling_at(&flood->regions, cell)->parent] = true;
    }
}

/* Beyond an interface there are no bodies. */
static bool leads_out(const Block *block, int axis, int side)
{
    return block->grid->faces[axis][side] == FACE_OUTLET ||
           nest_has_interface(&block->spec->nest, block->zone, axis, side);
}

static Status prepare(Flood *flood, const Voxels *voxels, Error *error)
{
    TRY(labelling_find(&flood->regions, voxels, error));
    TRY(ALLOCATE(flood->is_flooded, flood->regions.count, error));
    for (int side = 0; side < 2; side++) {
        int64_t most_gates = 0;
        for (int axis = 0; axis < 3; axis++) {
            const Side *here = &flood->sides[axis][side];
            TRY(list_regions_on_side(flood, axis, side, error));
            most_gates = size_max(most_gates, here->count);
            if (here->neighbour == NO_RANK && leads_out(flood->block, axis, side))
                flood_from_outlet(flood, voxels, here->cells);
        }
        TRY(ALLOCATE(flood->outgoing[side], most_gates, error));
        TRY(ALLOCATE(flood->incoming[side], most_gates, error));
    }
    return STATUS_OK;
}

/* Collective among the neighbours along one axis. */
static void exchange_sides(const Comm *comm, const Side sides[2], int item_bytes, void *const outgoing[2],
                           void *const incoming[2])
{
    Message messages[4];
    MPI_Request requests[4];
    Messages ways[4]; /* from each side, and then to each */
    for (int i = 0; i < 4; i++) {
        const int side = i % 2;
        messages[i] = (Message){sides[side].neighbour, i < 2 ? !side : side, (int)sides[side].count, 0};
        ways[i] = (Messages){&messages[i], &requests[i], .count = sides[side].count > 0};
        if (i < 2)
            messages_receive(&ways[i], comm, item_bytes, incoming[side]);
        else
            messages_send(&ways[i], comm, item_bytes, outgoing[side], 0, ways[i].count);
    }
    for (int i = 0; i < 4; i++)
        messages_await(&ways[i], 0, ways[i].count);
}

/* Open cells in succession that join the same two regions are one gate. */
static void find_gates(Side *side)
{
    int64_t gates = 0;
    for (int64_t i = 0; i < side->count; i++) {
        const int64_t own = side->own[i], theirs = side->theirs[i];
        const bool is_new = gates == 0 || own != side->own[gates - 1] || theirs != side->theirs[gates - 1];
        if (own != WALLED && theirs != WALLED && is_new) {
            side->own[gates] = own;
            side->theirs[gates++] = theirs;
        }
    }
    side->count = gates;
}

/* Collective among neighbours. Returns the regions that were gained. */
static int64_t flood_through_gates(Flood *flood, const Side sides[2])
{
    for (int side = 0; side < 2; side++)
        for (int64_t gate = 0; gate < sides[side].count; gate++)
            flood->outgoing[side][gate] = flood->is_flooded[sides[side].own[gate]];
    exchange_sides(flood->block->comm, sides, sizeof(bool),
                   (void *[]){flood->outgoing[0], flood->outgoing[1]},
                   (void *[]){flood->incoming[0], flood->incoming[1]});
    int64_t gained = 0;
    for (int side = 0; side < 2; side++) {
        for (int64_t gate = 0; gate < sides[side].count; gate++) {
            bool *is_flooded = &flood->is_flooded[sides[side].own[gate]];
            gained += flood->incoming[side][gate] && !*is_flooded;
            *is_flooded |= flood->incoming[side][gate];
        }
    }
    return gained;
}

static Status flood_everywhere(Flood *flood, const Voxels *voxels, bool *is_sealed, Error *error)
{
    const Comm *comm = flood->block->comm;
    TRY(comm_agree(comm, prepare(flood, voxels, error), error));
    for (int axis = 0; axis < 3; axis++) {
        Side *sides = flood->sides[axis];
        exchange_sides(comm, sides, sizeof(int64_t), (void *[]){sides[0].own, sides[1].own},
                       (void *[]){sides[0].theirs, sides[1].theirs});
        find_gates(&sides[0]);
        find_gates(&sides[1]);
    }
    int64_t gained;
    do {
        gained = 0;
        for (int axis = 0; axis < 3; axis++)
            gained += flood_through_gates(flood, flood->sides[axis]);
    } while (comm_sum(comm, gained) > 0);
    for (int64_t i = 0; i < voxels->cut_count; i++)
        is_sealed[i] = !flood->is_flooded[labelling_at(&flood->regions, voxels->cut_cells[i].cell)->parent];
    return STATUS_OK;
}

static void flood_free(Flood *flood)
{
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 3; axis++) {
            free(flood->sides[axis][side].own);
            free(flood->sides[axis][side].theirs);
        }
        free(flood->outgoing[side]);
        free(flood->incoming[side]);
    }
    free(flood->is_flooded);
    labelling_free(&flood->regions);
}

static bool is_cut_all_round(const Block *block, const CutCell *cell)
{
    for (int axis = 0; axis < 3 && block->ghost_width[axis]; axis++)
        for (int side = 0; side < 2; side++)
            if (!(cell->cut >> link_towards(axis, side) & 1))
                return false;
    return true;
}

Status cavities_find(const Block *block, const Voxels *voxels, bool **is_sealed, Error *error)
{
    TRY(comm_agree(block->comm, ALLOCATE(*is_sealed, voxels->cut_count, error), error));
    if (block->spec->body_count == 0 || block_level(block) > 0)
        return STATUS_OK;
    if (!grid_has_face(&block->spec->grid, FACE_OUTLET)) {
        for (int64_t i = 0; i < voxels->cut_count; i++)
            (*is_sealed)[i] = is_cut_all_round(block, &voxels->cut_cells[i]);
        return STATUS_OK;
    }
    Flood flood = {.block = block};
    const Status status = flood_everywhere(&flood, voxels, *is_sealed, error);
    flood_free(&flood);
    return status;
}
