/* The scene as one box of the grid sees it: solid cells and cut links. Everything is decided from global
 * coordinates, so a cell gets the same answer in whatever box it is asked about. */
#ifndef SQUALL_GEOMETRY_VOXELS_H
#define SQUALL_GEOMETRY_VOXELS_H

#include "base/box.h"
#include "geometry/scene.h"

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

/* Three rules keep whatever lies in solids and behind walls out of the fluid:
 *  - A link from a fluid cell to a solid one, or through a wall face, is always cut.
 *  - A link between two fluid cells is cut from both ends or from neither.
 *  - Beyond a face the geometry matches the ghost cells: mirrored at slip and symmetry faces, wrapped at
 *    periodic ones, repeated at inlets and outlets.
 * On a flat grid a link's three z variants are all present, and alike. */
typedef struct {
    Box box;
    uint8_t *solid;     /* 0 or 1 for each cell of the box, in box_offset() order */
    CutCell *cut_cells; /* in the same order */
    int64_t cut_count;
} Voxels;

/* The box lies within the level's grid, and may be empty. Bodies are on level 0 alone, so other levels see
 * only the tunnel's walls. On failure nothing is left to free. */
MUST_CHECK Status voxels_create(const Scene *scene, int level, Box box, Voxels *voxels, Error *error);
void voxels_free(Voxels *voxels);

/* Makes those of these cells that are in the box solid, without cutting the links that lead to them. */
void voxels_fill(Voxels *voxels, Box cells);

/* How many cut cells come before a cell of the box. */
int64_t voxels_cuts_before(const Voxels *voxels, const int64_t cell[3]);

/* The record of a cell of the box, or NULL if none of its links is cut. */
const CutCell *voxels_find_cut(const Voxels *voxels, const int64_t cell[3]);

#endif
