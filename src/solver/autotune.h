/* Choosing the bulk kernel's tiling by timing each that the device offers, on the subdomain itself. The
 * choice is kept in the cache of programs. It changes no result. */
#ifndef SQUALL_SOLVER_AUTOTUNE_H
#define SQUALL_SOLVER_AUTOTUNE_H

#include "solver/subdomain.h"

typedef enum { CHOSEN_BY_RULE, CHOSEN_BY_AUTOTUNE, CHOSEN_BY_CACHE } ChosenBy;

/* Leaves the device using it. Timing steps from the current state, and leaves nothing of use in the next. */
MUST_CHECK Status autotune_tiling(const Subdomain *subdomain, Tiling *tiling, ChosenBy *chosen_by,
                                  Error *error);

#endif
