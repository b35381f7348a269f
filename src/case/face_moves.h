/* Which faces move outwards where the tunnel is not a whole number of the coarsest cells long. The count of
 * cells is the same whichever do, so it is known before any mesh is read. */
#ifndef SQUALL_CASE_FACE_MOVES_H
#define SQUALL_CASE_FACE_MOVES_H

#include "case/case.h"

/* Lengthens the tunnel to its cells along an axis: as the stored case did, if there is one and it matches,
 * and otherwise as suits an empty tunnel. */
void face_moves_assume(Case *spec, int axis, const Case *stored);

/* Revises the choice so that no face moves away from a body, and notes what has moved. `bodies` are the
 * bounds of each as placed, which may reach beyond the tunnel. A resumed case keeps its faces. */
MUST_CHECK Status face_moves_settle(Case *spec, const Bounds *bodies, Notes *notes, Error *error);

#endif
