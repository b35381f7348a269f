#ifndef SQUALL_CLI_SPOT_CHECK_H
#define SQUALL_CLI_SPOT_CHECK_H

#include "cli/job.h"

/* Collective. Takes one more step, and redoes it with the oracle's arithmetic at cells scattered over each
 * rank's box, corners included. That works on a grid of any size. It gives the largest difference in
 * any moment over the wind speed, and the number of cells compared. */
MUST_CHECK Status spot_check_step(const Job *job, double *difference, int64_t *cells, Error *error);

#endif
