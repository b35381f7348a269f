/* Conserves mass at the interface of a level with the next: see kernels/refinement/reflux.h. */
#ifndef SQUALL_SOLVER_REFINEMENT_REFLUX_H
#define SQUALL_SOLVER_REFINEMENT_REFLUX_H

#include "solver/boundary/walls.h"

enum { REFLUX_FINE, REFLUX_COARSE };
enum { REFLUX_FOLDS = 3 };

/* A pool is a connected part of the fluid that has sources at this interface. Each has its own defect, or
 * mass would pass through walls. Starts as {0}, and then does nothing. */
typedef struct {
    const Block *blocks[2];
    int pools;             /* over all ranks */
    ItemList crossings[2]; /* of each level, in the order of pools */
    ItemList spans[2];     /* of those, for each team of work items; a team has one pool on both levels */
    ItemList folds[REFLUX_FOLDS]; /* spans of the sums before each fold */
    int first_fold;               /* few sums need fewer */
    ItemList sources[2];
    ItemList shares;               /* for each pool, one over the number of its sources on the finer level */
    Buffer sums[REFLUX_FOLDS + 1]; /* before each fold, and last each pool's defect */
    Staging shared;                /* the defects, on their way between ranks */
    double wait_seconds;           /* for the other ranks' parts of them */
} Reflux;

/* Collective. `walls` are those of the two levels. The blocks must outlive it. Free it even after a failure.
 */
MUST_CHECK Status reflux_create(Reflux *reflux, const Cavities *cavities, int level, const Walls *walls[2],
                                Error *error);
void reflux_free(Reflux *reflux);

/* From the current states, before each of the finer level's two steps. */
void reflux_measure(const Reflux *reflux, bool is_second);

/* Collective. It changes the level's next state, after the second of those steps. The overlap gets the same
 * source as the cells that it stands for, but only once prolongation has read it. */
void reflux_return(Reflux *reflux, int which, Buffer step_table, int slot);

#endif
