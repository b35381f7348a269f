/* Closes the control volumes within one dual cube, whose corners are eight cell centres. Everything follows
 * from the cut links alone, so it needs no watertight mesh, and all eight cells get the same answer.
 * Corner numbers have 4, 2 and 1 for the upper side along x, y and z. */
#ifndef SQUALL_WALL_MODEL_DUAL_CUBE_H
#define SQUALL_WALL_MODEL_DUAL_CUBE_H

#include <stdbool.h>

#include "base/vector.h"
#include "geometry/intersect/cut_cell.h"

enum { CUBE_CORNERS = 8 };

/* Arrays are by the corner that a link leads to, and are read only where it is cut. */
typedef struct {
    bool is_fluid;
    uint8_t cut;
    double fraction[CUBE_CORNERS];
    Vec3 normal[CUBE_CORNERS]; /* times the share of the link's area that is wall */
} CubeCorner;

/* For one corner, by the corner that each of its links leads to. */
typedef struct {
    bool is_whole;               /* all corners are fluid, and open links join them */
    Vec3 aperture[CUBE_CORNERS]; /* the open area, less that of an open link; the exact opposite at its other
                                    end */
    Vec3 wall[CUBE_CORNERS];     /* the area of wall that a cut link stands for, into the fluid */
} CubeClosure;

static inline int cube_step(int from, int to, int axis)
{
    return (to >> (2 - axis) & 1) - (from >> (2 - axis) & 1);
}

static inline int cube_link(int from, int to)
{
    return LINK_COUNT / 2 + 9 * cube_step(from, to, 0) + 3 * cube_step(from, to, 1) + cube_step(from, to, 2);
}

/* Of a fluid corner. Where the wall is a plane, each area of wall lies along its normal. */
CubeClosure dual_cube_close(const CubeCorner corners[CUBE_CORNERS], int corner);

#endif
