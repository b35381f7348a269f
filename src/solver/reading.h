/* A level's cells as observers see them. Cells lie within the level's own box, and nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_READING_H
#define SQUALL_SOLVER_READING_H

#include "solver/level.h"
#include "solver/pick.h"

/* A stored velocity is half a step's force ahead of the fluid's. */
static inline Vec3 reading_lead(const Level *level)
{
    return vec3_scale(level->block.lattice.acceleration, 0.5);
}

/* Density less 1, and the fluid's velocity: FLOW_VALUES for each cell. */
MUST_CHECK Status reading_flow(Level *level, const Box *boxes, int count, double *values, Error *error);
MUST_CHECK Status reading_picked_flow(Level *level, Pick pick, double *values, Error *error);

MUST_CHECK Status reading_marks(Level *level, Pick pick, uint8_t *marks, Error *error);

#endif
