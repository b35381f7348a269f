/* How long a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_TIME_MODEL_H
#define SQUALL_PLAN_TIME_MODEL_H

#include "plan/calibration.h"
#include "plan/memory_model.h"

/* In seconds, as a run's summary divides them. */
typedef struct {
    double setup, solve, output;
} RunTime;

/* Seconds of one coarsest step. */
typedef struct {
    double pass_seconds[PASS_COUNT], launches;
} StepParts;

/* What a rehearsal would show. Zones step in turn, so each takes as long as its slowest rank. */
Timings time_model_model(const Machine *machine, const Problem *problem, const CellCounts *counts,
                         const Calibration *calibration, StepParts *parts);

/* `reading` is the time that the case and its meshes took. */
RunTime time_model_of(const Machine *machine, const Problem *problem, const Calibration *calibration,
                      Timings timings, double reading);

static inline double time_model_total(RunTime time_model)
{
    return time_model.setup + time_model.solve + time_model.output;
}

#endif
