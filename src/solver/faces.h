/* The ghost cells of a block that lie beyond the tunnel's faces. */
#ifndef SQUALL_SOLVER_FACES_H
#define SQUALL_SOLVER_FACES_H

#include "solver/block.h"

/* Starts as {0}. */
typedef struct {
    SlabList ghosts;
    FaceArgs args;
} Faces;

MUST_CHECK Status faces_create(Faces *faces, const Block *block, Error *error);
void faces_free(Faces *faces, const Block *block);

/* Fills the ghosts of the next state, which is that of `step`. Its halos must have arrived. */
void faces_fill(const Faces *faces, const Block *block, int64_t step);

#endif
