/* Which levels a piece of surface lies on. Lengths are in metres. */
#ifndef SQUALL_GEOMETRY_TESSELLATE_SURFACE_LEVELS_H
#define SQUALL_GEOMETRY_TESSELLATE_SURFACE_LEVELS_H

#include "geometry/mesh/clip.h"
#include "grid/nest.h"

/* Beyond the tunnel, the nearest points in it stand in. */
int finest_level_within(const Nest *nest, Bounds bounds);

/* From samples, so it may miss a small part of a large polygon. Starts as {0}. */
typedef struct {
    double area, thinned_area; /* the second is weighted by the cells on it, against finest cells */
    int coarsest;
} LevelMix;

void level_mix_add(LevelMix *mix, const Nest *nest, const Polygon *polygon);

/* The cell faces on the surface, for each that the finest level would have. */
static inline double level_mix_density(LevelMix mix)
{
    return mix.area > 0 ? mix.thinned_area / mix.area : 1;
}

#endif
