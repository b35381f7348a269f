#ifndef SQUALL_OUTPUT_FORCES_H
#define SQUALL_OUTPUT_FORCES_H

#include "output/observer.h"

BodyLoad forces_total(const Run *run, const BodyLoad *loads);

/* The drag coefficient of all bodies together. */
double forces_total_drag(const Run *run, const BodyLoad *loads);

#endif
