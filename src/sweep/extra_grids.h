/* The coarser and shifted grids of --grid. Each runs the point's resolved case for the same time as the point
 * did, with the same window, so that the share of the point's updates is known beforehand. */
#ifndef SQUALL_SWEEP_EXTRA_GRIDS_H
#define SQUALL_SWEEP_EXTRA_GRIDS_H

#include "sweep/points.h"

/* Collective. Fills in the extra grids of a point's planned job, and plans each to check it. */
MUST_CHECK Status extra_grids_choose(const Job *job, PointRun runs[STUDY_GRIDS], Error *error);

/* For a point that has finished: sets each grid's length and start, and its state from its folder. */
void extra_grids_follow(Sweep *sweep, int point);

/* Appends those that turn the point's case into the grid's, each ended by a zero. */
void extra_grids_write_overrides(const PointRun *run, Text *overrides);

#endif
