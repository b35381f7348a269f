/* Loops on several threads, whose work may fail. */
#ifndef SQUALL_BASE_PARALLEL_H
#define SQUALL_BASE_PARALLEL_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef Status ParallelTask(void *context, int64_t index, Error *error);

/* Calls `task` for each index below `count`, in any order, and gives one of the failures. */
MUST_CHECK Status parallel_for(int64_t count, bool is_worth_threads, ParallelTask *task, void *context,
                               Error *error);

#endif
