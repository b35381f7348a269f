/* Runs tasks side by side from a job of one rank, each as a process of `squall run`: one for each GPU, or
 * sharing the cores. Threads would not do, since neither MPI nor PnetCDF is called from several. */
#ifndef SQUALL_SWEEP_WORKERS_H
#define SQUALL_SWEEP_WORKERS_H

#include "sweep/task.h"

typedef struct {
    int count; /* the most at once; 1 if the job is to start none */
    int devices[DEVICE_LIST_MAX];
    bool are_on_gpus;
} Workers;

/* After the survey. */
Workers workers_find(const Sweep *sweep);

/* As teams_run(). */
MUST_CHECK Status workers_run(Sweep *sweep, const Workers *workers, Task *tasks, int task_count,
                              int worker_count, Error *error);

#endif
