/* Faces into triangles, by clipping ears (Meisters, "Polygons have ears", 1975). */
#ifndef SQUALL_GEOMETRY_EARS_H
#define SQUALL_GEOMETRY_EARS_H

#include "geometry/mesh.h"

enum { FACE_MAX_CORNERS = 4096 };

/* Adds `count` - 2 triangles, and uses up `corners`. The face need not be convex. */
MUST_CHECK Status ears_add_face(Mesh *mesh, int32_t *corners, int count, Error *error);

#endif
