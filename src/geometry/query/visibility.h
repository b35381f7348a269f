/* Lines of sight, between points in a level's cells from the grid's origin: cell i's centre is at i + 1/2. */
#ifndef SQUALL_GEOMETRY_QUERY_VISIBILITY_H
#define SQUALL_GEOMETRY_QUERY_VISIBILITY_H

#include "geometry/scene/scene.h"

/* Whether no body is in the way of a short line, in finest cells, that starts just off `body`. That one
 * cannot be if it is a shape, since shapes are convex. */
bool visibility_is_clear(const Scene *scene, int body, Vec3 from, Vec3 to);

/* Whether the segment between two points in the fluid is clear of all bodies and their periodic images. Its
 * ends may lie beyond periodic faces. As with links between fluid cells, sheets block it and the fillers of
 * holes do not. */
bool visibility_between(const Scene *scene, int level, Vec3 from, Vec3 to);

#endif
