/* Gives finer levels to the places where a new case's cells are too large for a radius of curvature, a gap or
 * a tail. Nothing here is collective. */
#ifndef SQUALL_PLAN_INIT_DETAILS_H
#define SQUALL_PLAN_INIT_DETAILS_H

#include "plan/init/init_grid.h"

/* Fills in the details of a resolution that has none, up to `most_depth` levels deep, and adds to its `cost`.
 * They take at most as many updates as the rest, or twice as many on a wing, whose nose sets its lift.
 * The tail of a coarse aircraft takes what it needs. */
MUST_CHECK Status init_details_choose(const Inference *inference, int most_depth, Resolution *resolution,
                                      GridCost *cost, Error *error);

#endif
