/* An array that a checkpoint holds as a list of bricks, beside a list of their coordinates. They follow
 * Morton's curve, as the ranks do, so each rank's are one range and no rank needs a table of all. */
#ifndef SQUALL_OUTPUT_CORE_BRICK_LIST_H
#define SQUALL_OUTPUT_CORE_BRICK_LIST_H

#include "grid/brick.h"
#include "io/dataset.h"
#include "solver/block/registry.h"

/* The side of the aligned cubes of cells, each of which is one range of a list. */
enum { BRICK_LIST_TILE = 32 };

/* A rank's range. Starts as {0}, and `bricks` is released with free(). */
typedef struct {
    Brick *bricks;
    int64_t first, count;
    bool is_2d;
} OwnBricks;

/* Collective. Lists the rank's bricks, and gives both variables their shapes. */
MUST_CHECK Status brick_list_lay_out(const Comm *comm, const StateArray *array, bool is_2d, OwnBricks *own,
                                     Variable *cells, Variable *coordinates, Error *error);

/* Not collective. */
MUST_CHECK Status brick_list_put(Dataset *file, const StateArray *array, const OwnBricks *own,
                                 Variable *cells, Variable *coordinates, Error *error);

/* A list in a file. Both extents are empty if it has no bricks. */
typedef struct {
    const Grid *grid;
    bool is_2d;
    Variable cells, coordinates;
} BrickList;

bool brick_list_has_shape(const BrickList *list, int element_bytes);

/* Collective, for a list of the right shape. Whether its bricks are in order, and at the tunnel. */
bool brick_list_is_sound(Dataset *file, const BrickList *list);

/* Copies what a sound list has of a box, through the dataset's buffer, and leaves the other elements. */
void brick_list_get(Dataset *file, const BrickList *list, Box box, void *elements);

#endif
