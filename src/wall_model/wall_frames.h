/* Fits the wall model's local frames: for each wall cell, a plane or several, each with the cut links that
 * hit it. */
#ifndef SQUALL_WALL_MODEL_WALL_FRAMES_H
#define SQUALL_WALL_MODEL_WALL_FRAMES_H

#include "geometry/voxel/voxels.h"
#include "kernels/wall_frame.h"

typedef struct {
    uint32_t links;
    int surface;
    WallFrame frame;
} FittedFrame;

/* Starts as {0}. Each cut link is in one frame, and a cell's first is the one that covers most of it. */
typedef struct {
    FittedFrame *items;
    int64_t *first; /* for each cut cell, and one past the last */
} WallFrames;

/* Free it even after a failure. */
MUST_CHECK Status wall_frames_find(const Scene *scene, int level, const Voxels *voxels, WallFrames *frames,
                                   Error *error);
void wall_frames_free(WallFrames *frames);

#endif
