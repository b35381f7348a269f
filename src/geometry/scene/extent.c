#include "geometry/scene/extent.h"

#include "geometry/mesh/clip.h"

/* Each round cuts a slanting shape down to the last round's box, which closes in on it. */
static Bounds extent_of_shape(const Case *spec, const PlacedBody *placed_body)
{
    enum { ROUNDS = 32 };
    Shape shape = shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed);
    Bounds extent = bounds_within(bounds_of_grid(&spec->grid), placed_body->bounds);
    for (int round = 0; round < ROUNDS && shape_trim(&shape, extent); round++)
        extent = bounds_within(extent, shape_bounds(&shape));
    return extent;
}

/* In cells, as all below. */
static void include_surface(const RepairedMesh *surface, Bounds tunnel, Bounds *extent)
{
    for (int64_t i = 0; i < surface->facet_count; i++) {
        Vec3 corner[3];
        facet_positions(surface, &surface->facets[i], 1.0 / POINT_UNITS, corner);
        const Polygon polygon = clip_triangle(corner, tunnel);
        polygon_widen_bounds(&polygon, extent);
    }
}

/* A solid that reaches further than its surface in the tunnel holds one of the tunnel's corners. */
static void include_buried_corners(const Assembly *assembly, const Grid *grid, Bounds *extent)
{
    for (int corner = 0; corner < 8; corner++) {
        int64_t cell[3];
        Vec3 point;
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] = corner >> axis & 1 ? grid->cells[axis] - 1 : 0;
            point.v[axis] = corner >> axis & 1 ? (double)grid->cells[axis] : 0;
        }
        int32_t winding;
        assembly_winding(assembly, &POINT_GRID_FINEST, box_round(cell, 0), &winding);
        if (winding != 0)
            bounds_include(extent, point);
    }
}

static Bounds extent_of_assembly(const Assembly *assembly, const Grid *grid, const PlacedBody *placed_body)
{
    Bounds cells = bounds_empty();
    include_surface(&assembly->surface, bounds_of_cells(grid), &cells);
    include_buried_corners(assembly, grid, &cells);
    if (bounds_are_empty(cells)) /* too small for the grid to see */
        return bounds_within(bounds_of_grid(grid), placed_body->bounds);
    return (Bounds){vec3_add(grid->origin, vec3_scale(cells.min, grid->cell)),
                    vec3_add(grid->origin, vec3_scale(cells.max, grid->cell))};
}

void extents_find(const Scene *scene, Bounds *bounds)
{
    const Case *spec = scene->spec;
    for (int i = 0; i < spec->body_count; i++) {
        const Assembly *assembly = scene->bodies[i].assembly;
        if (case_body_turns(spec, i))
            bounds[i] = bounds_within(bounds_of_grid(&spec->grid), scene->bodies[i].swept.bounds);
        else if (!assembly)
            bounds[i] = extent_of_shape(spec, &scene->placed_bodies.items[i]);
        else if (assembly->first_body < i)
            bounds[i] = bounds[assembly->first_body];
        else
            bounds[i] = extent_of_assembly(assembly, &spec->grid, &scene->placed_bodies.items[i]);
    }
}
