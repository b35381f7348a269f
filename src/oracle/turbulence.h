/* The wall model, as docs/theory/wall-model.md states it. */
#ifndef SQUALL_ORACLE_TURBULENCE_H
#define SQUALL_ORACLE_TURBULENCE_H

#include "oracle/level.h"

typedef struct {
    Vec3 velocity;        /* of the wall, besides the surface's own */
    Vec3 staircase_force; /* the pressure on the staircase's risers, which the true wall lacks */
    double eddy_viscosity;
} OracleSlip;

/* `main_frame` is the cell's first frame. `surface` is the velocity of this one's surface at the cell. */
OracleSlip oracle_slip(const OracleLevel *level, const CutCell *cut, const FittedFrame *main_frame,
                       const FittedFrame *fitted, Vec3 surface);

/* Changes the stress of a cell that has collided. `surface` is the velocity of the nearest point of wall. */
void oracle_mix(const Lattice *lattice, Vec3 from_wall, Vec3 surface, Cumulants *state);

#endif
