/* The connected components of a mesh: its triangles, grouped by the vertex positions that they share. */
#ifndef SQUALL_GEOMETRY_COMPONENTS_H
#define SQUALL_GEOMETRY_COMPONENTS_H

#include "geometry/mesh.h"

/* After the placement. */
typedef struct {
    Bounds bounds;
    double area;
    double frontal_area; /* half the sum of |n_x| dA, which is that of a convex solid */
} Component;

typedef struct {
    Component *items; /* in order of their first triangles */
    int64_t count, capacity;
} Components;

/* Of the parts that are taken, or of the whole file if `takes_part` is NULL. The result is empty on failure.
 */
MUST_CHECK Status components_find(const Mesh *mesh, const bool *takes_part, const Placement *placement,
                                  Components *result, Error *error);
void components_free(Components *components);

#endif
