#include "geometry/intersect/assembly.h"

#include <string.h>

#include "geometry/intersect/facet.h"

/* The box that the cells' centres span, widened by `margin`, in point units. A 2D grid sees only the plane of
 * its centres. */
static Bounds span_of_centres(const Grid *grid, int64_t margin)
{
    Bounds span;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t widening = axis == 2 && grid_is_2d(grid) ? 1 : margin;
        span.min.v[axis] = 0.5 * POINT_UNITS - (double)widening;
        span.max.v[axis] = (double)(grid->cells[axis] * POINT_UNITS + widening) - 0.5 * POINT_UNITS;
    }
    return span;
}

Status assembly_create(const Mesh *mesh, const uint16_t *body_of_part, HoleRules rules, Placement placement,
                       const Grid *grid, Assembly *assembly, Error *error)
{
    assembly->first_body = NO_BODY;
    for (int64_t part = 0; part < mesh->part_count; part++)
        if (body_of_part[part] < assembly->first_body)
            assembly->first_body = body_of_part[part];
    /* A face of the tunnel closes a hole that lies on it, give or take a quarter of a cell. */
    const Bounds flow = span_of_centres(grid, POINT_UNITS / 4);
    placement = placement_in_grid(placement, grid, POINT_UNITS);
    TRY(repaired_mesh_create(mesh, body_of_part, rules, &placement, flow, &assembly->surface, error));
    return bvh_create(&assembly->surface, &assembly->bvh, error);
}

void assembly_free(Assembly *assembly)
{
    repaired_mesh_free(&assembly->surface);
    bvh_free(&assembly->bvh);
}

void assembly_winding(const Assembly *assembly, const PointGrid *grid, Box cells, int32_t *winding)
{
    const int64_t count = box_cells(cells), length = box_length(cells, 0);
    memset(winding, 0, (size_t)count * sizeof *winding);
    const Point first = point_grid_centre(grid, cells.lo),
                last =
                    point_grid_centre(grid, (int64_t[]){cells.hi[0] - 1, cells.hi[1] - 1, cells.hi[2] - 1});
    const Box upstream = {{INT64_MIN, first.v[1], first.v[2]}, {last.v[0] + 1, last.v[1] + 1, last.v[2] + 1}};
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, upstream, &cursor));) {
        Point corner[3];
        facet_corners(&assembly->surface, facet, corner);
        if (facet->role != FACET_SHEET)
            facet_cross_rows(corner, grid, cells, winding);
    }
    for (int32_t *row = winding; row < winding + count; row += length)
        for (int64_t x = 1; x < length; x++)
            row[x] += row[x - 1];
}

bool assembly_meets(const Assembly *assembly, int body, const PointGrid *grid, Box cells)
{
    for (int64_t i = 0; i < assembly->surface.facet_count; i++) {
        const Facet *facet = &assembly->surface.facets[i];
        if (facet->body != body || facet->role == FACET_FILLER)
            continue;
        Point corner[3];
        facet_corners(&assembly->surface, facet, corner);
        if (facet_trace(corner, grid, cells, half_links_stop_at_first, NULL))
            return true;
    }
    return false;
}

bool assembly_fills(const Assembly *assembly, const Grid *grid)
{
    int32_t winding;
    assembly_winding(assembly, &POINT_GRID_FINEST, (Box){{0, 0, 0}, {1, 1, 1}}, &winding);
    const Bounds centres = span_of_centres(grid, 1);
    bool fills = winding != 0;
    for (int64_t i = 0; fills && i < assembly->surface.facet_count; i++)
        fills = facet_area_within(&assembly->surface, &assembly->surface.facets[i], centres) == 0;
    return fills;
}
