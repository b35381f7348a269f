/* From metres to cells, and back. */
#ifndef SQUALL_GRID_SNAP_H
#define SQUALL_GRID_SNAP_H

#include <stdio.h>
#include <stdlib.h>

#include "base/box.h"
#include "grid/grid.h"

/* In cells from the low face, and no further than either face. */
static inline double snap_position(const Grid *grid, int axis, double metres)
{
    return fmin(fmax((metres - grid->origin.v[axis]) / grid->cell, 0), (double)grid->cells[axis]);
}

/* The cells round the part of a box that is in the tunnel. A box of zero thickness on a grid line gets
 * none. */
static inline Box snap_outwards(const Grid *grid, int dimensions, Bounds bounds)
{
    Box cells = box_of_size(grid->cells);
    for (int axis = 0; axis < dimensions; axis++) {
        cells.lo[axis] = (int64_t)floor(snap_position(grid, axis, bounds.min.v[axis]) + GRID_TOLERANCE);
        cells.hi[axis] = (int64_t)ceil(snap_position(grid, axis, bounds.max.v[axis]) - GRID_TOLERANCE);
    }
    return cells;
}

/* Where a grid line lies, in as few digits as put it well within the tolerance. */
static inline double snap_line(const Grid *grid, int axis, int64_t index)
{
    const double place = grid->origin.v[axis] + (double)index * grid->cell;
    char text[64];
    snprintf(text, sizeof text, "%.*f", (int)fmax(ceil(-log10(GRID_TOLERANCE * grid->cell)) + 2, 0), place);
    return strtod(text, NULL) + 0; /* which drops the sign of a zero */
}

/* In two dimensions their z is 0. */
static inline Bounds snap_bounds_of(const Grid *grid, int dimensions, Box cells)
{
    Bounds bounds = {{{0}}, {{0}}};
    for (int axis = 0; axis < dimensions; axis++) {
        bounds.min.v[axis] = snap_line(grid, axis, cells.lo[axis]);
        bounds.max.v[axis] = snap_line(grid, axis, cells.hi[axis]);
    }
    return bounds;
}

#endif
