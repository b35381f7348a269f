/* The scene as one box of the grid sees it: solid cells and cut links. Everything is decided from global
 * coordinates, so a cell gets the same answer in whatever box it is asked about. */
#ifndef SQUALL_GEOMETRY_VOXEL_VOXELS_H
#define SQUALL_GEOMETRY_VOXEL_VOXELS_H

#include "base/box.h"
#include "geometry/intersect/cut_cell.h"
#include "geometry/scene/scene.h"

/* Three rules keep whatever lies in solids and behind walls out of the fluid:
 *  - A link from a fluid cell to a solid one, or through a wall face, is always cut.
 *  - A link between two fluid cells is cut from both ends or from neither.
 *  - Beyond a face the geometry matches the ghost cells: mirrored at slip and symmetry faces, wrapped at
 *    periodic ones, repeated at inlets and outlets.
 * On a 2D grid a link's three z variants are all present, and alike. */
typedef struct {
    Box box;
    uint8_t *solid;     /* 0 or 1 for each cell of the box, in box_offset() order */
    CutCell *cut_cells; /* in the same order */
    int64_t cut_count;
} Voxels;

/* The box lies within the level's grid, and may be empty. It uses the calling thread alone. On failure
 * nothing is left to free. */
MUST_CHECK Status voxels_create(const Scene *scene, int level, Box box, Voxels *voxels, Error *error);
void voxels_free(Voxels *voxels);

/* The record of a cell of the box, or NULL if none of its links is cut. */
const CutCell *voxels_find_cut(const Voxels *voxels, const int64_t cell[3]);

#endif
