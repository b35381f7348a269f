/* The voxels of a region of one level, in pieces: one for each tile of the grid that the region meets. */
#ifndef SQUALL_GEOMETRY_VOXEL_VOXEL_SET_H
#define SQUALL_GEOMETRY_VOXEL_VOXEL_SET_H

#include "geometry/voxel/voxels.h"

/* A piece's cells outside the region count as solid, though no link to them is cut. Starts as {0}. */
typedef struct {
    int level;
    const Grid *grid;
    Voxels *pieces; /* their boxes are disjoint */
    int64_t count;
    int32_t *slots; /* a hash table of tiles: a piece's index plus one, or 0 */
    int slot_bits;
    uint16_t **row_cuts; /* for each piece with cut cells: how many come before each row, and in all */
    uint8_t *no_solids;  /* shared by the pieces that have none, so never write to a piece */
} VoxelSet;

/* The region lies in the tunnel, and may be empty. Free the set whatever the outcome. */
MUST_CHECK Status voxel_set_create(const Scene *scene, int level, const Region *cells, VoxelSet *set,
                                   Error *error);
void voxel_set_free(VoxelSet *set);

/* The piece whose box holds a cell of the tunnel, or NULL. */
const Voxels *voxel_set_piece(const VoxelSet *set, const int64_t cell[3]);

/* These take any cell, and wrap it round periodic faces. Beyond other faces there is no fluid. */
bool voxel_set_is_fluid(const VoxelSet *set, const int64_t cell[3]);
const CutCell *voxel_set_find_cut(const VoxelSet *set, const int64_t cell[3]);

#endif
