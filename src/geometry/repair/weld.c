/* Welds a mesh's vertices in fixed point, and drops duplicate and collapsed triangles. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/repair/repair.h"

typedef struct {
    const Mesh *mesh;
    const Placement *placement;
    int32_t *point_of_vertex; /* plus one; 0 until a triangle uses the vertex */
    TripleSet points, triangles;
} Welder;

static int32_t weld_vertex(Welder *welder, int32_t vertex)
{
    if (welder->point_of_vertex[vertex] == 0) {
        const Vec3 placed = placement_point(welder->placement, welder->mesh->vertices[vertex]);
        welder->point_of_vertex[vertex] = triple_set_add(&welder->points, point_nearest(placed)) + 1;
    }
    return welder->point_of_vertex[vertex] - 1;
}

static Triple sorted_corners(const Facet *facet)
{
    const int64_t a = facet->corner[0], b = facet->corner[1], c = facet->corner[2];
    const int64_t lowest = size_min(a, size_min(b, c)), highest = size_max(a, size_max(b, c));
    return (Triple){{lowest, a + b + c - lowest - highest, highest}};
}

/* Which of the two ways round its three points the facet goes. */
static bool ascends(const Facet *facet)
{
    const int32_t *corner = facet->corner;
    return (corner[0] < corner[1]) + (corner[1] < corner[2]) + (corner[2] < corner[0]) == 2;
}

static bool has_area(const Point *points, const Facet *facet)
{
    const Point corner[3] = {points[facet->corner[0]], points[facet->corner[1]], points[facet->corner[2]]};
    const WideVector normal = point_normal(corner);
    return normal.v[0] != 0 || normal.v[1] != 0 || normal.v[2] != 0;
}

/* Three distinct points in a line stay, because they connect their neighbours. */
static void add_facet(Welder *welder, Facet facet, RepairedMesh *surface)
{
    surface->counts.degenerate_triangles += !has_area(welder->points.keys, &facet);
    const Triple key = sorted_corners(&facet);
    if (key.v[0] == key.v[1] || key.v[1] == key.v[2])
        return;
    const int32_t number = triple_set_add(&welder->triangles, key);
    Facet *kept = &surface->facets[number];
    if (number == surface->facet_count) {
        *kept = facet;
        surface->facet_count++;
        return;
    }
    surface->counts.duplicate_triangles++;
    kept->two_sided = kept->two_sided || ascends(kept) != ascends(&facet);
    if (facet.body < kept->body) {
        kept->body = facet.body;
        kept->triangle = facet.triangle;
        kept->twin = 0;
        kept->reversed = ascends(kept) != ascends(&facet);
    } else if (facet.body == kept->body && kept->twin == 0) {
        kept->twin = facet.triangle;
    }
}

static Status weld(Welder *welder, const uint16_t *body_of_part, RepairedMesh *surface, Error *error)
{
    const Mesh *mesh = welder->mesh;
    TRY(ALLOCATE(welder->point_of_vertex, mesh->vertex_count, error));
    TRY(triple_set_reserve(&welder->points, mesh->vertex_count, error));
    TRY(triple_set_reserve(&welder->triangles, mesh->triangle_count, error));
    TRY(RESERVE(surface->facets, surface->facet_capacity, mesh->triangle_count, error));
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        const Triangle *triangle = &mesh->triangles[i];
        Facet facet = {.triangle = (int32_t)i, .body = body_of_part[triangle->part], .role = FACET_SHELL};
        if (facet.body == NO_BODY)
            continue;
        for (int corner = 0; corner < 3; corner++)
            facet.corner[corner] = weld_vertex(welder, triangle->vertex[corner]);
        add_facet(welder, facet, surface);
    }
    surface->points = welder->points.keys;
    surface->point_count = welder->points.count;
    welder->points.keys = NULL;
    return STATUS_OK;
}

Status weld_mesh(const Mesh *mesh, const uint16_t *body_of_part, const Placement *placement,
                 RepairedMesh *surface, Error *error)
{
    Welder welder = {.mesh = mesh, .placement = placement};
    const Status status = weld(&welder, body_of_part, surface, error);
    free(welder.point_of_vertex);
    triple_set_free(&welder.points);
    triple_set_free(&welder.triangles);
    return status;
}
