/* The point-in-fluid test. Points are in a level's cells, as in nearest.h. */
#ifndef SQUALL_GEOMETRY_QUERY_INSIDE_H
#define SQUALL_GEOMETRY_QUERY_INSIDE_H

#include "geometry/scene/scene.h"

/* Whether a point is in the tunnel, and in no solid. It need not be a cell's centre. */
bool inside_fluid(const Scene *scene, int level, Vec3 point);

#endif
