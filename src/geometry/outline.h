/* A body within a box, as flat polygons. They serve for measuring; links are cut by the true shapes. */
#ifndef SQUALL_GEOMETRY_OUTLINE_H
#define SQUALL_GEOMETRY_OUTLINE_H

#include "geometry/clip.h"
#include "geometry/model.h"

typedef Status PolygonVisitor(void *context, const Polygon *polygon, Error *error);

/* Gives the surface, except for a sphere: that gives just its widest sections seen along x and along z. */
MUST_CHECK Status outline_visit(const Model *model, int dimensions, const Placement *placement, Bounds within,
                                PolygonVisitor *visit, void *context, Error *error);

/* Empty if none of it is within. */
MUST_CHECK Status outline_bounds(const Model *model, int dimensions, const Placement *placement,
                                 Bounds within, Bounds *bounds, Error *error);

/* The tunnel; in two dimensions, only its plane z = 0. */
Bounds outline_region(const Case *spec);

#endif
