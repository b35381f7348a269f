/* A level's cells as observers see them. Cells lie within the level's own box, and nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_READOUT_H
#define SQUALL_SOLVER_READOUT_H

#include "solver/block/selection.h"
#include "solver/subdomain.h"

/* A stored velocity is half a step's force ahead of the fluid's. */
static inline Vec3 readout_lead(const Subdomain *subdomain)
{
    return vec3_scale(subdomain->block.lattice.acceleration, 0.5);
}

/* Density less 1, and the fluid's velocity: FLOW_VALUES for each cell. */
MUST_CHECK Status readout_flow(Subdomain *subdomain, const Box *boxes, int count, double *values,
                               Error *error);
MUST_CHECK Status readout_picked_flow(Subdomain *subdomain, Selection pick, double *values, Error *error);

MUST_CHECK Status readout_marks(Subdomain *subdomain, Selection pick, uint8_t *marks, Error *error);

#endif
