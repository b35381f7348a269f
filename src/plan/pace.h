/* How fast this machine's device does each kind of work. Everything here is collective. */
#ifndef SQUALL_PLAN_PACE_H
#define SQUALL_PLAN_PACE_H

#include "plan/work.h"

/* In seconds, on one rank of the venue. */
typedef struct {
    DeviceTraits traits;
    double unit[CHORE_COUNT];
    double launch;
    double survey_cell, survey_zone;
    double opening;       /* of the device */
    int64_t driver_bytes; /* that an open device takes on the host */
} Pace;

/* Times stand-ins that have a resolved case's precision, walls and subgrid model, and up to `cells` cells. */
MUST_CHECK Status pace_measure(const Venue *venue, const Case *like, double cells, Pace *pace, Error *error);

/* Seconds that the solver takes. */
typedef struct {
    double making, step, survey;
} Rehearsal;

/* Times a few steps of the case itself, on a venue that is at hand and has room for it. */
MUST_CHECK Status pace_rehearse(const Venue *venue, const Subject *subject, Rehearsal *rehearsal,
                                Error *error);

#endif
