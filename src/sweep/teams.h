/* Runs tasks side by side on teams of the job's ranks. Every function is collective. */
#ifndef SQUALL_SWEEP_TEAMS_H
#define SQUALL_SWEEP_TEAMS_H

#include "sweep/task.h"

typedef struct {
    Comm comm;
    int index, count;
} Team;

/* Neighbouring ranks go together, and sizes differ by at most one. Close its `comm`. */
Team teams_split(const Comm *whole, int count);

/* Each team takes the next task when it has ended its last. Every rank gets all the outcomes. The sweep's
 * `failure` gets the message of any that is refused or faulty. */
MUST_CHECK Status teams_run(Sweep *sweep, Task *tasks, int task_count, int team_count, Error *error);

#endif
