/* Counts a rank's work in one coarsest step, in units whose cost calibration.h measures. Nothing here is
 * collective. */
#ifndef SQUALL_PLAN_WORK_MODEL_H
#define SQUALL_PLAN_WORK_MODEL_H

#include "plan/cell_counts.h"
#include "plan/machine.h"
#include "solver/refinement/level_transfer.h"

typedef struct {
    double units[PASS_COUNT], launches[PASS_COUNT];
    double cells; /* that a reduction reads */
} Work;

/* The work of `counts->rank`. */
Work work_in_zone(const Problem *problem, int zone, const ZoneCounts *counts, const DeviceTraits *traits);

#endif
