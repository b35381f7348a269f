/* Carries cells of a block's states to and from the host, a bounded batch at a time. */
#ifndef SQUALL_SOLVER_PORTER_H
#define SQUALL_SOLVER_PORTER_H

#include "solver/block.h"

enum { PORTER_SLABS = 256 };

/* Starts as {0}. */
typedef struct {
    int64_t capacity; /* cells in a batch */
    Buffer slabs, packed;
    Staging staging;
} Porter;

int64_t porter_capacity(Box box);

MUST_CHECK Status porter_create(Porter *porter, const Block *block, Error *error);
void porter_free(Porter *porter, const Block *block);

/* The first `moments` values of each cell of each box, which must lie within the block and its rim. */
MUST_CHECK Status porter_read(Porter *porter, const Block *block, State state, const Box *boxes, int count,
                              int moments, double *values, Error *error);

/* Likewise for a comb of cells, and up to FLUID_SHARE. */
MUST_CHECK Status porter_pick(Porter *porter, const Block *block, State state, Comb cells, int moments,
                              double *values, Error *error);

/* The rest take the current state. MOMENTS values for each cell. */
MUST_CHECK Status porter_write(Porter *porter, const Block *block, Box box, const double *values,
                               Error *error);

/* Whole cells as they are stored, block_cell_bytes() each. */
MUST_CHECK Status porter_fetch(Porter *porter, const Block *block, Box box, void *cells, Error *error);
MUST_CHECK Status porter_deliver(Porter *porter, const Block *block, Box box, const void *cells,
                                 Error *error);

#endif
