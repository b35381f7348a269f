/* The correction that would make the smooth values on each region of a body carry the force that the region
 * took. docs/reference/surface.md tells why they differ. Lengths are in finest cells, and forces are over the
 * wind's dynamic pressure. */
#ifndef SQUALL_OUTPUT_SURFACE_FORCE_CORRECTION_H
#define SQUALL_OUTPUT_SURFACE_FORCE_CORRECTION_H

#include "output/surface/wall_means.h"

/* A body's regions overlap, and are the tents of a lattice of nodes. */
typedef struct {
    Bounds bounds;
    double spacing;
    Box nodes;
    int64_t first; /* the nodes of earlier bodies */
    Vec3 force;    /* on rank 0: the whole body's mean, by momentum exchange */
} CorrectionGrid;

/* Integrals over a region, and what is made of them. */
typedef struct {
    Vec3 lack, friction;  /* forces: what is missing, and what the friction has */
    Vec3 leverage[3];     /* of the normal's outer product with itself */
    double area, squares; /* of 1, and of Cp squared */
    Vec3 strength;
    double gain;
} CorrectionNode;

/* Starts as {0}. */
typedef struct {
    CorrectionGrid *grids;
    int64_t node_count;
    CorrectionNode *nodes; /* on rank 0 */
} Correction;

/* Collective. Takes in the patches' forces. Free it whatever the outcome. */
MUST_CHECK Status correction_create(Correction *correction, const Comm *comm, const Case *spec,
                                    const OutputMesh *output_mesh, const WallRecord *record,
                                    double dynamic_pressure, Error *error);
void correction_free(Correction *correction);

/* On rank 0, in turn: add every wet spot, settle, and ask for each one's change. */
void correction_add(Correction *correction, const SurfacePoint *spot, Traction traction);
void correction_settle(Correction *correction, bool adjusts_friction);
Traction correction_change(const Correction *correction, const SurfacePoint *spot, Traction traction);

#endif
