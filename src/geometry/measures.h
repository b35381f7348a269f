/* The figures that a case's defaults take from its bodies. */
#ifndef SQUALL_GEOMETRY_MEASURES_H
#define SQUALL_GEOMETRY_MEASURES_H

#include "geometry/scene_private.h"

/* The scene must have its poses. */
MUST_CHECK Status measures_take(const Scene *scene, BodyMeasures *measures, Notes *notes, Error *error);

#endif
