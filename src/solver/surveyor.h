/* Exact reductions over the fluid cells that a block owns. */
#ifndef SQUALL_SOLVER_SURVEYOR_H
#define SQUALL_SOLVER_SURVEYOR_H

#include "solver/block.h"

enum { SURVEYOR_FOLDS = 1024 };

/* Starts as {0}. */
typedef struct {
    int items;
    Buffer unowned; /* a bit for each index: set in solids, rims and covered cells */
    Buffer partial, folded;
    Survey *host_folded;
} Surveyor;

/* Work items, each with a Survey of its own on the device. */
int surveyor_items(Box box, const DeviceTraits *traits);

/* `solid` has a byte for each cell of the block's box. */
MUST_CHECK Status surveyor_create(Surveyor *surveyor, const Block *block, const uint8_t *solid, Error *error);
void surveyor_free(Surveyor *surveyor, const Block *block);

/* This rank's part of the survey of the current state. Its sums are weighted by volume, in finest cells. */
MUST_CHECK Status surveyor_run(Surveyor *surveyor, const Block *block, bool is_thorough, Survey *survey,
                               Error *error);

#endif
