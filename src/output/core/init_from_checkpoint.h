/* Interpolates a checkpoint onto this run's grid, scaled to its wind speed. */
#ifndef SQUALL_OUTPUT_CORE_INIT_FROM_CHECKPOINT_H
#define SQUALL_OUTPUT_CORE_INIT_FROM_CHECKPOINT_H

#include "output/core/run.h"

/* Both are collective. The first takes start.from, and the second the run's own checkpoint, of its last
 * coarse grid. The solver must be as it was created: at rest, but for any noise. */
MUST_CHECK Status init_from_checkpoint(const Run *run, Notes *notes, Error *error);
MUST_CHECK Status init_from_coarse_grid(const Run *run, Error *error);

#endif
