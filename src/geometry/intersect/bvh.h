/* A bounding volume hierarchy (BVH) over a repaired mesh's facets. */
#ifndef SQUALL_GEOMETRY_INTERSECT_BVH_H
#define SQUALL_GEOMETRY_INTERSECT_BVH_H

#include "geometry/intersect/point_grid.h"
#include "geometry/repair/repaired_mesh.h"

enum { BVH_LEAF_FACETS = 16 }; /* at most, unless they have one middle */

/* Nodes are in depth-first order, so a search needs no stack. */
typedef struct {
    Bounds span; /* as facet_span() gives it, which is finer than cells, since thousands of facets may share
                    one */
    int32_t first, count; /* a leaf's facets; other nodes have none */
    int32_t after;        /* the next node that is not below this one */
} BvhNode;

/* Starts as {0}. Node 0 is the root. */
typedef struct {
    BvhNode *nodes;
    int64_t count, capacity;
    float *facet_ends[3]
                     [2]; /* [axis][low, high]: spans rounded outwards, with room for a leaf after the last */
} Bvh;

/* Reorders the facets. The caller frees the BVH whatever the outcome. */
MUST_CHECK Status bvh_create(RepairedMesh *surface, Bvh *bvh, Error *error);
void bvh_free(Bvh *bvh);

/* The next leaf that touches a span, or NULL. `*cursor` starts at 0. */
const BvhNode *bvh_next_leaf(const Bvh *bvh, Box span, int32_t *cursor);

/* The same for a line. */
const BvhNode *bvh_next_leaf_along(const Bvh *bvh, Vec3 from, Vec3 to, int32_t *cursor);

/* For BVH_LEAF_FACETS facets from `first` on: a little less than the square of the distance to each one's
 * span. */
void bvh_facet_gaps(const Bvh *bvh, int32_t first, Vec3 point, float squared[BVH_LEAF_FACETS]);

/* The cells that any facet touches. */
Box bvh_cells(const Bvh *bvh, const PointGrid *grid);

#endif
