/* Exact tests of one triangle against the grid. */
#ifndef SQUALL_GEOMETRY_INTERSECT_FACET_H
#define SQUALL_GEOMETRY_INTERSECT_FACET_H

#include "geometry/intersect/half_links.h"
#include "geometry/mesh/point.h"

/* The triangle's bounds in point units, padded by one; and the cells that such bounds touch. */
Box facet_span(const Point corner[3]);
Box facet_cells_of_span(Box span);

/* Returns true if the visitor stopped it. A half-link in the triangle's plane slides along it and is not
 * met. */
bool facet_trace(const Point corner[3], Box cells, HalfLinkVisitor *visit, void *context);

/* For each row of `cells` along x that passes through the triangle, adds 1 on entering or -1 on leaving to
 * the first cell from there on. `steps` is in box_offset() order. */
void facet_cross_rows(const Point corner[3], Box cells, int32_t *steps);

#endif
