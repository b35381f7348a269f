/* How each tunnel face and body moves, in lattice units, numbered as in geometry/voxels.h. */
#ifndef SQUALL_SOLVER_SURFACES_H
#define SQUALL_SOLVER_SURFACES_H

#include "geometry/voxels.h"

typedef struct {
    Vec3 centre; /* in cells from the centre of cell (0, 0, 0); moments are summed about it */
    Vec3 velocity, spin;
} SurfaceMotion;

SurfaceMotion surface_motion_of(const Case *spec, const Lattice *lattice, const Scene *scene, int surface);

/* A point in metres, in the same coordinates as a surface's centre. */
Vec3 surface_point_in_cells(const Grid *grid, Vec3 point);

#endif
