/* Walls as the wall model sees them: for each wall cell, planes, each with the cut links that hit it. */
#ifndef SQUALL_WALL_MODEL_WALL_FRAMES_H
#define SQUALL_WALL_MODEL_WALL_FRAMES_H

#include "geometry/voxel/voxels.h"
#include "kernels/wall_frame.h"

typedef struct {
    uint32_t links;
    int surface;
    WallFrame plane;
} FittedFrame;

/* Starts as {0}. Each cut link is in one footing, and a cell's first is the one that covers most of it. */
typedef struct {
    FittedFrame *items;
    int64_t *first; /* for each cut cell, and one past the last */
} WallFrames;

/* Free them whatever the outcome. */
MUST_CHECK Status wall_frames_find(const Scene *scene, int level, const Voxels *voxels, WallFrames *frames,
                                   Error *error);
void wall_frames_free(WallFrames *frames);

#endif
