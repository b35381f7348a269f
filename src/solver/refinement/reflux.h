/* Conserves mass at the interface of a level with the next: see kernels/refinement/reflux.h. The coarse
 * fluxes go to the ranks that own the fine cells, and the defects come back to all that hold the covered
 * ones. */
#ifndef SQUALL_SOLVER_REFINEMENT_REFLUX_H
#define SQUALL_SOLVER_REFINEMENT_REFLUX_H

#include "solver/refinement/value_exchange.h"

/* Starts as {0}, and then does nothing. */
typedef struct {
    const Block *fine, *coarse;
    ItemList coarse_faces, fine_faces;
    ItemList places; /* of each fine face's coarse flux */
    ItemList children, parents;
    int first[PART_COUNT + 1]; /* of the children */
    Buffer fine_fluxes;
    ValueExchange coarse_fluxes, defects;
} Reflux;

/* Collective. The blocks must outlive it. Free it even after a failure. */
MUST_CHECK Status reflux_create(Reflux *reflux, const Block *fine, const Block *coarse, Error *error);
void reflux_free(Reflux *reflux);

/* In the order of a coarse step. The first two read the current states, and the others change the next ones.
 */
void reflux_measure_coarse(Reflux *reflux);
void reflux_measure_fine(const Reflux *reflux, bool is_second);
void reflux_children(const Reflux *reflux, BlockPart part, Buffer step_table, int slot);
void reflux_parents(const Reflux *reflux, Buffer step_table, int slot);

#endif
