/* How fast this machine's device does each kind of work. Everything here is collective. */
#ifndef SQUALL_PLAN_CALIBRATION_H
#define SQUALL_PLAN_CALIBRATION_H

#include "plan/work_model.h"

/* In seconds, on one rank of the venue. */
typedef struct {
    DeviceTraits traits;
    double unit[PASS_COUNT];
    double launch;
    double reduction_cell, reduction_zone;
    double opening;       /* of the device */
    int64_t driver_bytes; /* that an open device takes on the host */
} Calibration;

/* Times stand-ins that have a resolved case's precision, walls and subgrid model, and up to `cells` cells. */
MUST_CHECK Status calibration_measure(const Machine *machine, const Case *like, double cells,
                                      Calibration *calibration, Error *error);

/* Seconds that the solver takes. */
typedef struct {
    double making, step, reduction;
} Timings;

/* Times a few steps of the case itself, on a venue that is at hand and has room for it. */
MUST_CHECK Status calibration_time_case(const Machine *machine, const Problem *problem, Timings *timings,
                                        Error *error);

#endif
