/* The ghost cells of a block that lie beyond the tunnel's faces. */
#ifndef SQUALL_SOLVER_BOUNDARY_FACES_H
#define SQUALL_SOLVER_BOUNDARY_FACES_H

#include "solver/block/block.h"

/* Starts as {0}. */
typedef struct {
    SlabList ghosts;
    FaceArgs args;
    Buffer inflows;
} Faces;

MUST_CHECK Status faces_create(Faces *faces, const Block *block, Error *error);
void faces_free(Faces *faces, const Block *block);

/* Fills the ghosts of the next state. Its halos must have arrived. */
void faces_fill(const Faces *faces, const Block *block, Buffer step_table, int slot);

int32_t faces_ghost_rule(const Block *block, int axis, int side);
/* 1 / the inlet impedance: the change of inflow velocity for a unit change of density. */
double faces_inlet_admittance(const Block *block, int axis, int64_t step);

/* Whether the face's ghosts keep their inflow as floats, on the ranks that have any. */
bool faces_keep_inflow(const Block *block, int axis, int side);

/* The cells that the face's table of inflows covers on this rank, which may be none. */
Box faces_inflow_box(const Faces *faces, const Block *block, int axis, int side);

#endif
