/* Corrects the smoothed Cp and Cf so that they integrate to the measured force on each region of a body.
 * docs/reference/surface.md explains why they differ. Lengths are in finest cells, and forces are divided by
 * the wind's dynamic pressure. */
#ifndef SQUALL_OUTPUT_SURFACE_FORCE_CORRECTION_H
#define SQUALL_OUTPUT_SURFACE_FORCE_CORRECTION_H

#include "comm/comm.h"
#include "output/surface/wall_means.h"

/* A body's regions overlap: each is the trilinear hat function of one node of this grid. */
typedef struct {
    Bounds bounds;
    int level; /* the coarsest that the body lies on */
    double spacing;
    Box nodes;
    int64_t first; /* the nodes of earlier bodies */
    Vec3 force;    /* on rank 0: the whole body's mean, by momentum exchange */
} CorrectionGrid;

/* Integrals over a region, and the correction solved from them. */
typedef struct {
    Vec3 deficit, friction; /* forces: what is missing, and what the friction has */
    Vec3 normal_tensor[3];  /* of the normal's outer product with itself */
    double area, squares;   /* of 1, and of Cp squared */
    Vec3 strength;
    double gain;
} CorrectionNode;

/* Starts as {0}. */
typedef struct {
    CorrectionGrid *grids;
    int64_t node_count;
    CorrectionNode *nodes; /* on rank 0 */
} Correction;

/* Collective. Sums the link groups' forces onto the nodes. Free it whatever the outcome. */
MUST_CHECK Status correction_create(Correction *correction, const Comm *comm, const Case *spec,
                                    const OutputMesh *output_mesh, const WallRecord *record,
                                    double dynamic_pressure, Error *error);
void correction_free(Correction *correction);

/* On rank 0, in turn: add every wetted point, solve, and get each point's change. */
void correction_add(Correction *correction, const SurfacePoint *point, Traction traction);
void correction_solve(Correction *correction, bool adjusts_friction);
Traction correction_change(const Correction *correction, const SurfacePoint *point, Traction traction);

#endif
