/* The bricks that a rank stores of one level, and their numbers. Nothing here is collective. */
#ifndef SQUALL_SOLVER_BLOCK_BRICK_MAP_H
#define SQUALL_SOLVER_BLOCK_BRICK_MAP_H

#include "base/triple_set.h"
#include "solver/block/block_cells.h"

/* Brick 0 stands for those that are missing. Those that only a view needs come last. Starts as {0}. */
typedef struct {
    TripleSet numbers;
    int64_t count;  /* without those of a view */
    Region stepped; /* in bricks: those that have own fluid */
    Region saved;   /* in cells: own ones and their ghosts, in bricks where any is fluid */
} BrickMap;

/* `viewed` has the covered cells that a view needs, or is NULL. Free the map whatever the outcome. */
MUST_CHECK Status brick_map_create(BrickMap *map, const BlockCells *cells, const Region *viewed,
                                   Error *error);
void brick_map_free(BrickMap *map);

/* Its number, or 0. */
static inline int32_t brick_map_find(const BrickMap *map, Brick brick)
{
    const int32_t number = triple_set_find(&map->numbers, (Triple){{brick.at[0], brick.at[1], brick.at[2]}});
    return number < 0 ? 0 : number;
}

#endif
