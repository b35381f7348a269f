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

/* Runs a grid of the planned job of `final` in the locked folder, to its last step or to a stop. It starts
 * from `stored`, its own checkpoint, which it may close; or if that is NULL, from the coarser grid's, or
 * afresh. If the grid is refused or diverges, that job keeps only the finer ones. Close the grid whatever the
 * outcome. */
MUST_CHECK Status coarse_grid_run(CoarseGrid *grid, const TimeLoop *final, const char *folder, int number,
                                  Checkpoint *stored, Error *error);

/* Leaves it as {0}. */
void coarse_grid_close(CoarseGrid *grid);

#endif
