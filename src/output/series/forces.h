/* Forces and moments on the bodies, in SI units and as coefficients. */
#ifndef SQUALL_OUTPUT_SERIES_FORCES_H
#define SQUALL_OUTPUT_SERIES_FORCES_H

#include "output/core/observer.h"
#include "stats/stopping.h"

/* The step after which the first row in the forces' means begins. */
static inline int64_t forces_window_start(const Lattice *lattice)
{
    return lattice->average_from - lattice->average_from % lattice->row_steps;
}

BodyLoad forces_total(const Run *run, const BodyLoad *loads);

/* Gives a vector's parts along the wind, the side axis and the lift axis. */
void forces_resolve(const Case *spec, Vec3 force, double drag_side_lift[3]);

/* The figures of a row of forces.csv, in its order. */
enum { FORCES_CD = 6, FORCES_CL = 8, FORCES_COEFFICIENTS = 6, FORCES_ROW_VALUES = 12 };
extern const char *const forces_columns[];
void forces_describe(const Run *run, BodyLoad load, double row[FORCES_ROW_VALUES]);

/* On rank 0, with the observer's state. `latest` has the loads of a row that is about to be written. */
MUST_CHECK Status forces_assess(const void *self, const Run *run, const Sample *latest,
                                Assessment *assessment, Error *error);

#endif
