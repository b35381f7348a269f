/* Records a job's time by phase, and its peak memory, over all ranks. */
#ifndef SQUALL_RUN_TIMERS_H
#define SQUALL_RUN_TIMERS_H

#include <jansson.h>

#include "solver/solver.h"

/* One rank's seconds. What is left of `solve` after its waits is compute. */
typedef struct {
    double setup, coarse_grids, solve, output;
    SolverWaits waits;
} Timers;

typedef struct {
    double start;
    SolverWaits waits;
} Stopwatch;

/* These two enclose a timed interval of solving. The second returns its seconds. */
Stopwatch timers_start(const Solver *solver);
double timers_add_solving(Timers *timers, const Solver *solver, Stopwatch stopwatch);

/* Collective. Adds `seconds` and `peak_host_bytes`. It takes ownership of `object`, as json_with() does. */
json_t *timers_describe(const Comm *comm, Timers timers, json_t *object);

#endif
