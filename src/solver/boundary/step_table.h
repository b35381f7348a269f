/* The parameters that change at every step, such as the ramp, in a table on the device, a batch of steps at a
 * time. */
#ifndef SQUALL_SOLVER_BOUNDARY_STEP_TABLE_H
#define SQUALL_SOLVER_BOUNDARY_STEP_TABLE_H

#include "solver/block/block.h"

/* The most steps in a batch, unless one of the coarsest level takes more. */
enum { STEP_BATCH = 32 };

/* Starts as {0}. */
typedef struct {
    Buffer table;
    Staging ring; /* of the steps that may still be queued */
} StepTable;

MUST_CHECK Status step_table_create(StepTable *step_table, const Block *block, Error *error);
void step_table_free(StepTable *step_table, const Block *block);

/* Later launches find these steps' parameters at the start of the table. The device must be waited for at
 * least every LOAD_MAX_STEPS. */
void step_table_fill(StepTable *step_table, const Block *block, int64_t first_step, int count);

#endif
