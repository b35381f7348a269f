/* Shares a set of independent runs out among the job's ranks, or its GPUs or cores. No choice here changes a
 * result. */
#ifndef SQUALL_SWEEP_SCHEDULE_H
#define SQUALL_SWEEP_SCHEDULE_H

#include "sweep/task.h"

/* Collective. Reorders the tasks, and records each outcome in the sweep. It ends early after a stop or a
 * fault, and leaves the rest waiting. */
MUST_CHECK Status schedule_run(Sweep *sweep, Task *tasks, int count, Error *error);

#endif
