/* Groups a wall cell's cut links by the plane that they hit. */
#ifndef SQUALL_WALL_MODEL_WALL_PLANES_H
#define SQUALL_WALL_MODEL_WALL_PLANES_H

#include "geometry/voxel/voxels.h"

typedef struct {
    uint32_t links;
    int surface;
    float normal[3]; /* a unit vector into the fluid, or zero if it is undefined */
    float coverage;  /* of the links' area by the wall: 1, but less at a thin edge */
    float hit[3];    /* the mean of the links' hits, from the cell's centre */
} WallPlane;

/* Starts as {0}. Each cut link is in one plane, and a cell's first is the one that covers most of it. */
typedef struct {
    WallPlane *items;
    int64_t *first; /* for each cut cell, and one past the last */
} WallPlanes;

/* It uses the calling thread alone. Free the planes even after a failure. */
MUST_CHECK Status wall_planes_find(const Scene *scene, int level, const Voxels *voxels, WallPlanes *planes,
                                   Error *error);
void wall_planes_free(WallPlanes *planes);

#endif
