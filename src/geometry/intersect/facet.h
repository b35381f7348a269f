/* Exact tests of one triangle against the grid. */
#ifndef SQUALL_GEOMETRY_INTERSECT_FACET_H
#define SQUALL_GEOMETRY_INTERSECT_FACET_H

#include "geometry/intersect/half_links.h"
#include "geometry/intersect/point_grid.h"

/* The triangle's bounds in point units, padded by one. */
Box facet_span(const Point corner[3]);

/* Returns true if the visitor stopped it. A half-link in the triangle's plane slides along it and is not
 * met. */
bool facet_trace(const Point corner[3], const PointGrid *grid, Box cells, HalfLinkVisitor *visit,
                 void *context);

/* Far quicker: it finds the same covered centres, and of the half-links only whether those along the axes are
 * met. */
void facet_trace_axes(const Point corner[3], const PointGrid *grid, Box cells, HalfLinkVisitor *visit,
                      void *context);

/* For each row of `cells` along x that passes through the triangle, adds 1 on entering or -1 on leaving to
 * the first cell from there on. `steps` is in box_offset() order. */
void facet_cross_rows(const Point corner[3], const PointGrid *grid, Box cells, int32_t *steps);

#endif
