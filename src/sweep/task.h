/* One run of a sweep: its configuration, and the lines that tell of it. Nothing here is collective. */
#ifndef SQUALL_SWEEP_TASK_H
#define SQUALL_SWEEP_TASK_H

#include "sweep/points.h"

typedef struct {
    int point;
    StudyGrid grid;
    double updates;
    RunState outcome;
} Task;

/* Starts as {0}, and must not move. */
typedef struct {
    RunConfig config;
    FilePath folder, case_path;
    Text overrides;
} TaskSetup;

/* On the device and the threads that the rank has in the whole job, and for the wall time that is left. Free
 * it whatever the outcome. */
MUST_CHECK Status task_set_up(const Sweep *sweep, Task task, TaskSetup *setup, Error *error);
void task_free_setup(TaskSetup *setup);

/* The signal that asks for a stop, SIGUSR1 for a STOP file in the sweep's folder, or 0. */
int task_poll_stop(const Sweep *sweep);

/* Whether --wall-time leaves room to set it up. The first always has, so that every job makes progress. */
bool task_has_time(const Sweep *sweep, Task task);

RunState task_outcome_of(Status status);

/* `where` is such as " on 2 ranks", or empty. */
void task_tell_begin(const Sweep *sweep, Task task, const char *where);
void task_tell_end(const Sweep *sweep, Task task, double seconds, const char *failure);

/* Whether a run that began then is due for a line of progress. If so, `told` becomes the present. */
bool task_is_progress_due(double began, double *told);

#endif
