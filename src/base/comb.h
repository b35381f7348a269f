/* Cells at regular steps along each axis. */
#ifndef SQUALL_BASE_COMB_H
#define SQUALL_BASE_COMB_H

#include "base/box.h"

/* Along an axis, tooth i is cell origin + i * step. */
typedef struct {
    int64_t origin[3], step[3];
    Box teeth;
} Comb;

/* Each tooth has its cell's own index. */
static inline Comb comb_of_box(Box cells)
{
    return (Comb){{0, 0, 0}, {1, 1, 1}, cells};
}

static inline int64_t comb_cell(const Comb *comb, int axis, int64_t tooth)
{
    return comb->origin[axis] + tooth * comb->step[axis];
}

/* The first tooth at or beyond a cell, were the comb endless. */
static inline int64_t comb_tooth_from(const Comb *comb, int axis, int64_t cell)
{
    const int64_t distance = cell - comb->origin[axis];
    return distance / comb->step[axis] + (distance % comb->step[axis] > 0);
}

/* With only the teeth that lie in a box of cells. */
static inline Comb comb_within(Comb comb, Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        comb.teeth.lo[axis] = size_max(comb.teeth.lo[axis], comb_tooth_from(&comb, axis, cells.lo[axis]));
        comb.teeth.hi[axis] = size_min(comb.teeth.hi[axis], comb_tooth_from(&comb, axis, cells.hi[axis]));
    }
    return comb;
}

#endif
