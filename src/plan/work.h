/* What a rank does in one coarsest step, in units whose cost pace.h measures. Nothing here is collective. */
#ifndef SQUALL_PLAN_WORK_H
#define SQUALL_PLAN_WORK_H

#include "plan/census.h"
#include "plan/venue.h"
#include "solver/chores.h"
#include "solver/relay.h"

typedef struct {
    double units[CHORE_COUNT], launches[CHORE_COUNT];
    double cells; /* that a survey reads */
} Work;

/* Of the rank that the census counted. */
Work work_in_zone(const Subject *subject, int zone, const ZoneCensus *census, const DeviceTraits *traits);

/* The most that any rank has of each, in passing a zone's rim and lining between it and its parent. */
Traffic work_at_interface(const Subject *subject, int zone);

#endif
