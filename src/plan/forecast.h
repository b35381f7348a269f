/* Forecasts a run's memory and time. */
#ifndef SQUALL_PLAN_FORECAST_H
#define SQUALL_PLAN_FORECAST_H

#include "plan/time_model.h"
#include "solver/footprint.h"

/* What reading the case and its bodies has cost this process. */
typedef struct {
    double seconds;
    Baseline baseline;
} LoadCost;

/* Collective; every rank gets the maximum over ranks. `start` is by clock_seconds(). */
LoadCost forecast_load_cost(const Comm *comm, double start);

typedef struct {
    WallRates rates;
    Footprint memory;
    StepParts parts; /* always by the model */
    Timings solver;
    bool is_timed; /* `solver` was timed on the case itself, and is not modelled */
    RunTime seconds;
} Forecast;

/* Collective. By the model alone. Without a scene it is quick, and leaves out the walls. */
MUST_CHECK Status forecast_model(const Machine *machine, const Problem *problem,
                                 const Calibration *calibration, LoadCost loading, Forecast *forecast,
                                 Error *error);

/* Collective. Improves a forecast by timing the case itself, if that is possible and takes only seconds. */
MUST_CHECK Status forecast_time_case(const Machine *machine, const Problem *problem,
                                     const Calibration *calibration, LoadCost loading, Forecast *forecast,
                                     Error *error);

#endif
