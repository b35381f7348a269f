/* From lattice units back to SI. In two dimensions volumes, forces and moments are per metre of span. */
#ifndef SQUALL_OUTPUT_UNITS_H
#define SQUALL_OUTPUT_UNITS_H

#include "output/observer.h"

static inline double units_time(const Run *run, int64_t step)
{
    return (double)step * run->lattice->time_step;
}

static inline double units_cell_volume(const Run *run)
{
    const double cell = run->spec->grid.cell;
    return cell * cell * (run->spec->dimensions == 3 ? cell : 1);
}

/* Pascals for one lattice unit of stress. */
static inline double units_stress(const Run *run)
{
    return run->spec->fluid.density * run->lattice->speed_unit * run->lattice->speed_unit;
}

/* Gauge pressure from density less 1: zero at the outlet, or in the mean if there is none. */
static inline double units_pressure(const Run *run, const FluidSurvey *fluid, double density)
{
    const double gauge = grid_has_face(&run->spec->grid, FACE_OUTLET) ? 0 : fluid->mean_density;
    return (density - gauge) * units_stress(run) / 3;
}

static inline double units_kinetic_energy(const Run *run, const FluidSurvey *fluid)
{
    return fluid->mean_speed_squared * run->lattice->speed_unit * run->lattice->speed_unit / 2;
}

/* The variables of probes and fields, from what solver_read_flow() gives. */
enum { VARIABLE_P = 3, VARIABLE_COUNT };

static inline double units_variable(const Run *run, const FluidSurvey *fluid, const double *flow,
                                    int variable)
{
    return variable == VARIABLE_P ? units_pressure(run, fluid, flow[DENSITY])
                                  : flow[UX + variable] * run->lattice->speed_unit;
}

#endif
