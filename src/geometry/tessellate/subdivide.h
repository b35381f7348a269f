/* Cuts the output mesh within the tunnel into fragments, small enough for one point to stand for each. */
#ifndef SQUALL_GEOMETRY_TESSELLATE_SUBDIVIDE_H
#define SQUALL_GEOMETRY_TESSELLATE_SUBDIVIDE_H

#include "geometry/tessellate/output_mesh.h"

/* All but the polygon is in finest cells, from the grid's origin. */
typedef struct {
    Vec3 centre, normal;
    double area;
    int body;
} SurfacePoint;

typedef struct {
    int64_t triangle;
    Polygon polygon;
    SurfacePoint point;
} Fragment;

typedef Status FragmentVisitor(void *context, const Fragment *fragment, Error *error);

/* In the order of the triangles. Along any axis, no fragment is longer than `size` metres on the finest
 * level, and twice that on the next. */
MUST_CHECK Status fragments_visit(const OutputMesh *output_mesh, const Nest *nest, double size,
                                  FragmentVisitor *visit, void *context, Error *error);

#endif
