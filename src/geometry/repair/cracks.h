/* Points that face each other across a crack. */
#ifndef SQUALL_GEOMETRY_REPAIR_CRACKS_H
#define SQUALL_GEOMETRY_REPAIR_CRACKS_H

#include "geometry/mesh/point.h"
#include "grid/bounds.h"

/* Unites, in the union-find `joined`, each of the candidates with the nearest earlier one that is within
 * `width` along every axis and has not itself joined another. So sets do not creep along a row of close
 * points. Points on opposite sides of `flow` stay apart: they are the ends of a thin extrusion. */
MUST_CHECK Status cracks_join(const Point *points, const int32_t *candidates, int64_t count, int64_t width,
                              Bounds flow, int32_t *joined, Error *error);

#endif
