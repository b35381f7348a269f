/* What passes between a modelled wall's cell and its neighbours, in the oracle. */
#ifndef SQUALL_ORACLE_WALL_FLUXES_H
#define SQUALL_ORACLE_WALL_FLUXES_H

#include "oracle/level.h"

/* In one step. Momentum is counted without the pressure of the fluid at rest. */
typedef struct {
    double mass;
    Vec3 momentum;
} OracleFlux;

/* All that leaves through the open faces. Also replaces what `arrived` along cut links, by anti-bounce-back.
 */
OracleFlux oracle_wall_outflow(const OracleLevel *level, const CutCell *cut, const ControlVolume *volume,
                               Populations *arrived);

/* The part of the mass through one of a cell's apertures that the state at one end makes. */
double oracle_aperture_half(const OracleLevel *level, const ControlVolume *volume, int link,
                            const Cumulants *state);

/* From the cell and those that its open links reach, with weights of 1, 2, 1 along each axis. */
typedef struct {
    Vec3 velocity, pressure_gradient;
} OracleSample;

OracleSample oracle_wall_sample(const OracleLevel *level, const CutCell *cut, const ControlVolume *volume);

#endif
