/* Gaps between walls that are too narrow for the grid, whether or not a cell's centre falls in them. */
#ifndef SQUALL_GEOMETRY_QUERY_GAPS_H
#define SQUALL_GEOMETRY_QUERY_GAPS_H

#include "geometry/scene/scene.h"

/* In cells of the level at the gap. Less than one may close a gap, and less than two chokes it. */
#define GAPS_NARROW 2.0

typedef struct {
    double share; /* of the bodies' surface, which faces a wall across a narrow gap */
    /* If there is any, the one of median width: */
    double width;    /* m */
    double cell;     /* m: of the level there */
    Vec3 place;      /* m */
    int surfaces[2]; /* as in cut_cell.h; the first is a body */
} Gaps;

/* From a few thousand points of the surface. The case must be resolved. */
MUST_CHECK Status gaps_measure(const Scene *scene, Gaps *gaps, Error *error);

#endif
