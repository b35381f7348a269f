/* Where in the tunnel the bodies are. */
#ifndef SQUALL_GEOMETRY_SCENE_EXTENT_H
#define SQUALL_GEOMETRY_SCENE_EXTENT_H

#include "geometry/scene/scene_private.h"

/* For each body, a box in metres round all of it that is in the tunnel. Bodies of one assembly share an
 * inside, and so a box. The scene must have its assemblies. */
void extents_find(const Scene *scene, Bounds *bounds);

#endif
