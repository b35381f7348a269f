/* The connected components of a mesh: its triangles, grouped by the positions that they share. */
#ifndef SQUALL_GEOMETRY_MESH_CONNECTIVITY_H
#define SQUALL_GEOMETRY_MESH_CONNECTIVITY_H

#include "geometry/mesh/components.h"
#include "geometry/mesh/mesh.h"

/* Appends them, in order of their first triangles. */
MUST_CHECK Status connectivity_find(const Mesh *mesh, const Placement *placement, Components *components,
                                    Error *error);

#endif
