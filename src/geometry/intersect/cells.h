/* Measures and bisection, for recursive searches through boxes of cells. */
#ifndef SQUALL_GEOMETRY_INTERSECT_CELLS_H
#define SQUALL_GEOMETRY_INTERSECT_CELLS_H

#include "base/box.h"
#include "grid/bounds.h"

static inline Bounds cells_bounds(Box box)
{
    return (Bounds){vec3((double)box.lo[0], (double)box.lo[1], (double)box.lo[2]),
                    vec3((double)box.hi[0], (double)box.hi[1], (double)box.hi[2])};
}

static inline int cells_longest_axis(Box cells)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box_length(cells, axis) > box_length(cells, longest))
            longest = axis;
    return longest;
}

/* Of the box that the cells' centres span. */
static inline Vec3 cells_middle(Box cells)
{
    return vec3((double)(cells.lo[0] + cells.hi[0]) / 2, (double)(cells.lo[1] + cells.hi[1]) / 2,
                (double)(cells.lo[2] + cells.hi[2]) / 2);
}

static inline Vec3 cells_half_size(Box cells)
{
    return vec3((double)(box_length(cells, 0) - 1) / 2, (double)(box_length(cells, 1) - 1) / 2,
                (double)(box_length(cells, 2) - 1) / 2);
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
