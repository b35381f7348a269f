/* The steps of repaired_mesh_create(), in order, and what they hand each other. */
#ifndef SQUALL_GEOMETRY_REPAIR_REPAIR_H
#define SQUALL_GEOMETRY_REPAIR_REPAIR_H

#include "geometry/repair/boundary_edges.h"
#include "geometry/repair/repaired_mesh.h"

/* A patch is a set of facets that can be oriented consistently, since they meet in pairs along their edges,
 * or nearly do across a crack. */
typedef struct {
    int64_t count;
    int32_t *joined;   /* a union-find over points: those that face each other across a crack are one set */
    Boundary boundary; /* where each patch ends */
} Patches;

/* Merges equal points, and drops repeated triangles and those with a repeated point. */
MUST_CHECK Status weld_mesh(const Mesh *mesh, const uint16_t *body_of_part, const Placement *placement,
                            RepairedMesh *surface, Error *error);

/* Numbers the patches, and orients each one's facets the way that most of its area faces. The patches start
 * as {0}, and the caller frees their arrays whatever the outcome. */
MUST_CHECK Status patches_find(RepairedMesh *surface, Bounds flow, Patches *patches, Error *error);

/* Turns patches outwards that a cap closes, such as the halves of a mirrored wing. */
MUST_CHECK Status compartments_orient(RepairedMesh *surface, Patches *patches, Error *error);

/* Marks fins and partitions as sheets and removes their boundary edges. Other patches whose boundary edges
 * meet become one piece. */
MUST_CHECK Status pieces_gather(RepairedMesh *surface, Patches *patches, Error *error);

/* Closes every piece with fillers, which consumes the boundary edges. */
MUST_CHECK Status holes_fill(RepairedMesh *surface, Patches *patches, Error *error);

/* A piece that its body's `holes` closes is a shell, and is oriented outwards. The rest lose their
 * fillers. */
MUST_CHECK Status shells_classify(RepairedMesh *surface, HoleRules rules, int64_t piece_count, Bounds flow,
                                  Error *error);

static inline void facet_reverse(Facet *facet)
{
    const int32_t first = facet->corner[0];
    facet->corner[0] = facet->corner[1];
    facet->corner[1] = first;
    facet->reversed = !facet->reversed;
}

#endif
