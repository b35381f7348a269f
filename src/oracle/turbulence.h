/* The wall model, as docs/theory/wall-model.md states it. */
#ifndef SQUALL_ORACLE_TURBULENCE_H
#define SQUALL_ORACLE_TURBULENCE_H

#include "oracle/zone.h"

typedef struct {
    Vec3 velocity;    /* of the wall, besides the surface's own */
    Vec3 stair_force; /* the pressure on steps that the true wall does not have */
    double eddy_viscosity;
} OracleSlip;

/* `chief` is the cell's first footing. `surface` is the velocity of this one's surface at the cell. */
OracleSlip oracle_slip(const OracleZone *zone, const CutCell *cut, const FittedFrame *chief,
                       const FittedFrame *fitted, Vec3 surface);

/* Changes the stress of a cell that has collided. `surface` is the velocity of the nearest point of wall. */
void oracle_mix(const Lattice *lattice, Vec3 from_wall, Vec3 surface, Cumulants *state);

#endif
