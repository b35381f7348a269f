/* The links of the D3Q27 lattice, and a cell whose links walls cut. */
#ifndef SQUALL_GEOMETRY_INTERSECT_CUT_CELL_H
#define SQUALL_GEOMETRY_INTERSECT_CUT_CELL_H

#include <stdint.h>

/* Link d leads to the neighbour at (d / 9 - 1, d / 3 % 3 - 1, d % 3 - 1); link 26 - d is its opposite. */
enum { LINK_COUNT = 27 };

static inline int link_step(int link, int axis)
{
    return (axis == 0 ? link / 9 : axis == 1 ? link / 3 % 3 : link % 3) - 1;
}

/* The link straight along an axis, towards its low side (0) or its high side (1). */
static inline int link_towards(int axis, int side)
{
    return LINK_COUNT / 2 + (side ? 1 : -1) * (axis == 0 ? 9 : axis == 1 ? 3 : 1);
}

/* The area that a link stands for, in units of 1 / LINK_AREA_UNITS of a cell's face. */
enum { LINK_AREA_UNITS = 36 };
static inline int link_area(int link)
{
    return 64 >> 2 * ((link_step(link, 0) != 0) + (link_step(link, 1) != 0) + (link_step(link, 2) != 0));
}

/* A link's fraction in the fluid is stored in 254ths, so that a half is exact. */
enum { FRACTION_UNITS = 254 };

/* Surface 2 * axis + side is a tunnel face, and SURFACE_FIRST_BODY + i is body i. */
enum { SURFACE_FIRST_BODY = 6 };

/* A fluid cell with at least one cut link. */
typedef struct {
    int64_t cell[3]; /* global */
    uint32_t cut;    /* bit d: link d is cut */
    uint8_t fraction[LINK_COUNT];
    uint16_t surface[LINK_COUNT];
} CutCell;

#endif
