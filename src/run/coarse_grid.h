/* One of the grids on which a run's wake forms before time 0. It is a job of its own in the run's folder,
 * which writes only checkpoints, so no two grids are ever in a device's memory. Every function is collective.
 */
#ifndef SQUALL_RUN_COARSE_GRID_H
#define SQUALL_RUN_COARSE_GRID_H

#include "run/time_loop.h"

/* Starts as {0}. */
typedef struct {
    int number; /* as in case/sequencing.h */
    Job job;
    TimeLoop loop;
    Text final_text;
} CoarseGrid;

/* For the planned job of `final`. `stored` is this grid's checkpoint, or NULL. It touches no file. Close the
 * grid whatever the outcome. */
MUST_CHECK Status coarse_grid_plan(CoarseGrid *grid, const TimeLoop *final, int number,
                                   const Checkpoint *stored, Error *error);

/* Readies its time loop in the locked folder: from `stored`, which it closes, or else from the coarser grid's
 * checkpoint, or else afresh. */
MUST_CHECK Status coarse_grid_begin(CoarseGrid *grid, const char *folder, Checkpoint *stored, Error *error);

/* Leaves it as {0}. */
void coarse_grid_close(CoarseGrid *grid);

#endif
