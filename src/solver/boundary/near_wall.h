/* The cells above a block's modelled walls, as a sparse list on the device. */
#ifndef SQUALL_SOLVER_BOUNDARY_NEAR_WALL_H
#define SQUALL_SOLVER_BOUNDARY_NEAR_WALL_H

#include "solver/boundary/walls.h"

/* Starts as {0}. With resolved walls it stays empty. */
typedef struct {
    int first[PART_COUNT + 1];
    ItemList cells;
} NearWall;

MUST_CHECK Status near_wall_create(NearWall *near_wall, const Block *block, Error *error);
void near_wall_free(NearWall *near_wall, const Block *block);

/* After the bulk step on the same part. */
void near_wall_launch(const NearWall *near_wall, const Walls *walls, const Block *block, BlockPart part,
                      Buffer step_table, int slot);

#endif
