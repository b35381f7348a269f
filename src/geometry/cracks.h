/* Points that face each other across a crack. */
#ifndef SQUALL_GEOMETRY_CRACKS_H
#define SQUALL_GEOMETRY_CRACKS_H

#include "geometry/point.h"

/* Unites, in the forest `joined`, each of the candidates with the nearest earlier one that is within
 * `width` along every axis and was left alone itself. So sets do not creep along a row of close points. */
MUST_CHECK Status cracks_join(const Point *points, const int32_t *candidates, int64_t count, int64_t width,
                              int32_t *joined, Error *error);

#endif
