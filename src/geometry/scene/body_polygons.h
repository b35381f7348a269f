/* A body within a box, as planar polygons. They serve for measuring; links are cut by the true shapes. */
#ifndef SQUALL_GEOMETRY_SCENE_BODY_POLYGONS_H
#define SQUALL_GEOMETRY_SCENE_BODY_POLYGONS_H

#include "geometry/mesh/clip.h"
#include "geometry/scene/placed_body.h"

typedef Status PolygonVisitor(void *context, const Polygon *polygon, Error *error);

/* Gives the surface, except for a sphere: that gives just its widest sections seen along x and along z. */
MUST_CHECK Status body_polygons_visit(const PlacedBody *placed_body, int dimensions,
                                      const Placement *placement, Bounds within, PolygonVisitor *visit,
                                      void *context, Error *error);

/* Empty if none of it is within. */
MUST_CHECK Status body_polygons_bounds(const PlacedBody *placed_body, int dimensions,
                                       const Placement *placement, Bounds within, Bounds *bounds,
                                       Error *error);

/* The tunnel; in two dimensions, only its plane z = 0. */
Bounds body_polygons_region(const Case *spec);

#endif
