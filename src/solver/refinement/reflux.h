/* Conserves mass at the interface of a level with the next: see kernels/refinement/reflux.h. */
#ifndef SQUALL_SOLVER_REFINEMENT_REFLUX_H
#define SQUALL_SOLVER_REFINEMENT_REFLUX_H

#include "solver/boundary/sealed_cavities.h"

/* The cavities that no outlet reaches share one defect, or that of the open flow would slowly fill them. */
typedef enum { POOL_OPEN, POOL_SEALED, POOL_COUNT } Pool;

enum { REFLUX_FINE, REFLUX_COARSE };

/* Of one pool. Starts as {0}, and then does nothing. */
typedef struct {
    const Block *blocks[2];
    ItemList crossings[2], sources[2];
    int64_t source_cells; /* on the finer level, over all ranks */
    int items, folds;
    Buffer sums, folded, defect;
    Staging shared;      /* the defect, on its way between ranks */
    double wait_seconds; /* for the other ranks' parts of it */
} Reflux;

/* Collective. The blocks must outlive it. Free it even after a failure. */
MUST_CHECK Status reflux_create(Reflux *reflux, const Cavities *cavities, int level, Pool pool, Error *error);
void reflux_free(Reflux *reflux);

/* The part of reflux_create() for one of the two levels. It counts the rank's own sources on the finer one.
 */
MUST_CHECK Status reflux_list_cells(Reflux *reflux, int which, const Cavities *cavities, Pool pool,
                                    int64_t *own_sources, Error *error);

static inline bool reflux_has_messages(const Reflux *reflux)
{
    return reflux->shared.data != NULL;
}

/* From the current states, before each of the finer level's steps. */
void reflux_measure(const Reflux *reflux, int slot);

/* Collective. It changes the level's next state, if this step of it ends a period. The overlap gets the same
 * source as the cells that it stands for, but only once prolongation has read it. */
void reflux_return(Reflux *reflux, int which, Buffer step_table, int slot);

#endif
