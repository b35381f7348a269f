/* Whether the mean of a quantity over the averaging window can be trusted. docs/reference/report.md gives the
 * rules. */
#ifndef SQUALL_STATS_CONVERGENCE_H
#define SQUALL_STATS_CONVERGENCE_H

#include <stdbool.h>

#include "stats/statistics.h"

/* A run is as bad as the latest of these that any of its quantities shows. */
typedef enum {
    BEHAVIOUR_STEADY,
    BEHAVIOUR_PERIODIC,
    BEHAVIOUR_IRREGULAR,
    BEHAVIOUR_UNCERTAIN, /* the first that is not converged: the interval is too wide */
    BEHAVIOUR_SWELLING,  /* an oscillation grows, or dies away */
    BEHAVIOUR_DRIFTING,
    BEHAVIOUR_TOO_SHORT,
    BEHAVIOUR_DIVERGED,
} Behaviour;

static inline bool behaviour_is_converged(Behaviour behaviour)
{
    return behaviour < BEHAVIOUR_UNCERTAIN;
}

/* The widest half-interval of a converged mean: a share of itself, or of the force that it is measured
 * against. */
#define CONVERGENCE_OWN_SHARE 0.02
#define CONVERGENCE_OTHER_SHARE 0.05

/* A body may have no drag, as in a fluid at rest. Against less than this, rounding would count as drift. */
#define CONVERGENCE_LEAST_FORCE 1e-3

/* Of an oscillation's amplitude. */
#define CONVERGENCE_NOTABLE_GROWTH 1.2

/* The wind travels this many body widths in two periods of shedding. */
#define CONVERGENCE_FEWEST_WIDTHS 10.0

enum { CONVERGENCE_FEWEST_ROWS = 16, CONVERGENCE_FEWEST_PASSES = 1, CONVERGENCE_FEWEST_PERIODS = 4 };

typedef struct {
    double passes;    /* of the wind over the reference length, within the window */
    double windows;   /* the run's length so far, over the window's */
    double against;   /* the size of the drag, for a force that may itself be zero */
    double tolerance; /* the case's, which counts if it is above CONVERGENCE_OWN_SHARE */
} Yardstick;

/* What cannot be known is NaN. */
typedef struct {
    Behaviour behaviour;
    double mean, error;
    double doubt;       /* the effective error: `error`, or more if the window's quarters disagree by more */
    double allowed;     /* the limit on the effective error */
    double scale;       /* the larger of the mean's size and what it is measured against */
    double drift;       /* a straight line's rise over the window */
    double drift_error; /* the half-width of its interval */
    double periods;     /* of the main oscillation, within the window */
    double growth;      /* its last amplitude over its first */
} Finding;

/* The window may be empty. */
MUST_CHECK Status convergence_judge(Series window, Yardstick yardstick, Finding *finding, Error *error);

#endif
