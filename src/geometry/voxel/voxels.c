/* Threads take the box in bundles of rows along x, and each bundle a tile at a time. A row's cut cells then
 * come from one thread and in order, so that counting them is enough to sort them. */
#include "geometry/voxel/voxels.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/voxel/links.h"

/* Tiles are long because each one counts the crossings of its rows afresh. */
enum { TILE_LENGTH = 128, TILE_WIDTH = 16 };

typedef struct {
    const Scene *scene; /* NULL on a level without bodies */
    const Grid *grid;
    Voxels *voxels;
    int64_t *row_cuts; /* for each row: its count of cut cells, and later the place of its next one */
    Status status;     /* of the first thread to fail */
    Error *error;
} Voxelizer;

typedef struct {
    Voxelizer *voxelizer;
    VoxelTile voxel_tile;
    CutCell *found;
    int64_t found_count, found_capacity;
} Worker;

static int64_t bundle_count(Box box)
{
    return size_divide_up(box_length(box, 1), TILE_WIDTH) * size_divide_up(box_length(box, 2), TILE_WIDTH);
}

static Box tile_of(Box box, int64_t bundle, int64_t along)
{
    const int64_t across = size_divide_up(box_length(box, 1), TILE_WIDTH);
    const int64_t x = box.lo[0] + along * TILE_LENGTH, y = box.lo[1] + bundle % across * TILE_WIDTH,
                  z = box.lo[2] + bundle / across * TILE_WIDTH;
    return box_intersection(box, (Box){{x, y, z}, {x + TILE_LENGTH, y + TILE_WIDTH, z + TILE_WIDTH}});
}

static Status keep_if_cut(Worker *worker, const int64_t cell[3], Error *error)
{
    TRY(RESERVE(worker->found, worker->found_capacity, worker->found_count + 1, error));
    CutCell *candidate = &worker->found[worker->found_count];
    links_cut(worker->voxelizer->grid, &worker->voxel_tile, cell, candidate);
    if (candidate->cut) {
        worker->found_count++;
        worker->voxelizer->row_cuts[box_row_of(worker->voxelizer->voxels->box, cell)]++;
    }
    return STATUS_OK;
}

/* The marks of a row and the eight beside it, from the cell before `marks` to the one after its end. */
static void gather_marks(const VoxelTile *voxel_tile, const uint8_t *marks, int64_t length,
                         uint8_t *restrict band)
{
    const int64_t row_stride = length + 2, layer_stride = row_stride * box_length(voxel_tile->cells, 1);
    for (int i = 0; i < 9; i++) {
        const uint8_t *row = marks - 1 + (i % 3 - 1) * row_stride + (i / 3 - 1) * layer_stride;
#pragma omp simd
        for (int64_t x = 0; x < row_stride; x++)
            band[x] |= row[x];
    }
}

/* All that a row in empty space needs. */
static Status scan_row_ends(Worker *worker, const int64_t first[3], int64_t length, Error *error)
{
    for (int64_t x = first[0]; x < first[0] + length; x += size_max(length - 1, 1))
        if (links_reach_wall(worker->voxelizer->grid, 0, x))
            TRY(keep_if_cut(worker, (int64_t[]){x, first[1], first[2]}, error));
    return STATUS_OK;
}

static Status scan_row(Worker *worker, const int64_t first[3], int64_t length, Error *error)
{
    const Grid *grid = worker->voxelizer->grid;
    const VoxelTile *voxel_tile = &worker->voxel_tile;
    const bool along_wall = links_reach_wall(grid, 1, first[1]) || links_reach_wall(grid, 2, first[2]);
    if (voxel_tile->is_blank && !along_wall)
        return scan_row_ends(worker, first, length, error);
    const uint8_t *marks = voxel_tile->marks + box_offset(voxel_tile->cells, first);
    uint8_t *solid = worker->voxelizer->voxels->solid + box_offset(worker->voxelizer->voxels->box, first);
    uint8_t band[TILE_LENGTH + 2] = {0};
    gather_marks(voxel_tile, marks, length, band);
    for (int64_t x = 0; x < length; x++) {
        if (marks[x] & MARK_SOLID)
            solid[x] = 1;
        else if (band[x] | band[x + 1] | band[x + 2] || along_wall || links_reach_wall(grid, 0, first[0] + x))
            TRY(keep_if_cut(worker, (int64_t[]){first[0] + x, first[1], first[2]}, error));
    }
    return STATUS_OK;
}

static Status scan_bundle(Worker *worker, int64_t bundle, Error *error)
{
    const Box box = worker->voxelizer->voxels->box;
    if (!worker->voxel_tile.marks)
        TRY(voxel_tile_create(&worker->voxel_tile, tile_of(box, 0, 0), error));
    for (int64_t along = 0; along * TILE_LENGTH < box_length(box, 0); along++) {
        const Box tile = tile_of(box, bundle, along);
        voxel_tile_trace(&worker->voxel_tile, worker->voxelizer->scene, tile);
        for (int64_t z = tile.lo[2]; z < tile.hi[2]; z++)
            for (int64_t y = tile.lo[1]; y < tile.hi[1]; y++)
                TRY(scan_row(worker, (int64_t[]){tile.lo[0], y, z}, box_length(tile, 0), error));
    }
    return STATUS_OK;
}

static Status make_room_for_cuts(Voxelizer *voxelizer)
{
    Voxels *voxels = voxelizer->voxels;
    for (int64_t row = 0; row < box_rows(voxels->box); row++) {
        const int64_t count = voxelizer->row_cuts[row];
        voxelizer->row_cuts[row] = voxels->cut_count;
        voxels->cut_count += count;
    }
    return ALLOCATE(voxels->cut_cells, voxels->cut_count, voxelizer->error);
}

/* Every thread of a parallel region calls this. */
static void work(Voxelizer *voxelizer)
{
    const Box box = voxelizer->voxels->box;
    const int64_t bundles = bundle_count(box);
    Worker worker = {.voxelizer = voxelizer};
    Status status = STATUS_OK;
    Error error;
#pragma omp for schedule(dynamic) nowait
    for (int64_t bundle = 0; bundle < bundles; bundle++)
        if (status == STATUS_OK)
            status = scan_bundle(&worker, bundle, &error);
    voxel_tile_free(&worker.voxel_tile);
#pragma omp critical(voxels_failure)
    if (status != STATUS_OK && voxelizer->status == STATUS_OK) {
        voxelizer->status = status;
        *voxelizer->error = error;
    }
#pragma omp barrier
#pragma omp single
    if (voxelizer->status == STATUS_OK)
        voxelizer->status = make_room_for_cuts(voxelizer);
    for (int64_t i = 0; i < worker.found_count && voxelizer->status == STATUS_OK; i++)
        memcpy(&voxelizer->voxels->cut_cells[voxelizer->row_cuts[box_row_of(box, worker.found[i].cell)]++],
               &worker.found[i], sizeof(CutCell));
    free(worker.found);
}

Status voxels_create(const Scene *scene, int level, Box box, Voxels *voxels, Error *error)
{
    *voxels = (Voxels){.box = box};
    if (box_cells(box) == 0)
        return STATUS_OK;
    const Grid *grid = &scene->spec->nest.grids[level];
    assert(box_cells(box_intersection(box, box_of_size(grid->cells))) == box_cells(box));
    Voxelizer voxelizer = {
        .scene = level == 0 ? scene : NULL, .grid = grid, .voxels = voxels, .error = error};
    voxelizer.status = ALLOCATE(voxels->solid, box_cells(box), error);
    if (voxelizer.status == STATUS_OK)
        voxelizer.status = ALLOCATE(voxelizer.row_cuts, box_rows(box), error);
    if (voxelizer.status == STATUS_OK) {
#pragma omp parallel if (bundle_count(box) > 1)
        work(&voxelizer);
    }
    free(voxelizer.row_cuts);
    if (voxelizer.status != STATUS_OK)
        voxels_free(voxels);
    return voxelizer.status;
}

void voxels_free(Voxels *voxels)
{
    free(voxels->solid);
    free(voxels->cut_cells);
    *voxels = (Voxels){0};
}

void voxels_fill(Voxels *voxels, Box cells)
{
    cells = box_intersection(cells, voxels->box);
    for (int64_t offset = 0; offset < box_cells(cells); offset += box_length(cells, 0)) {
        int64_t first[3];
        box_cell_at(cells, offset, first);
        memset(voxels->solid + box_offset(voxels->box, first), 1, (size_t)box_length(cells, 0));
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < voxels->cut_count; i++)
        if (!box_contains(cells, voxels->cut_cells[i].cell))
            voxels->cut_cells[kept++] = voxels->cut_cells[i];
    voxels->cut_count = kept;
}

int64_t voxels_cuts_before(const Voxels *voxels, const int64_t cell[3])
{
    const int64_t wanted = box_offset(voxels->box, cell);
    int64_t low = 0;
    for (int64_t high = voxels->cut_count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (box_offset(voxels->box, voxels->cut_cells[middle].cell) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CutCell *voxels_find_cut(const Voxels *voxels, const int64_t cell[3])
{
    const int64_t index = voxels_cuts_before(voxels, cell);
    if (index == voxels->cut_count)
        return NULL;
    const CutCell *next = &voxels->cut_cells[index];
    return box_offset(voxels->box, next->cell) == box_offset(voxels->box, cell) ? next : NULL;
}
