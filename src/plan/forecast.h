/* What a run will cost. */
#ifndef SQUALL_PLAN_FORECAST_H
#define SQUALL_PLAN_FORECAST_H

#include "plan/timetable.h"

/* What reading the case and its bodies has cost this process. */
typedef struct {
    double seconds;
    Baseline baseline;
} Reading;

/* Collective; all get the slowest rank's. `start` is by clock_seconds(). */
Reading forecast_reading_since(const Comm *comm, double start);

typedef struct {
    Census census;
    Footprint memory;
    StepParts parts; /* always by the model */
    Rehearsal solver;
    bool is_rehearsed; /* `solver` was timed on the case itself, and is not modelled */
    Timetable seconds;
} Forecast;

/* Collective. By the model alone. Without a scene it is quick, and leaves out the walls. */
MUST_CHECK Status forecast_model(const Venue *venue, const Subject *subject, const Pace *pace,
                                 Reading reading, Forecast *forecast, Error *error);

/* Collective. Improves a forecast by timing the case itself, if that is possible and takes only seconds. */
MUST_CHECK Status forecast_rehearse(const Venue *venue, const Subject *subject, const Pace *pace,
                                    Reading reading, Forecast *forecast, Error *error);

#endif
