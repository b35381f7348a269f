/* The area that polygons cover when seen along x. */
#ifndef SQUALL_GEOMETRY_SCENE_SILHOUETTE_H
#define SQUALL_GEOMETRY_SCENE_SILHOUETTE_H

#include "base/error.h"
#include "geometry/mesh/clip.h"

/* A triangle in the y-z plane, with its corners in order of z. */
typedef struct {
    double z[3], y[3];
} ProjectedTriangle;

/* Starts as {0}. */
typedef struct {
    ProjectedTriangle *triangles;
    int64_t count, capacity;
} Silhouette;

MUST_CHECK Status silhouette_add(Silhouette *silhouette, const Polygon *polygon, Error *error);

/* Overlaps count once. Reorders the triangles. */
MUST_CHECK Status silhouette_area(Silhouette *silhouette, double *area, Error *error);

void silhouette_free(Silhouette *silhouette);

#endif
