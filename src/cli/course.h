/* A run's steps, from its start or its checkpoint to its end or an early stop. Every function is collective.
 *
 * A checkpoint is written before the outputs of its own step, and a resumed run begins by making those again.
 * So a run that is killed while it writes its last outputs loses nothing, and one that is extended drops the
 * short row that ended it. */
#ifndef SQUALL_CLI_COURSE_H
#define SQUALL_CLI_COURSE_H

#include "cli/costs.h"
#include "cli/job.h"
#include "cli/watch.h"
#include "output/results.h"

typedef struct {
    Job *job;
    const FolderLock *lock;
    Results results;
    BodyLoad *loads;
    Sample sample;
    double drag;      /* NaN while there is none */
    double top_speed; /* in the averaging window */
    int64_t first_step;
    StopCause stop;
    Costs costs;
    bool is_incomplete; /* it finished, but its last checkpoint, a field or the surface failed */
    Error failure;      /* which says so */
} Course;

/* The solver's registered arrays, and the course's own. */
Registry course_state(Course *course);

/* The sample must hold a survey of the solver's present step; a thorough one unless that is 0. After
 * STATUS_DIVERGED, it holds the flow in which that was found. */
MUST_CHECK Status course_follow(Course *course, Error *error);

/* Adds to the summary what stopped the run, or what it failed to write. It is not collective. */
json_t *course_describe(const Course *course, json_t *summary);

/* Writes the fields of a flow that has diverged, which show where it went wrong. */
MUST_CHECK Status course_record_divergence(Course *course, Error *error);

#endif
