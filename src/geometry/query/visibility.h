/* Lines of sight, between points that are in finest cells from the grid's origin. */
#ifndef SQUALL_GEOMETRY_QUERY_VISIBILITY_H
#define SQUALL_GEOMETRY_QUERY_VISIBILITY_H

#include "geometry/scene/scene.h"

/* Whether no body is in the way of a short line that starts just off `body`. That one cannot be if it is a
 * shape, since shapes are convex. */
bool visibility_is_clear(const Scene *scene, int body, Vec3 from, Vec3 to);

#endif
