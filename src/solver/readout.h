/* Reads a subdomain's cells for observers. Cells lie within its block, and nothing here is collective. */
#ifndef SQUALL_SOLVER_READOUT_H
#define SQUALL_SOLVER_READOUT_H

#include "solver/block/selection.h"
#include "solver/subdomain.h"

/* The half-step force shift: a stored velocity is half a step's force ahead of the fluid's. */
static inline Vec3 readout_force_shift(const Subdomain *subdomain)
{
    return vec3_scale(subdomain->block.lattice.acceleration, 0.5);
}

/* Density less 1, and the fluid's velocity: FLOW_VALUES for each cell. */
MUST_CHECK Status readout_flow(Subdomain *subdomain, const Box *boxes, int count, double *values,
                               Error *error);
MUST_CHECK Status readout_selected_flow(Subdomain *subdomain, Selection selection, double *values,
                                        Error *error);

MUST_CHECK Status readout_marks(Subdomain *subdomain, Selection selection, uint8_t *marks, Error *error);

#endif
