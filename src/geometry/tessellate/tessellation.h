/* A shape's surface as triangles. */
#ifndef SQUALL_GEOMETRY_TESSELLATE_TESSELLATION_H
#define SQUALL_GEOMETRY_TESSELLATE_TESSELLATION_H

#include "geometry/intersect/shape.h"
#include "geometry/scene/body_polygons.h"
#include "geometry/tessellate/surface_levels.h"

enum { FEWEST_ROUND_DIVISIONS = 8 }; /* of a quarter turn; a sphere then lacks under 1% of its area */

/* Gives the triangles' parts within the tunnel, facing outwards, with sides of up to `spacing` on the finest
 * level and twice that on the next. A box without thickness gets a little, so that its two faces do not
 * coincide. */
MUST_CHECK Status tessellation_visit(Shape shape, const Nest *nest, double spacing, PolygonVisitor *visit,
                                     void *context, Error *error);

LevelMix tessellation_level_mix(Shape shape, const Nest *nest);

#endif
