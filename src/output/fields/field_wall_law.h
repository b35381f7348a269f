/* Corrects velocities near rough ground from the wall model's profile, which the lowest cells hold, to the
 * log law. See "Fields" in docs/reference/sites.md. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_WALL_LAW_H
#define SQUALL_OUTPUT_FIELDS_FIELD_WALL_LAW_H

#include "output/core/run.h"

/* For a point of the tunnel that is `wanted` metres above the ground, whose velocity comes from cells with
 * the mean height `sampled`. */
double field_wall_law_factor(const Run *run, Vec3 point, Vec3 velocity, double wanted, double sampled);

#endif
