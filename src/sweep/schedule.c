#include "sweep/schedule.h"

#include <stdlib.h>

#include "sweep/teams.h"
#include "sweep/workers.h"

/* Tasks that run together, on teams of one size. */
typedef struct {
    int task_count, team_count;
} Batch;

static int compare_costs(const void *first, const void *second)
{
    const Task *a = first, *b = second;
    if (a->updates != b->updates)
        return a->updates < b->updates ? 1 : -1;
    return a->point != b->point ? a->point - b->point : (int)a->grid - (int)b->grid;
}

/* There are as many teams as the longest task keeps busy. They take whole rounds of such tasks, and leave the
 * rest to fewer and larger teams: of five equal tasks on four ranks, the last gets all four. */
static Batch next_batch(const Task *tasks, int count, int most_teams)
{
    const double spare_teams = 1.2, spare_round = 0.25; /* a little idling costs less than halos do */
    double total = 0;
    for (int i = 0; i < count; i++)
        total += tasks[i].updates;
    const double longest = tasks[0].updates;
    Batch batch = {.team_count = (int)fmin(fmin(most_teams, count), spare_teams * total / longest)};
    const double rounds = fmax(floor(total / (batch.team_count * longest) + spare_round), 1);
    for (double room = rounds * batch.team_count * longest * (1 + 1e-9);
         batch.task_count < count && tasks[batch.task_count].updates <= room;)
        room -= tasks[batch.task_count++].updates;
    return batch;
}

Status schedule_run(Sweep *sweep, Task *tasks, int count, Error *error)
{
    const Workers workers = workers_find(sweep);
    const int most_teams = (int)size_max(sweep->most_teams, workers.count);
    const bool may_pool =
        most_teams > 1 && (workers.count == 1 || !workers.are_on_gpus); /* a process has one GPU */
    if (most_teams > 1)
        qsort(tasks, (size_t)count, sizeof *tasks, compare_costs);
    for (bool goes_on = true; count > 0 && goes_on;) {
        const Batch batch = may_pool ? next_batch(tasks, count, most_teams)
                                     : (Batch){count, (int)size_min(count, most_teams)};
        TRY(workers.count > 1 && batch.team_count > 1
                ? workers_run(sweep, &workers, tasks, batch.task_count, batch.team_count, error)
                : teams_run(sweep, tasks, batch.task_count, batch.team_count, error));
        for (const Task *task = tasks; task < tasks + batch.task_count; task++) {
            sweep->points[task->point].runs[task->grid].state = task->outcome;
            goes_on &= !sweep_is_interrupted(task->outcome);
        }
        tasks += batch.task_count;
        count -= batch.task_count;
    }
    return STATUS_OK;
}
