/* Spheres, cylinders and boxes, as one kind of convex solid. */
#ifndef SQUALL_GEOMETRY_INTERSECT_SHAPE_H
#define SQUALL_GEOMETRY_INTERSECT_SHAPE_H

#include "geometry/intersect/half_links.h"
#include "geometry/intersect/point_grid.h"
#include "geometry/mesh/placement.h"
#include "grid/bounds.h"

/* The points within `radius` of the centre as measured across the first `round_axes` axes, and within
 * `half` of it along each of the others. */
typedef struct {
    Vec3 centre;
    Vec3 axes[3];   /* orthonormal */
    int round_axes; /* 3 for a sphere, 2 for a cylinder, 0 for a box */
    double radius;
    double half[3]; /* may be infinite */
} Shape;

/* In two dimensions every shape is endless along z. */
Shape shape_of_body(const Body *body, int dimensions, const Placement *placement);

/* From metres to cells counted from the grid's origin, which the tracing needs. */
Shape shape_in_grid(Shape shape, const Grid *grid);

/* From the finest cells to a level's. */
Shape shape_on_level(Shape shape, const PointGrid *grid);

Bounds shape_bounds(const Shape *shape);

/* Shortens the shape's straight axes to the box's extent along them. That ends an endless one, and shows
 * the section of one that runs right through. Returns false if nothing is left. */
bool shape_trim(Shape *shape, Bounds within);

/* A quick test, which is true only if all of the shape is out of reach. */
static inline bool shape_is_beyond(const Shape *shape, Vec3 point, double reach)
{
    double most = reach + shape->radius;
    Vec3 way = vec3_subtract(point, shape->centre);
    for (int k = 0; k < 3; k++) {
        if (isinf(shape->half[k]))
            way = vec3_subtract(way, vec3_scale(shape->axes[k], vec3_dot(way, shape->axes[k])));
        else
            most += shape->half[k];
    }
    return vec3_dot(way, way) > most * most;
}

/* Negative inside. It changes no faster than the distance to the surface does. */
double shape_clearance(const Shape *shape, Vec3 point);

/* From the nearest point of its surface to this one, inside or out. */
Vec3 shape_offset(const Shape *shape, Vec3 point);

/* Whether any of the segment between two points is inside. */
bool shape_blocks(const Shape *shape, Vec3 from, Vec3 to);

/* Of the links whose bits are set. Returns true if the visitor stopped it. */
bool shape_trace(const Shape *shape, uint32_t links, Box cells, HalfLinkVisitor *visit, void *context);

#endif
