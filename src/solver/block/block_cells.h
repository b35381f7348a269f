/* Which cells of a level one rank has, and what is in them. Nothing here is collective. */
#ifndef SQUALL_SOLVER_BLOCK_BLOCK_CELLS_H
#define SQUALL_SOLVER_BLOCK_BLOCK_CELLS_H

#include "base/parallel.h"
#include "geometry/voxel/voxel_set.h"
#include "partition/partition.h"

/* Solids are included. Starts as {0}. */
typedef struct {
    const Grid *grid;
    bool is_2d;
    Region own, own_in_view; /* the second has hidden cells too */
    Region held;        /* with the halo, which reaches past periodic faces, and may have inactive cells */
    Region with_ghosts; /* and with the ghosts of all those, beyond other faces */
    VoxelSet voxels;    /* of the active cells that those stand for */
} BlockCells;

/* With `wraps_x`, there is no halo along x. Free them whatever the outcome. */
MUST_CHECK Status block_cells_create(BlockCells *cells, const Partition *partition, int level, int rank,
                                     const Scene *scene, bool wraps_x, Error *error);
void block_cells_free(BlockCells *cells);

/* A region, and the ghosts beyond it: at faces that are neither periodic nor walls. */
MUST_CHECK Status block_cells_add_ghosts(const BlockCells *cells, const Region *region, Region *result,
                                         Error *error);

/* The held cells that stand for those of a region of the tunnel. */
MUST_CHECK Status block_cells_held_of(const BlockCells *cells, const Region *region, Region *result,
                                      Error *error);

/* Whether the cell is active fluid, or a periodic image or a ghost of that. */
bool block_cells_are_fluid(const BlockCells *cells, const int64_t cell[3]);

/* Calls `visit` for each piece of the voxels, from several threads. */
MUST_CHECK static inline Status block_cells_visit(const BlockCells *cells, ParallelTask *visit, void *context,
                                                  Error *error)
{
    return parallel_for(cells->voxels.count, true, visit, context, error);
}

#endif
