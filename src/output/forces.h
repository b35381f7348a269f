#ifndef SQUALL_OUTPUT_FORCES_H
#define SQUALL_OUTPUT_FORCES_H

#include "output/observer.h"

/* The drag coefficient of all bodies together. */
double forces_total_drag(const Run *run, const BodyLoad *loads);

#endif
