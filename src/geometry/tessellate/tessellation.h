/* A shape's surface as triangles. */
#ifndef SQUALL_GEOMETRY_TESSELLATE_TESSELLATION_H
#define SQUALL_GEOMETRY_TESSELLATE_TESSELLATION_H

#include "geometry/intersect/shape.h"
#include "geometry/scene/body_polygons.h"

enum { FEWEST_ROUND_DIVISIONS = 8 }; /* of a quarter turn; a sphere then lacks under 1% of its area */

/* Gives the triangles' parts within the bounds, facing outwards, with sides of up to `spacing`. A box without
 * thickness gets a little, so that its two faces do not coincide. */
MUST_CHECK Status tessellation_visit(Shape shape, Bounds within, double spacing, PolygonVisitor *visit,
                                     void *context, Error *error);

#endif
