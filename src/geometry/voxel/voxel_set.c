#include "geometry/voxel/voxel_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/voxel/links.h"

enum { TILE_CELLS = TILE_SIDE * TILE_SIDE * TILE_SIDE };
_Static_assert(TILE_CELLS <= UINT16_MAX, "a piece's cut cells are counted in 16 bits");

/* One thread's scratch. Starts as {0}. */
typedef struct {
    VoxelTile voxel_tile;
    Voxels found;
    int64_t capacity; /* of its cut cells */
} Worker;

/* The slot of the cell's tile, or the empty one where it belongs. */
static inline int32_t *slot_of_cell(const VoxelSet *set, int64_t x, int64_t y, int64_t z)
{
    const uint64_t hash = (uint64_t)(x >> TILE_SHIFT) * UINT64_C(0x9e3779b97f4a7c15) +
                          (uint64_t)(y >> TILE_SHIFT) * UINT64_C(0xc13fa9a902a6328f) +
                          (uint64_t)(z >> TILE_SHIFT) * UINT64_C(0x91e10da5c79e7b1d);
    for (uint64_t probe = hash >> (64 - set->slot_bits);; probe++) {
        int32_t *slot = &set->slots[probe & ((UINT64_C(1) << set->slot_bits) - 1)];
        if (*slot == 0)
            return slot;
        const int64_t *corner = set->pieces[*slot - 1].box.lo;
        if (((corner[0] ^ x) | (corner[1] ^ y) | (corner[2] ^ z)) >> TILE_SHIFT == 0)
            return slot;
    }
}

/* For one more piece. */
static Status make_room(VoxelSet *set, int64_t *capacity, Error *error)
{
    int count;
    TRY(size_narrow(set->count + 1, "the tiles of cells", &count, error));
    TRY(memory_reserve(&set->pieces, capacity, count, sizeof(Voxels), error));
    if (4 * set->count < INT64_C(1) << set->slot_bits && set->slots)
        return STATUS_OK;
    free(set->slots);
    TRY(ALLOCATE(set->slots, INT64_C(1) << ++set->slot_bits, error));
    for (int32_t i = 0; i < set->count; i++) {
        const int64_t *corner = set->pieces[i].box.lo;
        *slot_of_cell(set, corner[0], corner[1], corner[2]) = i + 1;
    }
    return STATUS_OK;
}

/* Each piece's box is the bounds of the region within its tile. */
static Status list_pieces(VoxelSet *set, const Region *cells, Error *error)
{
    int64_t capacity = 0;
    for (int64_t i = 0; i < cells->count; i++) {
        for (Box part = {0}; voxel_tile_next(cells->boxes[i], &part);) {
            TRY(make_room(set, &capacity, error));
            int32_t *slot = slot_of_cell(set, part.lo[0], part.lo[1], part.lo[2]);
            const Box box = *slot ? box_hull(set->pieces[*slot - 1].box, part) : part;
            *slot = *slot ? *slot : (int32_t)++set->count;
            set->pieces[*slot - 1] = (Voxels){.box = box};
        }
    }
    return STATUS_OK;
}

static void fill_outside(Voxels *voxels, const Region *cells)
{
    memset(voxels->solid, 1, (size_t)box_cells(voxels->box));
    for (int64_t i = -1; region_next_within(cells, voxels->box, &i);) {
        const Box part = box_intersection(cells->boxes[i], voxels->box);
        for (int64_t z = part.lo[2]; z < part.hi[2]; z++)
            for (int64_t y = part.lo[1]; y < part.hi[1]; y++)
                memset(voxels->solid + box_offset(voxels->box, (int64_t[]){part.lo[0], y, z}), 0,
                       (size_t)box_length(part, 0));
    }
}

static Status keep_piece(VoxelSet *set, int64_t index, const Voxels *found, Error *error)
{
    Voxels *piece = &set->pieces[index];
    const int64_t cells = box_cells(piece->box), rows = box_rows(piece->box);
    if (memchr(found->solid, 1, (size_t)cells)) {
        TRY(ALLOCATE(piece->solid, cells, error));
        memcpy(piece->solid, found->solid, (size_t)cells);
    }
    if (found->cut_count == 0)
        return STATUS_OK;
    TRY(ALLOCATE(piece->cut_cells, found->cut_count, error));
    piece->cut_count = found->cut_count;
    memcpy(piece->cut_cells, found->cut_cells, (size_t)found->cut_count * sizeof(CutCell));
    TRY(ALLOCATE(set->row_cuts[index], rows + 1, error));
    uint16_t *row_cuts = set->row_cuts[index];
    for (int64_t i = 0; i < piece->cut_count; i++)
        row_cuts[box_row_of(piece->box, piece->cut_cells[i].cell) + 1]++;
    for (int64_t row = 0; row < rows; row++)
        row_cuts[row + 1] += row_cuts[row];
    return STATUS_OK;
}

static Status trace_piece(const Scene *scene, const Region *cells, VoxelSet *set, int64_t index,
                          Worker *worker, Error *error)
{
    const Box box = set->pieces[index].box;
    set->pieces[index].solid = set->no_solids;
    if (!links_box_reaches_wall(set->grid, box) && region_cells_within(cells, box) == box_cells(box) &&
        !voxel_tile_may_meet_body(scene, set->level, box))
        return STATUS_OK;
    if (!worker->found.solid) {
        TRY(ALLOCATE(worker->found.solid, TILE_CELLS, error));
        TRY(voxel_tile_create(&worker->voxel_tile, box_of_size(set->grid->cells), false, error));
    }
    worker->found.box = box;
    worker->found.cut_count = 0;
    fill_outside(&worker->found, cells);
    voxel_tile_trace(&worker->voxel_tile, scene, set->level, box);
    TRY(links_cut_tile(set->grid, &worker->voxel_tile, box, &worker->found, &worker->capacity, error));
    return keep_piece(set, index, &worker->found, error);
}

static Status trace_pieces(const Scene *scene, const Region *cells, VoxelSet *set, Error *error)
{
    Status outcome = STATUS_OK;
#pragma omp parallel if (set->count > 1)
    {
        Worker worker = {0};
        Status status = STATUS_OK;
        Error own_error;
#pragma omp for schedule(dynamic) nowait
        for (int64_t i = 0; i < set->count; i++)
            if (status == STATUS_OK)
                status = trace_piece(scene, cells, set, i, &worker, &own_error);
        voxel_tile_free(&worker.voxel_tile);
        voxels_free(&worker.found);
#pragma omp critical(voxel_set_failure)
        if (status != STATUS_OK) {
            outcome = status;
            *error = own_error;
        }
    }
    return outcome;
}

Status voxel_set_create(const Scene *scene, int level, const Region *cells, VoxelSet *set, Error *error)
{
    *set = (VoxelSet){.level = level, .grid = &scene->spec->nest.grids[level]};
    TRY(list_pieces(set, cells, error));
    TRY(ALLOCATE(set->no_solids, TILE_CELLS, error));
    TRY(ALLOCATE(set->row_cuts, set->count, error));
    return trace_pieces(scene, cells, set, error);
}

void voxel_set_free(VoxelSet *set)
{
    for (int64_t i = 0; i < set->count && set->row_cuts; i++) {
        if (set->pieces[i].solid != set->no_solids)
            free(set->pieces[i].solid);
        free(set->pieces[i].cut_cells);
        free(set->row_cuts[i]);
    }
    free(set->pieces);
    free(set->row_cuts);
    free(set->no_solids);
    free(set->slots);
    *set = (VoxelSet){0};
}

/* A cell's piece, or NULL; its row there, and its place in that. */
typedef struct {
    const Voxels *piece;
    int64_t row, column;
} Place;

static inline Place place_of(const VoxelSet *set, const int64_t cell[3])
{
    const int32_t slot = set->count > 0 ? *slot_of_cell(set, cell[0], cell[1], cell[2]) : 0;
    if (slot == 0)
        return (Place){0};
    const Voxels *piece = &set->pieces[slot - 1];
    const int64_t *lo = piece->box.lo, *hi = piece->box.hi, x = cell[0] - lo[0], y = cell[1] - lo[1],
                  z = cell[2] - lo[2];
    const bool is_held = (x | y | z) >= 0 && cell[0] < hi[0] && cell[1] < hi[1] && cell[2] < hi[2];
    return (Place){is_held ? piece : NULL, y + z * (hi[1] - lo[1]), x};
}

static inline Place place_of_wrapped(const VoxelSet *set, const int64_t cell[3])
{
    const Place place = place_of(set, cell);
    if (place.piece || set->count == 0)
        return place;
    int64_t wrapped[3];
    grid_wrap(set->grid, cell, wrapped);
    return place_of(set, wrapped);
}

const Voxels *voxel_set_piece(const VoxelSet *set, const int64_t cell[3])
{
    return place_of(set, cell).piece;
}

bool voxel_set_is_fluid(const VoxelSet *set, const int64_t cell[3])
{
    const Place place = place_of_wrapped(set, cell);
    return place.piece && !place.piece->solid[place.column + place.row * box_length(place.piece->box, 0)];
}

const CutCell *voxel_set_find_cut(const VoxelSet *set, const int64_t cell[3])
{
    const Place place = place_of_wrapped(set, cell);
    const Voxels *piece = place.piece;
    if (!piece || piece->cut_count == 0)
        return NULL;
    const uint16_t *row = set->row_cuts[piece - set->pieces] + place.row;
    const int64_t x = piece->box.lo[0] + place.column;
    /* Each cut cell of a row is at least one cell past the last, so none before this one can match. */
    for (int64_t i = size_max(row[0], row[1] - (piece->box.hi[0] - x)); i < row[1]; i++)
        if (piece->cut_cells[i].cell[0] >= x)
            return piece->cut_cells[i].cell[0] == x ? &piece->cut_cells[i] : NULL;
    return NULL;
}
