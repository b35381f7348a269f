/* Separates fins and partitions from shells, and joins the other patches into pieces. */
#include <stdlib.h>

#include "base/union_find.h"
#include "geometry/repair/repair.h"

typedef struct {
    double open_length, junction_length; /* of its boundary edges */
    bool has_one_sided_facet;
} PatchBoundary;

/* A patch that branches off others is no part of their shell if it is a partition, which the file gives both
 * ways round, or a fin, whose boundary edges are mostly open. */
static bool is_appendage(const PatchBoundary *patch)
{
    return patch->junction_length > 0 &&
           (!patch->has_one_sided_facet || patch->open_length >= patch->junction_length);
}

static Status set_appendages_apart(RepairedMesh *surface, Patches *patches, Error *error)
{
    Boundary *boundary = &patches->boundary;
    PatchBoundary *boundaries;
    TRY(ALLOCATE(boundaries, patches->count, error));
    for (const BoundaryEdge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++) {
        const double length = point_distance(surface->points[edge->from], surface->points[edge->to]);
        boundaries[edge->group].open_length += edge->kind == SIDE_OPEN ? length : 0;
        boundaries[edge->group].junction_length += edge->kind == SIDE_JUNCTION ? length : 0;
    }
    for (int64_t i = 0; i < surface->facet_count; i++)
        boundaries[surface->facets[i].piece].has_one_sided_facet |= !surface->facets[i].two_sided;
    for (int64_t i = 0; i < surface->facet_count; i++)
        if (is_appendage(&boundaries[surface->facets[i].piece]))
            surface->facets[i].role = FACET_SHEET;
    int64_t kept = 0;
    for (int64_t i = 0; i < boundary->count; i++)
        if (!is_appendage(&boundaries[boundary->edges[i].group]))
            boundary->edges[kept++] = boundary->edges[i];
    boundary->count = kept;
    free(boundaries);
    return STATUS_OK;
}

/* The union-find holds the patches and, after them, the points. So every root with a patch is a patch. */
static Status unite_along_boundaries(RepairedMesh *surface, Patches *patches, Error *error)
{
    Boundary *boundary = &patches->boundary;
    int32_t *pieces;
    TRY(union_find_create(&pieces, patches->count + surface->point_count, error));
    for (BoundaryEdge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++) {
        union_find_unite(pieces, edge->group,
                         (int32_t)patches->count + union_find_root(patches->joined, edge->from));
        edge->group = 0;
    }
    for (int64_t i = 0; i < surface->facet_count; i++)
        surface->facets[i].piece = union_find_root(pieces, surface->facets[i].piece);
    free(pieces);
    return boundary_cancel(boundary, error);
}

Status pieces_gather(RepairedMesh *surface, Patches *patches, Error *error)
{
    if (patches->boundary.count == 0)
        return STATUS_OK;
    TRY(set_appendages_apart(surface, patches, error));
    TRY(compartments_orient(surface, patches, error));
    return unite_along_boundaries(surface, patches, error);
}
