/* Builds cut links from half-link hits and the tunnel's faces. */
#ifndef SQUALL_GEOMETRY_VOXEL_LINKS_H
#define SQUALL_GEOMETRY_VOXEL_LINKS_H

#include "geometry/voxel/voxel_tile.h"
#include "geometry/voxel/voxels.h"

/* Whether the cells with this index along the axis lie against a wall or a moving face, and whether any of a
 * box do. */
bool links_reach_wall(const Grid *grid, int axis, int64_t index);
bool links_box_reaches_wall(const Grid *grid, Box cells);

/* One period of the grid in the direction of a link. Returns false if the grid does not wrap that way. */
bool links_period(const Grid *grid, int link, int64_t period[3]);

/* Adds the tile's solids to voxels whose box holds it, and appends its cut cells. Cells that are solid
 * already are passed over. `*capacity` is that of the cut cells. */
MUST_CHECK Status links_cut_tile(const Grid *grid, const VoxelTile *voxel_tile, Box tile, Voxels *voxels,
                                 int64_t *capacity, Error *error);

#endif
