/* Boxes of cells. */
#ifndef SQUALL_BASE_BOX_H
#define SQUALL_BASE_BOX_H

#include <stdbool.h>
#include <stdint.h>

#include "base/sizes.h"

/* The cells with lo <= index < hi along each axis. */
typedef struct {
    int64_t lo[3], hi[3];
} Box;

static inline Box box_of_size(const int64_t size[3])
{
    return (Box){{0, 0, 0}, {size[0], size[1], size[2]}};
}

/* A cell, and those up to `reach` cells from it. */
static inline Box box_round(const int64_t cell[3], int64_t reach)
{
    return (Box){{cell[0] - reach, cell[1] - reach, cell[2] - reach},
                 {cell[0] + reach + 1, cell[1] + reach + 1, cell[2] + reach + 1}};
}

static inline int64_t box_length(Box box, int axis)
{
    return size_max(box.hi[axis] - box.lo[axis], 0);
}

static inline int64_t box_cells(Box box)
{
    return size_product(size_product(box_length(box, 0), box_length(box, 1)), box_length(box, 2));
}

static inline bool box_contains(Box box, const int64_t cell[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < box.lo[axis] || cell[axis] >= box.hi[axis])
            return false;
    return true;
}

static inline Box box_intersection(Box a, Box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.lo[axis] = size_max(a.lo[axis], b.lo[axis]);
        a.hi[axis] = size_min(a.hi[axis], b.hi[axis]);
    }
    return a;
}

/* The smallest box that holds both. Here and in box_encloses(), boxes may have zero thickness. */
static inline Box box_hull(Box a, Box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.lo[axis] = size_min(a.lo[axis], b.lo[axis]);
        a.hi[axis] = size_max(a.hi[axis], b.hi[axis]);
    }
    return a;
}

static inline bool box_encloses(Box outer, Box inner)
{
    for (int axis = 0; axis < 3; axis++)
        if (inner.lo[axis] < outer.lo[axis] || inner.hi[axis] > outer.hi[axis])
            return false;
    return true;
}

/* Translated by `shift` times `sign`. */
static inline Box box_moved(Box box, const int64_t shift[3], int sign)
{
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] += sign * shift[axis];
        box.hi[axis] += sign * shift[axis];
    }
    return box;
}

/* The same region in cells of half the size. */
static inline Box box_doubled(Box box)
{
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] *= 2;
        box.hi[axis] *= 2;
    }
    return box;
}

/* The cells of twice the size that the box overlaps. No index may be negative. */
static inline Box box_halved(Box box)
{
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] /= 2;
        box.hi[axis] = size_divide_up(box.hi[axis], 2);
    }
    return box;
}

enum { BOX_SIDES = 6 };

/* What is left of a box without a core that lies within it; any side may be empty. They are peeled along z
 * first and x last, so that most keep whole rows. */
static inline void box_peel(Box box, Box core, Box sides[BOX_SIDES])
{
    for (int axis = 2; axis >= 0; axis--, sides += 2) {
        sides[0] = sides[1] = box;
        box.lo[axis] = sides[0].hi[axis] = core.lo[axis];
        box.hi[axis] = sides[1].lo[axis] = size_max(core.hi[axis], core.lo[axis]);
    }
}

/* A cell's linear index in the box: x fastest, then y, then z. */
static inline int64_t box_offset(Box box, const int64_t cell[3])
{
    return cell[0] - box.lo[0] +
           box_length(box, 0) * (cell[1] - box.lo[1] + box_length(box, 1) * (cell[2] - box.lo[2]));
}

/* Rows run along x, and count in that same order. An empty box has none. */
static inline int64_t box_rows(Box box)
{
    return box_length(box, 0) > 0 ? box_length(box, 1) * box_length(box, 2) : 0;
}

static inline int64_t box_row_of(Box box, const int64_t cell[3])
{
    return cell[1] - box.lo[1] + box_length(box, 1) * (cell[2] - box.lo[2]);
}

static inline void box_cell_at(Box box, int64_t offset, int64_t cell[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = size_max(box_length(box, axis), 1);
        cell[axis] = box.lo[axis] + offset % length;
        offset /= length;
    }
}

/* The largest piece of the box that starts at `offset`, is contiguous in the box's order, and has at most
 * `most` cells. It is empty from the end of the box on. */
static inline Box box_piece(Box box, int64_t offset, int64_t most)
{
    Box piece = {{0}, {0}};
    if (offset >= box_cells(box))
        return piece;
    box_cell_at(box, offset, piece.lo);
    for (int axis = 0; axis < 3; axis++) {
        piece.hi[axis] = size_min(box.hi[axis], piece.lo[axis] + most);
        const bool is_whole = box_length(piece, axis) == box_length(box, axis);
        most = is_whole ? most / size_max(box_length(box, axis), 1) : 1;
    }
    return piece;
}

#endif
