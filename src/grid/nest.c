#include "grid/nest.h"

#include <math.h>

#include "base/parallel.h"

static Box whole_level(const Nest *nest, int level)
{
    return box_of_size(nest->grids[level].cells);
}

/* Folds what lies beyond an axis's periodic faces back into the tunnel. */
static Status wrap_along(const Grid *grid, int axis, int64_t reach, Region *region, Error *error)
{
    const int64_t length = grid->cells[axis], turns = size_divide_up(reach, length);
    for (int64_t i = 0; i < 2 * turns; i++) {
        const int64_t shift = (i % 2 ? 1 : -1) * (i / 2 + 1) * length;
        Box beyond = region_bounds(region);
        beyond.lo[axis] = -shift;
        beyond.hi[axis] = length - shift;
        TRY(region_add_moved(region, beyond, axis, shift, error));
    }
    return STATUS_OK;
}

Status nest_dilate(const Grid *grid, const Region *region, int64_t reach, Region *result, Error *error)
{
    TRY(region_dilate(region, (int64_t[]){reach, reach, grid_is_2d(grid) ? 0 : reach}, result, error));
    for (int axis = 0; axis < (grid_is_2d(grid) ? 2 : 3); axis++)
        if (grid->faces[axis][0] == FACE_PERIODIC)
            TRY(wrap_along(grid, axis, reach, result, error));
    return region_clip(result, box_of_size(grid->cells), result, error);
}

Status nest_parents(const Nest *nest, const Region *region, Region *result, Error *error)
{
    return region_coarsen(region, (int64_t[]){2, 2, nest_is_2d(nest) ? 1 : 2}, result, error);
}

Status nest_children(const Nest *nest, const Region *region, Region *result, Error *error)
{
    return region_refine(region, (int64_t[]){2, 2, nest_is_2d(nest) ? 1 : 2}, result, error);
}

/* From the level's extent and covered[0]. The other regions are scratch until they are set. */
static Status derive_regions(void *context, int64_t level, Error *error)
{
    Nest *nest = context;
    NestLevel *own = &nest->regions[level];
    const Grid *grid = &nest->grids[level];
    Region *covered = own->covered;
    TRY(region_combine(&own->extent, REGION_DIFFERENCE, &covered[0], &own->owned, error));
    TRY(region_copy(&own->owned, &own->active, error));
    for (int depth = 1; depth <= NEST_OVERLAP + 1 && covered[0].count > 0; depth++) {
        TRY(nest_dilate(grid, &own->active, 1, &own->active, error));
        TRY(region_combine(&covered[0], REGION_DIFFERENCE, &own->active, &covered[depth], error));
    }
    const Region *hidden = nest_hidden(nest, (int)level);
    TRY(region_combine(&covered[NEST_OVERLAP], REGION_DIFFERENCE, hidden, &own->restricted, error));
    TRY(nest_dilate(grid, &own->extent, NEST_BUFFER - NEST_PROLONGED, &own->prolonged, error));
    TRY(nest_dilate(grid, &own->prolonged, NEST_PROLONGED, &own->active, error));
    TRY(region_combine(&own->active, REGION_DIFFERENCE, &own->prolonged, &own->prolonged, error));
    return region_combine(&own->active, REGION_DIFFERENCE, hidden, &own->active, error);
}

Status nest_create(Nest *nest, const Grid *finest, int levels, int dimensions, Error *error)
{
    nest_free(nest);
    *nest = (Nest){.levels = levels, .is_complete = levels == 1};
    for (int level = 0; level < levels; level++) {
        Grid *grid = &nest->grids[level];
        *grid = *finest;
        grid->cell = ldexp(finest->cell, level);
        for (int axis = 0; axis < dimensions; axis++)
            grid->cells[axis] >>= level;
        if (dimensions == 2)
            grid->origin.v[2] = -grid->cell / 2;
    }
    const Box tunnel = whole_level(nest, levels - 1);
    TRY(region_of_boxes(&tunnel, 1, &nest->regions[levels - 1].extent, error));
    return derive_regions(nest, levels - 1, error);
}

void nest_free(Nest *nest)
{
    for (NestLevel *level = nest->regions; level < nest->regions + nest->levels; level++) {
        region_free(&level->extent);
        region_free(&level->owned);
        region_free(&level->active);
        region_free(&level->prolonged);
        region_free(&level->restricted);
        for (int depth = 0; depth <= NEST_OVERLAP + 1; depth++)
            region_free(&level->covered[depth]);
    }
}

/* Fills the gaps of one cell between a region and the faces that are not periodic. */
static Status close_face_gaps(const Grid *grid, Region *region, Error *error)
{
    _Static_assert(NEST_FACE_GAP == 2, "only gaps of one cell are filled");
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, side = face % 2;
        if (grid->faces[axis][side] == FACE_PERIODIC || grid->cells[axis] < 2)
            continue;
        Box second = box_of_size(grid->cells);
        second.lo[axis] = side ? grid->cells[axis] - 2 : 1;
        second.hi[axis] = second.lo[axis] + 1;
        TRY(region_add_moved(region, second, axis, side ? 1 : -1, error));
    }
    return STATUS_OK;
}

Status nest_complete(Nest *nest, const Region marks[NEST_MAX_LEVELS], Error *error)
{
    for (int level = 0; level < nest_coarsest(nest); level++) {
        NestLevel *own = &nest->regions[level], *next = own + 1;
        TRY(nest_dilate(&nest->grids[level], &own->covered[0], NEST_MARGIN, &own->extent, error));
        TRY(region_combine(&own->extent, REGION_UNION, &marks[level], &own->extent, error));
        TRY(region_clip(&own->extent, whole_level(nest, level), &own->extent, error));
        TRY(nest_parents(nest, &own->extent, &next->covered[0], error));
        TRY(close_face_gaps(&nest->grids[level + 1], &next->covered[0], error));
        TRY(nest_children(nest, &next->covered[0], &own->extent, error));
    }
    TRY(parallel_for(nest->levels, nest->regions[0].extent.count > 1000, derive_regions, nest, error));
    nest->is_complete = true;
    return STATUS_OK;
}

int64_t nest_cells(const Nest *nest)
{
    int64_t cells = 0;
    for (int level = 0; level < nest->levels; level++)
        cells += region_cells(&nest->regions[level].owned);
    return cells;
}

int nest_finest_at_inlet(const Nest *nest)
{
    int level = 0;
    while (level < nest_coarsest(nest) && region_bounds(&nest->regions[level].extent).lo[0] > 0)
        level++;
    return level;
}

int nest_level_at(const Nest *nest, Vec3 point)
{
    for (int level = 0; level < nest_coarsest(nest); level++) {
        const Grid *grid = &nest->grids[level];
        int64_t cell[3];
        for (int axis = 0; axis < 3; axis++) {
            const double place = (point.v[axis] - grid->origin.v[axis]) / grid->cell;
            cell[axis] = (int64_t)fmin(fmax(place, 0), (double)(grid->cells[axis] - 1));
        }
        if (region_contains(&nest->regions[level].extent, cell))
            return level;
    }
    return nest_coarsest(nest);
}

int64_t nest_number(const Nest *nest, int level, const int64_t cell[3])
{
    int64_t number = box_offset(whole_level(nest, level), cell);
    for (int finer = 0; finer < level; finer++)
        number += box_cells(whole_level(nest, finer));
    return number;
}

int nest_cell_of_number(const Nest *nest, int64_t number, int64_t cell[3])
{
    int level = 0;
    for (; level < nest_coarsest(nest) && number >= box_cells(whole_level(nest, level)); level++)
        number -= box_cells(whole_level(nest, level));
    box_cell_at(whole_level(nest, level), number, cell);
    return level;
}
