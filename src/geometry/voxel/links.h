/* Builds cut links from half-link hits and the tunnel's faces. */
#ifndef SQUALL_GEOMETRY_VOXEL_LINKS_H
#define SQUALL_GEOMETRY_VOXEL_LINKS_H

#include "geometry/voxel/voxel_tile.h"

/* Whether the cells with this index along the axis lie against a wall or a moving face. */
bool links_reach_wall(const Grid *grid, int axis, int64_t index);

/* One period of the grid in the direction of a link. Returns false if the grid does not wrap that way. */
bool links_period(const Grid *grid, int link, int64_t period[3]);

/* For a fluid cell of the tile. Entries of links that are not cut are zero. */
void links_cut(const Grid *grid, const VoxelTile *voxel_tile, const int64_t cell[3], CutCell *result);

#endif
