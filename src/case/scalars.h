/* The rules for passive scalars, and their units. See docs/reference/scalars.md. */
#ifndef SQUALL_CASE_SCALARS_H
#define SQUALL_CASE_SCALARS_H

#include "case/lattice.h"

/* What NetCDF, CSV and the YAML of `variables` all take as it is. */
#define SCALAR_NAME_PATTERN "^[A-Za-z][A-Za-z0-9_]{0,63}$"

/* The most that an explicit step bears, in a level's lattice units. */
#define SCALAR_MOST_DIFFUSIVITY 0.125

/* Why a scalar cannot have this name, or NULL. */
const char *scalar_name_fault(const char *name);

/* Refuses a diffusivity that the time step cannot bear. The lattice is the coarsest level's. */
MUST_CHECK Status scalars_check_step(const Case *spec, const Lattice *lattice, Error *error);

/* Its place in the case's list, or -1. */
int scalars_find(const Case *spec, const char *name);

/* What so many cost in a cell, over what one more does. They share the work on the air. */
static inline double scalars_effort(int count)
{
    return count > 0 ? count + 0.5 : 0;
}

/* Of all its sources. */
double scalar_rate(const Scalar *scalar);

/* On every level, a concentration of 1 is what a scalar's sources release in a finest step, in a finest cell.
 * This is that in amount a cubic metre. */
double scalar_unit(const Case *spec, const Lattice *lattice, int scalar);

/* In the units of a level, whose lattice this is. */
static inline double scalar_lattice_diffusivity(const Scalar *scalar, const Lattice *lattice)
{
    return scalar->diffusivity / (lattice->speed_unit * lattice->speed_unit * lattice->time_step);
}

#endif
