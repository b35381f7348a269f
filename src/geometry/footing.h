/* Walls as the wall model sees them: for each wall cell, planes, each with the cut links that hit it. */
#ifndef SQUALL_GEOMETRY_FOOTING_H
#define SQUALL_GEOMETRY_FOOTING_H

#include "geometry/voxels.h"
#include "kernels/plane.h"

typedef struct {
    uint32_t links;
    int surface;
    Plane plane;
} Footing;

/* Starts as {0}. Each cut link is in one footing, and a cell's first is the one that covers most of it. */
typedef struct {
    Footing *items;
    int64_t *first; /* for each cut cell, and one past the last */
} Footings;

/* Free them whatever the outcome. */
MUST_CHECK Status footings_find(const Scene *scene, int level, const Voxels *voxels, Footings *footings,
                                Error *error);
void footings_free(Footings *footings);

#endif
