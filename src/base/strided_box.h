/* Cells at regular steps along each axis. */
#ifndef SQUALL_BASE_STRIDED_BOX_H
#define SQUALL_BASE_STRIDED_BOX_H

#include "base/box.h"

/* Along an axis, tooth i is cell origin + i * step. */
typedef struct {
    int64_t origin[3], step[3];
    Box indices;
} StridedBox;

/* Each tooth has its cell's own index. */
static inline StridedBox strided_box_of_box(Box cells)
{
    return (StridedBox){{0, 0, 0}, {1, 1, 1}, cells};
}

static inline int64_t strided_box_cell(const StridedBox *strided_box, int axis, int64_t index)
{
    return strided_box->origin[axis] + index * strided_box->step[axis];
}

/* The first tooth at or beyond a cell, were the comb endless. */
static inline int64_t strided_box_index_from(const StridedBox *strided_box, int axis, int64_t cell)
{
    const int64_t distance = cell - strided_box->origin[axis];
    return distance / strided_box->step[axis] + (distance % strided_box->step[axis] > 0);
}

/* With only the teeth that lie in a box of cells. */
static inline StridedBox strided_box_within(StridedBox strided_box, Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        strided_box.indices.lo[axis] = size_max(strided_box.indices.lo[axis],
                                                strided_box_index_from(&strided_box, axis, cells.lo[axis]));
        strided_box.indices.hi[axis] = size_min(strided_box.indices.hi[axis],
                                                strided_box_index_from(&strided_box, axis, cells.hi[axis]));
    }
    return strided_box;
}

#endif
