/* Exact reductions over the fluid cells that a block owns. */
#ifndef SQUALL_SOLVER_BLOCK_REDUCER_H
#define SQUALL_SOLVER_BLOCK_REDUCER_H

#include "solver/block/block.h"

enum { REDUCER_FOLDS = 1024 };

/* Starts as {0}. */
typedef struct {
    int items;
    Buffer unowned; /* a bit for each index: clear only in the fluid that the rank and the level own */
    Buffer partial, folded;
    Reduction *host_folded;
} Reducer;

/* Work items, each with a Reduction of its own on the device. */
int reducer_items(int64_t cells, const DeviceTraits *traits);

MUST_CHECK Status reducer_create(Reducer *reducer, const Block *block, Error *error);
void reducer_free(Reducer *reducer, const Block *block);

/* This rank's part of the reduction of the current state. Its sums are weighted by volume, in finest
 * cells. */
MUST_CHECK Status reducer_run(Reducer *reducer, const Block *block, bool is_thorough, Reduction *reduction,
                              Error *error);

#endif
