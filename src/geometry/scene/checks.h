/* Checks for bodies that cannot be what the user meant. Messages lack the body's name; notes have it. */
#ifndef SQUALL_GEOMETRY_SCENE_CHECKS_H
#define SQUALL_GEOMETRY_SCENE_CHECKS_H

#include "geometry/scene/scene_private.h"

/* What the bounds alone show: a wrong unit, a body beside the tunnel, one too large for point units. */
MUST_CHECK Status check_bounds(const Case *spec, const PlacedBody *placed_body, Error *error);

/* What the grid makes of the body: it may fill every cell, or meet none. */
MUST_CHECK Status check_on_grid(const Scene *scene, const PlacedBody *placed_body, Notes *notes,
                                Error *error);

#endif
