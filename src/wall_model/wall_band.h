/* The fluid cells near a wall that have no cut link, and their distances from it. */
#ifndef SQUALL_WALL_MODEL_WALL_BAND_H
#define SQUALL_WALL_MODEL_WALL_BAND_H

#include "geometry/query/nearest.h"

/* In cells: further from a wall, distances are interpolated. */
enum { WALL_BAND_EXACT_DEPTH = 5 };

/* In cells. The ground is the floor or the terrain, and its band is never the thinner. */
typedef struct {
    double walls, ground;
} BandDepths;

/* Starts as {0}. Free it even after a failure. */
typedef struct {
    Box box;
    float *distances; /* in box_offset() order, and 0 outside the band; NULL if no cell is in it */
    int64_t count;    /* of the cells that are */
} WallBand;

/* Those of the voxels' box that are within their nearest wall's depth. A body without transition has none.
 * A cell gets the same distance in any box. */
MUST_CHECK Status wall_band_find(const Scene *scene, int level, const Voxels *voxels, BandDepths depths,
                                 WallBand *band, Error *error);
void wall_band_free(WallBand *band);

/* From one search, roughly the share of a box's cells that are so near. Returns false if the box is too large
 * to tell. */
bool wall_band_estimate(const Scene *scene, int level, Box cells, BandDepths depths, double *share);

/* Of a cell of the box. */
static inline float wall_band_distance(const WallBand *band, const int64_t cell[3])
{
    return band->distances ? band->distances[box_offset(band->box, cell)] : 0;
}

#endif
