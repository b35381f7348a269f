/* Overlap tests and bisection, for recursive searches through boxes of cells. */
#ifndef SQUALL_GEOMETRY_INTERSECT_CELLS_H
#define SQUALL_GEOMETRY_INTERSECT_CELLS_H

#include "base/box.h"

static inline bool cells_overlap(Box a, Box b)
{
    const Box both = box_intersection(a, b);
    return both.lo[0] < both.hi[0] && both.lo[1] < both.hi[1] && both.lo[2] < both.hi[2];
}

static inline int cells_longest_axis(Box cells)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box_length(cells, axis) > box_length(cells, longest))
            longest = axis;
    return longest;
}

/* The lower (0) or upper (1) half of a box of several cells, cut across its longest side. */
static inline Box cells_half(Box cells, int which)
{
    const int axis = cells_longest_axis(cells);
    const int64_t middle = cells.lo[axis] + box_length(cells, axis) / 2;
    (which == 0 ? cells.hi : cells.lo)[axis] = middle;
    return cells;
}

#endif
