/* The table of passes: each kind of work in a step, with how it is built and launched. The step and the
 * timers read it, and src/plan/pass_costs.c has a row of costs for each. A case pays nothing for a pass that
 * has no cells. */
#ifndef SQUALL_SOLVER_PASSES_H
#define SQUALL_SOLVER_PASSES_H

#include "solver/boundary/sealed_cavities.h"

struct Subdomain;

/* Those of a stage are launched in this order. */
typedef enum {
    PASS_BULK,
    PASS_BAND,
    PASS_SCALARS,
    PASS_WALLS,
    PASS_SOURCES,
    PASS_FACES,
    PASS_TRANSFERS,
    PASS_COUNT
} PassId;

typedef enum {
    STAGE_START,   /* prepares the step from the current state, for the whole block at once */
    STAGE_UPDATE,  /* makes the next state's cells: the border, and then the interior while halos travel */
    STAGE_GHOSTS,  /* fills the next state's ghosts, once halos have arrived */
    STAGE_BETWEEN, /* at every other step, once both levels are ready. launch() is only for timing */
} Stage;

/* create() may be collective, and free() takes whatever it left. */
typedef struct {
    const char *name; /* in plan --json */
    Stage stage;
    Status (*create)(struct Subdomain *subdomain, const Cavities *cavities, Error *error);
    void (*free)(struct Subdomain *subdomain);
    void (*launch)(struct Subdomain *subdomain, BlockPart part, int slot);
} Pass;

extern const Pass passes[PASS_COUNT];

#endif
