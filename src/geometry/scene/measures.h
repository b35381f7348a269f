/* The figures that a case's defaults take from its bodies. */
#ifndef SQUALL_GEOMETRY_SCENE_MEASURES_H
#define SQUALL_GEOMETRY_SCENE_MEASURES_H

#include "geometry/scene/scene_private.h"

/* The scene must have its poses and the bounds of its bodies. */
MUST_CHECK Status measures_compute(Scene *scene, Error *error);

#endif
