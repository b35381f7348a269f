/* Measures how fast this machine's device does each kind of work. Everything here is collective. */
#ifndef SQUALL_PLAN_CALIBRATION_H
#define SQUALL_PLAN_CALIBRATION_H

#include "plan/pass_costs.h"

/* In seconds, on one rank of the machine. */
typedef struct {
    DeviceTraits traits;
    double unit[PASS_COUNT];
    double launch;
    double reduction_cell, reduction_level;
    double brick_setup;   /* for each stored cell of a refined grid, without its walls */
    double opening;       /* of the device */
    int64_t driver_bytes; /* that an open device takes on the host */
} Calibration;

/* Times synthetic cases that have a resolved case's precision, walls, subgrid model and kind of grid, and up
 * to `cells` cells. */
MUST_CHECK Status calibration_measure(const Machine *machine, const Case *like, double cells,
                                      Calibration *calibration, Error *error);

/* Seconds that the solver takes. */
typedef struct {
    double setup, step, reduction;
} Timings;

/* Times a few steps of the case itself, if it is planned for this job's ranks and fits their memory. */
MUST_CHECK Status calibration_time_case(const Machine *machine, const Problem *problem, Timings *timings,
                                        Error *error);

#endif
