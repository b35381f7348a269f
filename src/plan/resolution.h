/* Checks that the cells are fine enough for the bodies, and for their boundary layers. */
#ifndef SQUALL_PLAN_RESOLUTION_H
#define SQUALL_PLAN_RESOLUTION_H

#include "plan/machine.h"

/* Below these, an answer is rough: cells across any object, along a slender one with modelled walls, and in a
 * laminar boundary layer. */
enum { RESOLUTION_CELLS_ACROSS = 20, RESOLUTION_CELLS_ALONG = 250, RESOLUTION_CELLS_IN_LAYER = 3 };

/* Adds a NOTE_DOUBT for each shortfall, or only a warning if the objects concerned are too small to
 * matter. */
void resolution_check(const Problem *problem, Notes *notes);

#endif
