/* Fluid that walls cut off from every outlet. Interpolated and moving walls do not quite conserve mass, and
 * in such a cavity the error would build up without bound; so its wall cells are made to conserve it. */
#ifndef SQUALL_SOLVER_BOUNDARY_SEALED_CAVITIES_H
#define SQUALL_SOLVER_BOUNDARY_SEALED_CAVITIES_H

#include "geometry/voxel/voxels.h"
#include "solver/block/block.h"

/* Collective. Gives a flag for each of the voxels' cut cells; free them even after a failure. Only links
 * along the axes join cells. In a tunnel with no outlet, a cavity is a cell that is joined to no other. */
MUST_CHECK Status cavities_find(const Block *block, const Voxels *voxels, bool **is_sealed, Error *error);

#endif
