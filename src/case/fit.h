/* Fits cubic cells to the tunnel. */
#ifndef SQUALL_CASE_FIT_H
#define SQUALL_CASE_FIT_H

#include "case/case.h"

/* For an axis that is not a whole number of the coarsest cells long, and has no free face: the message names
 * cells that would fit. */
MUST_CHECK Status fit_refuse_misfit(const Case *spec, int axis, Error *error);

#endif
