/* Checks on bodies that the tunnel's faces cut or mirror. */
#ifndef SQUALL_GEOMETRY_SCENE_FACE_CHECKS_H
#define SQUALL_GEOMETRY_SCENE_FACE_CHECKS_H

#include "geometry/scene/placed_body.h"

/* In cells: a body that reaches no further than this past a face only touches it. */
#define FACE_TOUCHING 1e-3

/* Says how much of the body is cut off, and refuses a half model that is turned out of its plane. */
MUST_CHECK Status check_faces(const Case *spec, const PlacedBody *placed_body, Notes *notes, Error *error);

/* Whether the body reaches that face, and it is a plane of symmetry. */
bool face_halves_body(const Case *spec, const PlacedBody *placed_body, int axis, int side);

#endif
