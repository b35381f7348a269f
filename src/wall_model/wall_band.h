/* The fluid cells near a wall that have no cut link. */
#ifndef SQUALL_WALL_MODEL_WALL_BAND_H
#define SQUALL_WALL_MODEL_WALL_BAND_H

#include "geometry/query/nearest.h"

typedef struct {
    int64_t cell[3]; /* global */
    int32_t surface;
    float from_wall[3];
} WallBandCell;

/* Starts as {0}. The caller frees `cells` even after a failure. */
typedef struct {
    WallBandCell *cells; /* in box_offset() order */
    int64_t count;
} WallBand;

/* Those of the voxels' box that are nearer than `depth` cells, unless to a body that has no transition. */
MUST_CHECK Status wall_band_find(const Scene *scene, int level, const Voxels *voxels, double depth,
                                 WallBand *band, Error *error);

#endif
