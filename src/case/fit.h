/* Fits cubic cells to the tunnel. */
#ifndef SQUALL_CASE_FIT_H
#define SQUALL_CASE_FIT_H

#include "case/case.h"
#include "case/yaml/document.h"

/* Completes the grid, moving faces outwards if need be; face_moves_settle() later decides which. Messages
 * point into `root`. `stored` is the case of the run being resumed, or NULL. */
MUST_CHECK Status fit_grid(Case *spec, const Node *root, const Case *stored, Error *error);

/* For an axis that is not a whole number of the coarsest cells long, and has no free face: the message names
 * cells that would fit. */
MUST_CHECK Status fit_refuse_misfit(const Case *spec, int axis, Error *error);

#endif
