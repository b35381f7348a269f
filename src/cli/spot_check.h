/* Checks one step of the solver against the oracle, at a sample of cells. */
#ifndef SQUALL_CLI_SPOT_CHECK_H
#define SQUALL_CLI_SPOT_CHECK_H

#include "run/job.h"

typedef struct {
    double difference; /* the largest in any moment, over the wind speed */
    int64_t cells;     /* that were compared */
    FlowStats after;   /* from a thorough reduction */
} SpotCheck;

/* Collective. Takes one more step, and redoes it with the oracle's arithmetic at cells scattered over each
 * rank's own, corners included. That works on a grid of any size. */
MUST_CHECK Status spot_check_step(const Job *job, SpotCheck *check, Error *error);

#endif
