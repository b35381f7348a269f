/* Bricks: the 4 x 4 x 4 cells, or 4 x 4 in two dimensions, in which refined grids are stored and shared out.
 */
#ifndef SQUALL_GRID_BRICK_H
#define SQUALL_GRID_BRICK_H

#include "base/box.h"
#include "kernels/abi.h"

/* Brick (0, 0, 0) starts at the tunnel's low corner. */
typedef struct {
    int32_t at[3];
} Brick;

static inline Brick brick_of_cell(const int64_t cell[3])
{
    return (Brick){{(int32_t)(cell[0] >> BRICK_SHIFT), (int32_t)(cell[1] >> BRICK_SHIFT),
                    (int32_t)(cell[2] >> BRICK_SHIFT)}};
}

static inline Box brick_box(Brick brick, bool is_2d)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = (int64_t)brick.at[axis] * BRICK_SIDE;
        box.hi[axis] = box.lo[axis] + (axis == 2 && is_2d ? 1 : BRICK_SIDE);
    }
    return box;
}

static inline int brick_cells(bool is_2d)
{
    return BRICK_SIDE * BRICK_SIDE * (is_2d ? 1 : BRICK_SIDE);
}

/* The bricks that a box of the tunnel reaches into. */
static inline Box bricks_of_cells(Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] /= BRICK_SIDE;
        cells.hi[axis] = size_divide_up(cells.hi[axis], BRICK_SIDE);
    }
    return cells;
}

/* From the first of 2 x 2 x 2 cells in a brick to another, in storage. */
static inline int64_t brick_member_offset(int member)
{
    return (member & 1) + (int64_t)BRICK_SIDE * ((member >> 1 & 1) + BRICK_SIDE * (member >> 2));
}

/* For region_coarsen() and region_refine(). */
#define BRICK_FACTORS(is_2d) ((const int64_t[]){BRICK_SIDE, BRICK_SIDE, (is_2d) ? 1 : BRICK_SIDE})

/* Orders bricks of the tunnel along Morton's curve, on which every aligned cube of 2^n is one run. */
static inline int brick_compare(Brick a, Brick b)
{
    int deciding = 2;
    uint32_t highest = (uint32_t)(a.at[2] ^ b.at[2]);
    for (int axis = 1; axis >= 0; axis--) {
        const uint32_t differing = (uint32_t)(a.at[axis] ^ b.at[axis]);
        if (highest < differing && highest < (highest ^ differing)) {
            highest = differing;
            deciding = axis;
        }
    }
    return (a.at[deciding] > b.at[deciding]) - (a.at[deciding] < b.at[deciding]);
}

#endif
