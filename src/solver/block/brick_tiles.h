/* The tiles in which the bulk kernel takes a block's bricks. */
#ifndef SQUALL_SOLVER_BLOCK_BRICK_TILES_H
#define SQUALL_SOLVER_BLOCK_BRICK_TILES_H

#include "solver/block/block.h"

/* Starts as {0}. */
typedef struct {
    Tiling tiling;
    int first[PART_COUNT + 1];
    ItemList tiles;
    Buffer table;
} BrickTiles;

/* For the first or the second of the steps between two prolongations. Free them even after a failure. */
MUST_CHECK Status brick_tiles_plan(BrickTiles *tiles, const Block *block, bool is_second, Error *error);
void brick_tiles_free(BrickTiles *tiles, const Block *block);
void brick_tiles_launch(const BrickTiles *tiles, const Block *block, BlockPart part, Buffer step_table,
                        int slot);

#endif
