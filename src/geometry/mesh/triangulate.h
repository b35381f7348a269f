/* Triangulates faces by ear clipping (Meisters, "Polygons have ears", 1975). */
#ifndef SQUALL_GEOMETRY_MESH_TRIANGULATE_H
#define SQUALL_GEOMETRY_MESH_TRIANGULATE_H

#include "geometry/mesh/mesh.h"

enum { FACE_MAX_CORNERS = 4096 };

/* Adds `count` - 2 triangles, and uses up `corners`. The face need not be convex. */
MUST_CHECK Status triangulate_add_face(Mesh *mesh, int32_t *corners, int count, Error *error);

#endif
