/* The oracle's search for sealed cavities. */
#ifndef SQUALL_ORACLE_SEALED_H
#define SQUALL_ORACLE_SEALED_H

#include "geometry/voxel/voxels.h"

/* For each cell of a zone's box: whether no path of uncut links along the axes leads to an outlet or out
 * through an interface, or, if there is no outlet, to any other cell. Free the flags even after a failure. */
MUST_CHECK Status sealed_cells(const Grid *grid, const Voxels *voxels, bool **is_sealed, Error *error);

#endif
