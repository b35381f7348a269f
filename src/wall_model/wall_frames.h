/* Describes a wall cell to the wall model: as a control volume, with a patch of wall for each link group. */
#ifndef SQUALL_WALL_MODEL_WALL_FRAMES_H
#define SQUALL_WALL_MODEL_WALL_FRAMES_H

#include "geometry/voxel/voxel_set.h"
#include "kernels/abi/wall_frame.h"
#include "wall_model/wall_planes.h"

typedef struct {
    uint32_t links;
    int surface;
    WallFrame frame;
} FittedFrame;

/* Starts as {0}. */
typedef struct {
    const Scene *scene;
    const VoxelSet *voxels;
    WallPlanes *planes; /* for each piece of the voxels */
} WallGeometry;

/* Free it even after a failure. */
MUST_CHECK Status wall_geometry_create(WallGeometry *geometry, const Scene *scene, const VoxelSet *voxels,
                                       Error *error);
void wall_geometry_free(WallGeometry *geometry);

/* Of a cut cell whose active neighbours are all among the voxels. Returns the count of frames, whose areas
 * close the volume. Several threads may call it at once. */
int wall_frames_describe(const WallGeometry *geometry, const int64_t cell[3], ControlVolume *volume,
                         FittedFrame frames[LINK_COUNT]);

/* As a WallFrame has it. */
double wall_frames_roughness(const Case *spec, int surface, int level);

#endif
