#include "solver/block/block_cells.h"

/* The most that a stencil reaches, when it extrapolates beyond a face. */
enum { STENCIL_REACH = 2 };

static bool is_periodic(const BlockCells *cells, int axis)
{
    return cells->grid->faces[axis][0] == FACE_PERIODIC && !(axis == 2 && cells->is_2d);
}

/* The tunnel, and a margin beyond its periodic faces. */
static Box with_images(const BlockCells *cells)
{
    Box box = box_of_size(cells->grid->cells);
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] -= is_periodic(cells, axis) ? STENCIL_REACH : 0;
        box.hi[axis] += is_periodic(cells, axis) ? STENCIL_REACH : 0;
    }
    return box;
}

static Box layer_of(Box box, int axis, int64_t index)
{
    box.lo[axis] = index;
    box.hi[axis] = index + 1;
    return box;
}

Status block_cells_add_ghosts(const BlockCells *cells, const Region *region, Region *result, Error *error)
{
    TRY(region_copy(region, result, error));
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, side = face % 2;
        const FaceKind kind = cells->grid->faces[axis][side];
        const Box last = layer_of(region_bounds(result), axis, side ? cells->grid->cells[axis] - 1 : 0);
        if (kind != FACE_PERIODIC && !face_is_wall(kind))
            TRY(region_add_moved(result, last, axis, side ? 1 : -1, error));
    }
    return STATUS_OK;
}

/* Copies the layers just beyond periodic faces to the cells that they stand for, or the reverse. */
static Status copy_images(const BlockCells *cells, Region *region, bool is_inwards, Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = cells->grid->cells[axis];
        for (int i = 0; i < 2 * STENCIL_REACH && is_periodic(cells, axis); i++) {
            const int64_t image = i < STENCIL_REACH ? -1 - i : length + i - STENCIL_REACH;
            const int64_t inside = (image % length + length) % length;
            const int64_t from = is_inwards ? image : inside, to = is_inwards ? inside : image;
            TRY(region_add_moved(region, layer_of(with_images(cells), axis, from), axis, to - from, error));
        }
    }
    return STATUS_OK;
}

Status block_cells_held_of(const BlockCells *cells, const Region *region, Region *result, Error *error)
{
    TRY(region_copy(region, result, error));
    TRY(copy_images(cells, result, false, error));
    return region_combine(result, REGION_INTERSECTION, &cells->held, result, error);
}

/* The last bricks along an axis may be one cell thick, which is too little to extrapolate from. */
static Status find_held(BlockCells *cells, bool has_children, bool wraps_x, Error *error)
{
    const Box tunnel = box_of_size(cells->grid->cells);
    TRY(region_copy(&cells->own, &cells->held, error));
    for (int axis = 0; axis < 3 && has_children; axis++)
        if (cells->grid->faces[axis][1] != FACE_PERIODIC)
            TRY(region_add_moved(&cells->held, layer_of(tunnel, axis, tunnel.hi[axis] - 1), axis, -1, error));
    TRY(region_dilate(&cells->held, (int64_t[]){!wraps_x, 1, !cells->is_2d}, &cells->held, error));
    return region_clip(&cells->held, with_images(cells), &cells->held, error);
}

Status block_cells_create(BlockCells *cells, const Partition *partition, int level, int rank,
                          const Scene *scene, bool wraps_x, Error *error)
{
    const Nest *nest = partition->nest;
    *cells = (BlockCells){.grid = &nest->grids[level], .is_2d = nest_is_2d(nest)};
    TRY(partition_cells(partition, level, rank, false, &cells->own, error));
    TRY(partition_cells(partition, level, rank, true, &cells->own_in_view, error));
    TRY(find_held(cells, level > 0, wraps_x, error));

    Region *active = &cells->with_ghosts; /* as scratch */
    TRY(region_copy(&cells->held, active, error));
    TRY(copy_images(cells, active, true, error));
    TRY(region_combine(active, REGION_INTERSECTION, &nest->regions[level].active, active, error));
    TRY(voxel_set_create(scene, level, active, &cells->voxels, error));
    return block_cells_add_ghosts(cells, &cells->held, &cells->with_ghosts, error);
}

void block_cells_free(BlockCells *cells)
{
    region_free(&cells->own);
    region_free(&cells->own_in_view);
    region_free(&cells->held);
    region_free(&cells->with_ghosts);
    voxel_set_free(&cells->voxels);
}

bool block_cells_are_fluid(const BlockCells *cells, const int64_t cell[3])
{
    int64_t source[3];
    for (int axis = 0; axis < 3; axis++) {
        const FaceKind face = cells->grid->faces[axis][cell[axis] >= 0];
        const bool is_ghost = face != FACE_PERIODIC && !face_is_wall(face);
        source[axis] = is_ghost && cell[axis] == -1                         ? 0
                       : is_ghost && cell[axis] == cells->grid->cells[axis] ? cell[axis] - 1
                                                                            : cell[axis];
    }
    return voxel_set_is_fluid(&cells->voxels, source);
}
