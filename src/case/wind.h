/* Inflow profiles. case.h declares the functions that evaluate them. */
#ifndef SQUALL_CASE_WIND_H
#define SQUALL_CASE_WIND_H

#include "grid/grid.h"

/* Whether a parabolic profile is curved along y (1) or z (2): between two walls, or a wall and a mirror. */
bool wind_is_curved(const Grid *grid, int axis);

#endif
