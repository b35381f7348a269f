#include "geometry/repair/repaired_mesh.h"

#include <stdlib.h>

#include "geometry/mesh/clip.h"
#include "geometry/repair/repair.h"

Status repaired_mesh_create(const Mesh *mesh, const uint16_t *body_of_part, HoleRules rules,
                            const Placement *placement, Bounds flow, RepairedMesh *surface, Error *error)
{
    TRY(weld_mesh(mesh, body_of_part, placement, surface, error));
    Patches patches = {0};
    Status status = patches_find(surface, flow, &patches, error);
    if (status == STATUS_OK)
        status = pieces_gather(surface, &patches, error);
    if (status == STATUS_OK)
        status = holes_fill(surface, &patches, error);
    free(patches.joined);
    free(patches.boundary.edges);
    return status == STATUS_OK ? shells_classify(surface, rules, patches.count, flow, error) : status;
}

void repaired_mesh_free(RepairedMesh *surface)
{
    free(surface->points);
    free(surface->facets);
    *surface = (RepairedMesh){0};
}

double facet_area_within(const RepairedMesh *surface, const Facet *facet, Bounds bounds)
{
    Vec3 corner[3];
    facet_positions(surface, facet, 1, corner);
    const Polygon within = clip_triangle(corner, bounds);
    return polygon_area(&within);
}
