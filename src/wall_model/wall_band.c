#include "wall_model/wall_band.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/scene/scene_private.h"

/* One search from the middle of a block of cells rules out most of those that are far from walls. */
enum { BLOCK_SIDE = 4 };

typedef struct {
    enum { BLOCK_UNSEARCHED, BLOCK_UNKNOWN, BLOCK_NEAR, BLOCK_FAR } state;
    Vec3 middle;
    Nearest wall;
} CellBlock;

typedef struct {
    const Scene *scene;
    int level;
    const Voxels *voxels;
    double depth;
    CellBlock *blocks; /* of the present layer */
    WallBand *band;
    int64_t capacity; /* of the band */
} BandSearch;

static bool is_laminar(const Scene *scene, int surface)
{
    return surface >= SURFACE_FIRST_BODY &&
           scene->spec->bodies[surface - SURFACE_FIRST_BODY].transition == CASE_NO_TRANSITION;
}

/* Where a periodic face cuts a body off, the distance jumps, so near one it tells nothing about other cells.
 */
static bool is_near_seam(const BandSearch *search, Vec3 point, double reach)
{
    const Case *spec = search->scene->spec;
    const Grid *grid = &spec->nest.grids[search->level];
    for (int axis = 0; axis < spec->dimensions && spec->body_count > 0; axis++)
        if (grid->faces[axis][0] == FACE_PERIODIC &&
            fmin(point.v[axis], (double)grid->cells[axis] - point.v[axis]) < reach)
            return true;
    return false;
}

static CellBlock search_block(const BandSearch *search, Box cells)
{
    const double reach = search->depth + vec3_length(cells_half_size(cells)) + 2 * GRID_TOLERANCE;
    const Vec3 middle = cells_middle(cells);
    if (is_near_seam(search, middle, reach))
        return (CellBlock){BLOCK_UNKNOWN, .middle = middle};
    const Nearest wall = nearest_wall(search->scene, search->level, middle, reach);
    return (CellBlock){wall.surface == NO_SURFACE ? BLOCK_FAR : BLOCK_NEAR, middle, wall};
}

static const CellBlock *block_of(const BandSearch *search, const int64_t cell[3])
{
    const Box box = search->voxels->box;
    const int64_t x = (cell[0] - box.lo[0]) / BLOCK_SIDE, y = (cell[1] - box.lo[1]) / BLOCK_SIDE;
    CellBlock *block = &search->blocks[x + y * size_divide_up(box_length(box, 0), BLOCK_SIDE)];
    if (block->state != BLOCK_UNSEARCHED)
        return block;
    Box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = cell[axis] - (cell[axis] - box.lo[axis]) % BLOCK_SIDE;
        cells.hi[axis] = size_min(cells.lo[axis] + BLOCK_SIDE, box.hi[axis]);
    }
    *block = search_block(search, cells);
    return block;
}

static Status add_if_near(BandSearch *search, const int64_t cell[3], Error *error)
{
    const CellBlock *block = block_of(search, cell);
    if (block->state == BLOCK_FAR)
        return STATUS_OK;
    const Vec3 centre = nearest_cell_centre(cell), from_middle = vec3_subtract(centre, block->middle);
    if (block->wall.distance - vec3_length(from_middle) > search->depth + GRID_TOLERANCE)
        return STATUS_OK;
    const double most =
        block->state == BLOCK_UNKNOWN
            ? HUGE_VAL
            : vec3_length(vec3_add(from_middle, vec3_scale(block->wall.away, block->wall.distance)));
    const Nearest wall = nearest_wall_guessed(search->scene, search->level, centre, most + GRID_TOLERANCE,
                                              search->depth + GRID_TOLERANCE);
    if (wall.distance >= search->depth || wall.distance == 0 || is_laminar(search->scene, wall.surface))
        return STATUS_OK;
    WallBand *band = search->band;
    TRY(RESERVE(band->cells, search->capacity, band->count + 1, error));
    WallBandCell *near = &band->cells[band->count++];
    near->surface = wall.surface;
    for (int axis = 0; axis < 3; axis++) {
        near->cell[axis] = cell[axis];
        near->from_wall[axis] = (float)(wall.distance * wall.away.v[axis]);
    }
    return STATUS_OK;
}

static Status scan_cells(BandSearch *search, int64_t block_count, Error *error)
{
    const Voxels *voxels = search->voxels;
    const Box box = voxels->box;
    int64_t cell[3], offset = 0, cuts = 0;
    for (cell[2] = box.lo[2]; cell[2] < box.hi[2]; cell[2]++) {
        if ((cell[2] - box.lo[2]) % BLOCK_SIDE == 0)
            memset(search->blocks, 0, (size_t)block_count * sizeof(CellBlock));
        for (cell[1] = box.lo[1]; cell[1] < box.hi[1]; cell[1]++) {
            for (cell[0] = box.lo[0]; cell[0] < box.hi[0]; cell[0]++, offset++) {
                if (cuts < voxels->cut_count && memcmp(voxels->cut_cells[cuts].cell, cell, sizeof cell) == 0)
                    cuts++;
                else if (!voxels->solid[offset])
                    TRY(add_if_near(search, cell, error));
            }
        }
    }
    return STATUS_OK;
}

Status wall_band_find(const Scene *scene, int level, const Voxels *voxels, double depth, WallBand *band,
                      Error *error)
{
    BandSearch search = {scene, level, voxels, depth, .band = band};
    if (box_cells(voxels->box) == 0 || search_block(&search, voxels->box).state == BLOCK_FAR)
        return STATUS_OK;
    const int64_t block_count = size_divide_up(box_length(voxels->box, 0), BLOCK_SIDE) *
                                size_divide_up(box_length(voxels->box, 1), BLOCK_SIDE);
    TRY(ALLOCATE(search.blocks, block_count, error));
    const Status status = scan_cells(&search, block_count, error);
    free(search.blocks);
    return status;
}
