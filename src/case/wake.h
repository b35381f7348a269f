/* Rules of thumb for how long a wake takes to form and to average, as distances that the wind travels. */
#ifndef SQUALL_CASE_WAKE_H
#define SQUALL_CASE_WAKE_H

#include "case/case.h"

/* A slender body is more than this many times as long as it is wide. */
enum { WAKE_SLENDERNESS = 2 };

/* The drag of a body that sheds is known to the usual tolerance after about this many widths of wind. */
#define WAKE_USUAL_TOLERANCE 0.015
enum { WAKE_AVERAGED_WIDTHS = 70 };

/* All zero without bodies. */
typedef struct {
    double length; /* m: of all the bodies together, along the wind */
    double width;  /* m: of the widest, */
    int widest;    /* which is this one */
    int shedding;  /* the bodies that may shed */
} Wake;

bool wake_may_shed(const Case *spec, Bounds body);

/* `bounds` has those of each object. */
Wake wake_of(const Case *spec, const Bounds *bounds, double length);

/* In metres, from a uniform wind. */
double wake_forming_distance(const Case *spec, Wake wake);

/* In metres, from the flow on a grid of twice the cell. */
double wake_adjusting_distance(Wake wake);

/* In metres: a guess at the window that run.tolerance takes. */
double wake_averaging_distance(const Case *spec, Wake wake);

#endif
