/* A skin's parts within the tunnel, cut small enough for one point to stand for each. */
#ifndef SQUALL_GEOMETRY_SHREDS_H
#define SQUALL_GEOMETRY_SHREDS_H

#include "geometry/skin.h"

/* All but the polygon is in finest cells, from the grid's origin. */
typedef struct {
    Vec3 centre, normal;
    double area;
    int body;
} Spot;

typedef struct {
    int64_t triangle;
    Polygon polygon;
    Spot spot;
} Shred;

typedef Status ShredVisitor(void *context, const Shred *shred, Error *error);

/* In the order of the triangles. No shred is longer than `size` metres along any axis. */
MUST_CHECK Status shreds_visit(const Skin *skin, const Grid *grid, double size, ShredVisitor *visit,
                               void *context, Error *error);

#endif
