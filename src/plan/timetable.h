/* How long a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_TIMETABLE_H
#define SQUALL_PLAN_TIMETABLE_H

#include "plan/demand.h"
#include "plan/pace.h"

/* In seconds, as a run's summary divides them. */
typedef struct {
    double setup, solve, output;
} Timetable;

/* Seconds of one coarsest step. */
typedef struct {
    double chores[CHORE_COUNT], launches, messages;
} StepParts;

/* What a rehearsal would show. Zones step in turn, so each takes as long as its slowest rank. */
Rehearsal timetable_model(const Venue *venue, const Subject *subject, const Census *census, const Pace *pace,
                          StepParts *parts);

/* `reading` is the time that the case and its meshes took. */
Timetable timetable_of(const Venue *venue, const Subject *subject, const Pace *pace, Rehearsal rehearsal,
                       double reading);

static inline double timetable_total(Timetable timetable)
{
    return timetable.setup + timetable.solve + timetable.output;
}

#endif
