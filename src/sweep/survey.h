/* Checks every point of a sweep before any runs, and finds what each needs. It changes no results. */
#ifndef SQUALL_SWEEP_SURVEY_H
#define SQUALL_SWEEP_SURVEY_H

#include "sweep/points.h"

/* Collective. Fills in the points, what they share, and the most teams. Rank 0's job gets the first point's
 * warnings. */
MUST_CHECK Status survey_sweep(Sweep *sweep, Error *error);

#endif
