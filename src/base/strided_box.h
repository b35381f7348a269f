/* Cells at regular steps along each axis. */
#ifndef SQUALL_BASE_STRIDED_BOX_H
#define SQUALL_BASE_STRIDED_BOX_H

#include "base/box.h"

/* Along an axis, index i is cell origin + i * step. */
typedef struct {
    int64_t origin[3], step[3];
    Box indices;
} StridedBox;

/* Stride 1, with each index equal to its cell's. */
static inline StridedBox strided_box_of_box(Box cells)
{
    return (StridedBox){{0, 0, 0}, {1, 1, 1}, cells};
}

static inline int64_t strided_box_cell(const StridedBox *box, int axis, int64_t index)
{
    return box->origin[axis] + index * box->step[axis];
}

/* From the first index's cell to the last's. It is empty if they are. */
static inline Box strided_box_span(StridedBox box)
{
    Box span;
    for (int axis = 0; axis < 3; axis++) {
        span.lo[axis] = strided_box_cell(&box, axis, box.indices.lo[axis]);
        span.hi[axis] = strided_box_cell(&box, axis, box.indices.hi[axis] - 1) + 1;
    }
    return span;
}

/* The first index at or beyond a cell, ignoring the limits in `indices`. */
static inline int64_t strided_box_index_from(const StridedBox *box, int axis, int64_t cell)
{
    const int64_t distance = cell - box->origin[axis];
    return distance / box->step[axis] + (distance % box->step[axis] > 0);
}

/* Keeps only the indices whose cells lie in `cells`. */
static inline StridedBox strided_box_within(StridedBox box, Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        box.indices.lo[axis] =
            size_max(box.indices.lo[axis], strided_box_index_from(&box, axis, cells.lo[axis]));
        box.indices.hi[axis] =
            size_min(box.indices.hi[axis], strided_box_index_from(&box, axis, cells.hi[axis]));
    }
    return box;
}

#endif
