/* The fluid cells near a wall that have no cut link. */
#ifndef SQUALL_GEOMETRY_NEARBY_H
#define SQUALL_GEOMETRY_NEARBY_H

#include "geometry/nearest.h"

typedef struct {
    int64_t cell[3]; /* global */
    int32_t surface;
    float from_wall[3];
} NearbyCell;

/* Starts as {0}. The caller frees `cells` whatever the outcome. */
typedef struct {
    NearbyCell *cells; /* in box_offset() order */
    int64_t count;
} Nearby;

/* Those of the voxels' box that are nearer than `depth` cells, unless to a body that has no transition. */
MUST_CHECK Status nearby_find(const Scene *scene, int level, const Voxels *voxels, double depth,
                              Nearby *nearby, Error *error);

#endif
