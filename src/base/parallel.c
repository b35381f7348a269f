#include "base/parallel.h"

Status parallel_for(int64_t count, bool is_worth_threads, ParallelTask *task, void *context, Error *error)
{
    Status status = STATUS_OK;
#pragma omp parallel for schedule(dynamic) if (is_worth_threads && count > 1)
    for (int64_t index = 0; index < count; index++) {
        Error own;
        const Status outcome = task(context, index, &own);
        if (outcome == STATUS_OK)
            continue;
#pragma omp critical(task_failure)
        {
            status = outcome;
            *error = own;
        }
    }
    return status;
}
