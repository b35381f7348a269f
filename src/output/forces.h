#ifndef SQUALL_OUTPUT_FORCES_H
#define SQUALL_OUTPUT_FORCES_H

#include "output/observer.h"

BodyLoad forces_total(const Run *run, const BodyLoad *loads);

/* Gives a vector's parts along the wind, the side axis and the lift axis. */
void forces_resolve(const Case *spec, Vec3 force, double drag_side_lift[3]);

/* The drag coefficient of all bodies together. */
double forces_total_drag(const Run *run, const BodyLoad *loads);

#endif
