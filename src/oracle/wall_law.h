/* The oracle's law of the wall, as docs/theory/wall-model.md states it. */
#ifndef SQUALL_ORACLE_WALL_LAW_H
#define SQUALL_ORACLE_WALL_LAW_H

#include <stdint.h>

#include "base/vector.h"
#include "kernels/abi/wall_frame.h"

static const double karman = 0.41, matching_height = 2;

/* Spalart and Allmaras's damping, of an eddy viscosity over the molecular one. */
double oracle_fv1(double chi);

/* An eddy viscosity, less what the viscous sublayer damps. */
double oracle_damped(double undamped, double viscosity);

/* Of a turbulent layer, from its speed at a height. The roughness is as in a WallFrame. */
double oracle_friction_speed(double speed, double height, double roughness, double viscosity);

typedef struct {
    Vec3 stress;           /* on the wall, over the density */
    double friction_speed; /* of its turbulent part */
} OracleFriction;

/* `slip` is the velocity along the wall and relative to it, at the frame's height. */
OracleFriction oracle_friction(const WallFrame *frame, Vec3 slip, double viscosity);

/* What the wall's cell passes to the flow above it, where the layer cannot bear the rise of pressure. */
Vec3 oracle_separation_stress(const WallFrame *frame, Vec3 slip, Vec3 pressure_gradient);

#endif
