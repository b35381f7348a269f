/* The weights that carry the flow between levels where a wall or a face of the tunnel is in the way. They are
 * geometry, so the solver and the oracle share them. */
#ifndef SQUALL_INTERFACE_STENCIL_H
#define SQUALL_INTERFACE_STENCIL_H

#include "geometry/voxel/voxel_set.h"

/* The target's density and velocity are the sums of weight times the source's, and their gradients, for one
 * of the target's cells, those of slope times the source's. Weights add up to 1, and slopes to 0. */
typedef struct {
    int64_t cell[3];  /* of the source's level, not wrapped round periodic faces, and within all others */
    unsigned mirrors; /* a bit for each axis along which its velocity changes sign */
    double weight, slope[3];
} TransferTerm;

/* The first term is the nearest. A target that sees no fluid on the other level has none, and is at rest. */
enum { TRANSFER_MOST_TERMS = 27 };
typedef struct {
    int count;
    TransferTerm terms[TRANSFER_MOST_TERMS];
} TransferStencil;

/* Whether the parent's 27 neighbours are all there and in sight, so that its children need no stencils. */
bool stencil_prolongation_is_plain(const VoxelSet *coarse, const int64_t parent[3]);

/* Whether its children are all fluid and away from bodies, so that their mean will do. */
bool stencil_restriction_is_plain(const VoxelSet *fine, const int64_t parent[3]);

/* These two take a fluid target. They read the source's voxels within one cell of the child's parent, and of
 * the parent's children; and within two of a parent that touches a wall, an inlet or an outlet. */
void stencil_of_prolongation(const Scene *scene, const VoxelSet *coarse, const int64_t child[3],
                             TransferStencil *stencil);
void stencil_of_restriction(const Scene *scene, const VoxelSet *fine, const int64_t parent[3],
                            TransferStencil *stencil);

#endif
