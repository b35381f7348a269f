/* All subdomains of one rank, and the order in which they step. */
#ifndef SQUALL_SOLVER_HIERARCHY_H
#define SQUALL_SOLVER_HIERARCHY_H

#include "partition/partition.h"
#include "solver/autotune.h"
#include "solver/passes.h"
#include "solver/subdomain.h"

/* Starts as {0}. */
typedef struct Hierarchy {
    const Nest *nest;
    Device *device;
    Subdomain *subdomains; /* one for each level */
    bool has_messages;
    ChosenBy tiling_chosen_by;
    int swaps; /* of the coarsest level's states, modulo 2; the others' come in pairs */
    Recording batches[STEP_BATCH][2]; /* by their steps less one, and by `swaps` */
} Hierarchy;

/* Collective. `prototype` is a block in which the members before `level` are set, with the coarsest level's
 * lattice. Free it even after a failure. */
MUST_CHECK Status hierarchy_create(Hierarchy *hierarchy, const Block *prototype, Error *error);
void hierarchy_free(Hierarchy *hierarchy);

/* The most steps that hierarchy_advance() takes at once. */
int hierarchy_longest_batch(const Hierarchy *hierarchy);

/* Collective among neighbours, and leaves any fault with the device. Steps are the coarsest level's, and
 * count from 1. */
void hierarchy_advance(Hierarchy *hierarchy, int64_t first_step, int steps);

/* Adds the seconds of each pass in one coarsest step, waiting for the device after every launch. It is for a
 * single rank, and invalidates the flow. Any fault is left with the device. */
void hierarchy_time_passes(Hierarchy *hierarchy, double seconds[PASS_COUNT]);

/* Time spent waiting for messages, with the device idle. */
double hierarchy_wait_seconds(const Hierarchy *hierarchy);

/* And for the sums that refluxing takes over all ranks. */
double hierarchy_reflux_seconds(const Hierarchy *hierarchy);

/* A view is a level's current state, with each covered cell replaced by the mean of the fluid in it. Views
 * are prepared once, collectively. An update is collective among neighbours, and holds until the next step.
 */
MUST_CHECK Status hierarchy_prepare_views(Hierarchy *hierarchy, Error *error);
void hierarchy_update_views(Hierarchy *hierarchy);

#endif
