#include "solver/block/brick_map.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    Brick brick;
    bool has_fluid;
} Candidate;

static bool has_fluid(const BlockCells *cells, const Region *region, Brick brick)
{
    const Box whole = brick_box(brick, cells->is_2d);
    for (int64_t i = -1; region_next_within(region, whole, &i);) {
        Box part = box_intersection(region->boxes[i], whole);
        const Region view = region_view(&part);
        for (RegionCursor at = {0}; region_next_cell(&view, &at);)
            if (block_cells_are_fluid(cells, at.cell))
                return true;
    }
    return false;
}

/* Neighbours along x are joined, which leaves far fewer boxes to unite. */
static int64_t list_runs(const Candidate *candidates, int64_t count, Box *runs)
{
    int64_t listed = 0;
    for (const Candidate *next = candidates; next < candidates + count; next++) {
        const int64_t at[3] = {next->brick.at[0], next->brick.at[1], next->brick.at[2]};
        Box *last = &runs[size_max(listed - 1, 0)];
        if (!next->has_fluid)
            continue;
        if (listed > 0 && last->hi[0] == at[0] && last->lo[1] == at[1] && last->lo[2] == at[2])
            last->hi[0]++;
        else
            runs[listed++] = box_round(at, 0);
    }
    return listed;
}

/* The bricks in which the region has any fluid. `bricks` may be the region. */
static Status find_fluid_bricks(const BlockCells *cells, const Region *region, Region *bricks, Error *error)
{
    Region met = {0};
    Candidate *candidates = NULL;
    Box *runs = NULL;
    int64_t count = 0;
    Status status = region_coarsen(region, BRICK_FACTORS(cells->is_2d), &met, error);
    if (status == STATUS_OK)
        status = ALLOCATE(candidates, region_cells(&met), error);
    if (status == STATUS_OK)
        status = ALLOCATE(runs, region_cells(&met) + 1, error);
    for (RegionCursor at = {0}; status == STATUS_OK && region_next_cell(&met, &at);)
        candidates[count++].brick = (Brick){{(int32_t)at.cell[0], (int32_t)at.cell[1], (int32_t)at.cell[2]}};
#pragma omp parallel for schedule(dynamic, 1024) if (count > 1024)
    for (int64_t i = 0; i < count; i++)
        candidates[i].has_fluid = has_fluid(cells, region, candidates[i].brick);
    if (status == STATUS_OK)
        status = region_of_boxes(runs, list_runs(candidates, count, runs), bricks, error);
    region_free(&met);
    free(candidates);
    free(runs);
    return status;
}

/* `bricks` gets the stepped ones, and those in which the region has other fluid. */
static Status add_to_stepped(const BrickMap *map, const BlockCells *cells, const Region *region,
                             Region *bricks, Error *error)
{
    TRY(region_combine(region, REGION_DIFFERENCE, &cells->own, bricks, error));
    TRY(find_fluid_bricks(cells, bricks, bricks, error));
    return region_combine(bricks, REGION_UNION, &map->stepped, bricks, error);
}

static Status number_bricks(BrickMap *map, const Region *bricks, Error *error)
{
    TRY(triple_set_reserve(&map->numbers, map->numbers.count + region_cells(bricks) + 1, error));
    triple_set_add(&map->numbers, (Triple){{INT32_MIN / BRICK_SIDE, 0, 0}});
    for (RegionCursor at = {0}; region_next_cell(bricks, &at);)
        triple_set_add(&map->numbers, (Triple){{at.cell[0], at.cell[1], at.cell[2]}});
    return STATUS_OK;
}

static Status build(BrickMap *map, const BlockCells *cells, const Region *viewed, Region *bricks,
                    Error *error)
{
    TRY(find_fluid_bricks(cells, &cells->own, &map->stepped, error));
    TRY(block_cells_add_ghosts(cells, &cells->own, &map->saved, error));
    TRY(add_to_stepped(map, cells, &map->saved, bricks, error));
    TRY(region_refine(bricks, BRICK_FACTORS(cells->is_2d), bricks, error));
    TRY(region_combine(&map->saved, REGION_INTERSECTION, bricks, &map->saved, error));

    TRY(add_to_stepped(map, cells, &cells->with_ghosts, bricks, error));
    TRY(number_bricks(map, bricks, error));
    map->count = map->numbers.count;
    if (!viewed)
        return STATUS_OK;
    TRY(region_combine(viewed, REGION_INTERSECTION, &cells->own_in_view, bricks, error));
    TRY(region_coarsen(bricks, BRICK_FACTORS(cells->is_2d), bricks, error));
    return number_bricks(map, bricks, error);
}

Status brick_map_create(BrickMap *map, const BlockCells *cells, const Region *viewed, Error *error)
{
    Region bricks = {0};
    const Status status = build(map, cells, viewed, &bricks, error);
    region_free(&bricks);
    return status;
}

void brick_map_free(BrickMap *map)
{
    triple_set_free(&map->numbers);
    region_free(&map->stepped);
    region_free(&map->saved);
}
