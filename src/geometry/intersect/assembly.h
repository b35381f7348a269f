/* The bodies that share a mesh file and a placement, whose inside is decided together. */
#ifndef SQUALL_GEOMETRY_INTERSECT_ASSEMBLY_H
#define SQUALL_GEOMETRY_INTERSECT_ASSEMBLY_H

#include "geometry/intersect/bvh.h"

/* Starts as {0}. */
typedef struct {
    RepairedMesh surface;
    Bvh bvh;
    uint16_t first_body;
} Assembly;

/* As repaired_mesh_create(), for a placement in metres. */
MUST_CHECK Status assembly_create(const Mesh *mesh, const uint16_t *body_of_part, HoleRules rules,
                                  Placement placement, const Grid *grid, Assembly *assembly, Error *error);
void assembly_free(Assembly *assembly);

/* No cell outside this box is touched. */
static inline Box assembly_cells(const Assembly *assembly, const PointGrid *grid)
{
    return bvh_cells(&assembly->bvh, grid);
}

/* Starts as {0}. */
typedef struct {
    int32_t node, facet, leaf_end;
} FacetCursor;

/* The next facet that may touch a span, or NULL. */
static inline const Facet *assembly_next_facet(const Assembly *assembly, Box span, FacetCursor *cursor)
{
    if (cursor->facet == cursor->leaf_end) {
        const BvhNode *leaf = bvh_next_leaf(&assembly->bvh, span, &cursor->node);
        if (!leaf)
            return NULL;
        cursor->facet = leaf->first;
        cursor->leaf_end = leaf->first + leaf->count;
    }
    return &assembly->surface.facets[cursor->facet++];
}

/* The winding number of the shells at each cell's centre, in box_offset() order: inside is anything but 0. A
 * centre exactly on a shell may count either way. */
void assembly_winding(const Assembly *assembly, const PointGrid *grid, Box cells, int32_t *winding);

/* Whether the body meets any half-link of the cells. */
bool assembly_meets(const Assembly *assembly, int body, const PointGrid *grid, Box cells);

/* Whether every cell of the grid is inside, with no surface between them. */
bool assembly_fills(const Assembly *assembly, const Grid *grid);

#endif
