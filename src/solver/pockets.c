/* A flood from the outlets. Each rank fills its own box and hands the front on, until none gains a cell. */
#include "solver/pockets.h"

#include <stdlib.h>

#include "base/memory.h"
#include "comm/exchange.h"

/* A cell's mark: bit 2 * axis + side if that way is cut, and this one. */
enum { FLOODED = 1 << 6 };

typedef struct {
    const Block *block;
    const Voxels *voxels;
    uint8_t *marks;
    uint8_t *outgoing[2], *incoming[2]; /* the front, on the two sides of one axis */
    int64_t *pending, pending_count, pending_capacity;
    int64_t gained;
} Flood;

static int way(int axis, int side)
{
    return 1 << (2 * axis + side);
}

static uint8_t cut_ways(const CutCell *cell)
{
    int ways = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (cell->cut >> link_towards(axis, side) & 1)
                ways |= way(axis, side);
    return (uint8_t)ways;
}

static Status postpone(Flood *flood, int64_t offset, Error *error)
{
    TRY(RESERVE(flood->pending, flood->pending_capacity, flood->pending_count + 1, error));
    flood->pending[flood->pending_count++] = offset;
    return STATUS_OK;
}

/* Notes one cell of each dry stretch in the row that lies `step` from a flooded run. */
static Status look_across(Flood *flood, int64_t first, int64_t last, int64_t step, int across, Error *error)
{
    bool continues = false;
    for (int64_t i = first; i <= last; i++) {
        const bool is_open = !(flood->marks[i] & across) && !(flood->marks[i + step] & FLOODED);
        if (is_open && !continues)
            TRY(postpone(flood, i + step, error));
        continues = is_open && !(flood->marks[i + step] & way(0, 1));
    }
    return STATUS_OK;
}

static Status flood_run(Flood *flood, int64_t offset, Error *error)
{
    const Box box = flood->voxels->box;
    uint8_t *marks = flood->marks;
    if (marks[offset] & FLOODED)
        return STATUS_OK;
    int64_t cell[3], first = offset, last = offset, stride = box_length(box, 0);
    box_cell_at(box, offset, cell);
    for (int64_t x = cell[0]; x > box.lo[0] && !(marks[first] & way(0, 0)); x--)
        first--;
    for (int64_t x = cell[0]; x < box.hi[0] - 1 && !(marks[last] & way(0, 1)); x++)
        last++;
    for (int64_t i = first; i <= last; i++)
        marks[i] |= FLOODED;
    flood->gained++;
    for (int axis = 1; axis < 3; stride *= box_length(box, axis++)) {
        if (cell[axis] > box.lo[axis])
            TRY(look_across(flood, first, last, -stride, way(axis, 0), error));
        if (cell[axis] < box.hi[axis] - 1)
            TRY(look_across(flood, first, last, stride, way(axis, 1), error));
    }
    return STATUS_OK;
}

static Box side_of(Box box, int axis, int side)
{
    if (box_cells(box) > 0) {
        box.lo[axis] = side ? box.hi[axis] - 1 : box.lo[axis];
        box.hi[axis] = box.lo[axis] + 1;
    }
    return box;
}

static int64_t offset_on_side(Box box, Box side, int64_t i)
{
    int64_t cell[3];
    box_cell_at(side, i, cell);
    return box_offset(box, cell);
}

/* Collective among neighbours. halo_create() has checked that a side's cells can be counted in an int. */
static void swap_fronts(Flood *flood, int axis)
{
    const Block *block = flood->block;
    Exchange exchanges[2] = {{0}, {0}};
    for (int side = 0; side < 2; side++) {
        const Box layer = side_of(block->box, axis, side);
        for (int64_t i = 0; i < box_cells(layer); i++)
            flood->outgoing[side][i] =
                (flood->marks[offset_on_side(block->box, layer, i)] & (FLOODED | way(axis, side))) == FLOODED;
        int step[3] = {0};
        step[axis] = side ? 1 : -1;
        const int rank = split_neighbour(&block->split, block->comm->rank, step);
        if (rank != NO_RANK)
            exchanges[side] =
                (Exchange){.count = 1, .partners = {{rank, (int)box_cells(layer), side, !side}}};
        exchange_start(&exchanges[side], block->comm, 1, flood->outgoing[side], flood->incoming[side]);
    }
    exchange_finish(&exchanges[0]);
    exchange_finish(&exchanges[1]);
}

static Status flood_from_side(Flood *flood, int axis, int side, Error *error)
{
    const Block *block = flood->block;
    const FaceKind kind = block->spec->grid.faces[axis][side];
    const uint8_t *front = split_has_neighbour(&block->split, block->comm->rank, axis, side)
                               ? flood->incoming[side]
                           : kind == FACE_PERIODIC ? flood->outgoing[!side]
                                                   : NULL;
    const Box layer = side_of(block->box, axis, side);
    for (int64_t i = 0; (front || kind == FACE_OUTLET) && i < box_cells(layer); i++) {
        const int64_t offset = offset_on_side(block->box, layer, i);
        if (front ? front[i] : !flood->voxels->solid[offset])
            TRY(flood_run(flood, offset, error));
        while (flood->pending_count > 0)
            TRY(flood_run(flood, flood->pending[--flood->pending_count], error));
    }
    return STATUS_OK;
}

static Status prepare(Flood *flood, Error *error)
{
    const Voxels *voxels = flood->voxels;
    int64_t largest_side = 0;
    for (int axis = 0; axis < 3; axis++)
        largest_side = size_max(largest_side, box_cells(side_of(voxels->box, axis, 0)));
    for (int side = 0; side < 2; side++) {
        TRY(ALLOCATE(flood->outgoing[side], largest_side, error));
        TRY(ALLOCATE(flood->incoming[side], largest_side, error));
    }
    TRY(ALLOCATE(flood->marks, box_cells(voxels->box), error));
    for (int64_t i = 0; i < voxels->cut_count; i++)
        flood->marks[box_offset(voxels->box, voxels->cut_cells[i].cell)] = cut_ways(&voxels->cut_cells[i]);
    return STATUS_OK;
}

static Status flood_everywhere(Flood *flood, bool *is_sealed, Error *error)
{
    const Block *block = flood->block;
    TRY(comm_agree(block->comm, prepare(flood, error), error));
    do {
        Status status = STATUS_OK;
        flood->gained = 0;
        for (int axis = 0; axis < 3 && block->rim[axis]; axis++) {
            swap_fronts(flood, axis);
            for (int side = 0; side < 2 && status == STATUS_OK; side++)
                status = flood_from_side(flood, axis, side, error);
        }
        TRY(comm_agree(block->comm, status, error));
    } while (comm_sum(block->comm, flood->gained) > 0);
    for (int64_t i = 0; i < flood->voxels->cut_count; i++)
        is_sealed[i] = !(flood->marks[box_offset(block->box, flood->voxels->cut_cells[i].cell)] & FLOODED);
    return STATUS_OK;
}

Status pockets_find(const Block *block, const Voxels *voxels, bool **is_sealed, Error *error)
{
    TRY(comm_agree(block->comm, ALLOCATE(*is_sealed, voxels->cut_count, error), error));
    if (block->spec->body_count == 0)
        return STATUS_OK;
    if (!grid_has_face(&block->spec->grid, FACE_OUTLET)) {
        const int all_ways = way(2 + block->rim[2], 0) - 1;
        for (int64_t i = 0; i < voxels->cut_count; i++)
            (*is_sealed)[i] = cut_ways(&voxels->cut_cells[i]) == all_ways;
        return STATUS_OK;
    }
    Flood flood = {.block = block, .voxels = voxels};
    const Status status = flood_everywhere(&flood, *is_sealed, error);
    for (int side = 0; side < 2; side++) {
        free(flood.outgoing[side]);
        free(flood.incoming[side]);
    }
    free(flood.marks);
    free(flood.pending);
    return status;
}
