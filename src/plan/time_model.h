/* Predicts how long a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_TIME_MODEL_H
#define SQUALL_PLAN_TIME_MODEL_H

#include "plan/calibration.h"
#include "plan/memory_model.h"

/* In seconds, as a run's summary divides them. */
typedef struct {
    double setup, solve, output, coarse_grids;
} RunTime;

/* Seconds of one coarsest step. */
typedef struct {
    double pass_seconds[PASS_COUNT], launches;
} StepParts;

/* Predicts what calibration_time_case() would measure. Levels step in turn, so each takes as long as its
 * slowest rank. */
Timings time_model_timings(const Machine *machine, const Problem *problem, const WallRates *rates,
                           const Calibration *calibration, StepParts *parts);

/* `loading` is the time taken to read the case and its meshes. */
RunTime time_model_of(const Machine *machine, const Problem *problem, const Calibration *calibration,
                      Timings timings, double loading);

static inline double time_model_total(RunTime seconds)
{
    return seconds.setup + seconds.coarse_grids + seconds.solve + seconds.output;
}

#endif
