#include "geometry/scene/scales.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/refinement.h"
#include "geometry/scene/body_polygons.h"

double scales_length_of(const Case *spec, Bounds bounds)
{
    const double across =
        fmin(refinement_extent_across(spec, bounds, 1), refinement_extent_across(spec, bounds, 2));
    return fmax(fmax(bounds_size(bounds).v[0], isinf(across) ? 0 : across), spec->grid.cell);
}

static bool runs_through_tunnel(const Case *spec, Bounds bounds)
{
    return bounds_size(bounds).v[0] > (double)(spec->grid.cells[0] - 1) * spec->grid.cell;
}

static Status add_shape(Scene *scene, int body, int32_t *component_of, Error *error)
{
    const Case *spec = scene->spec;
    const PlacedBody *placed_body = &scene->placed_bodies.items[body];
    Bounds bounds;
    TRY(body_polygons_bounds(placed_body, spec->dimensions, &placed_body->aligned,
                             placed_body->measured_region, &bounds, error));
    bounds = bounds_are_empty(bounds) ? scene->body_bounds[body] : bounds;
    component_of[body] = (int32_t)scene->components.count;
    return components_add(&scene->components,
                          (Component){bounds, .body = body, .is_ground = runs_through_tunnel(spec, bounds)},
                          error);
}

/* A slab or terrain: it is low, reaches the floor, and lies under all the rest. */
static bool underlies(const Case *spec, Bounds piece, Bounds whole)
{
    const Vec3 size = bounds_size(piece), all = bounds_size(whole);
    const bool has_floor = spec->grid.faces[2][0] == FACE_WALL || spec->grid.faces[2][0] == FACE_MOVING;
    return spec->dimensions == 3 && has_floor && piece.min.v[2] < spec->grid.origin.v[2] + spec->grid.cell &&
           size.v[2] < 0.3 * fmin(size.v[0], size.v[1]) && size.v[0] * size.v[1] > 0.9 * all.v[0] * all.v[1];
}

static void mark_ground(const Case *spec, Components *pieces)
{
    Bounds whole = bounds_empty();
    int64_t in_tunnel = 0;
    for (const Component *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        whole = bounds_hull(whole, piece->bounds);
        in_tunnel += !bounds_are_empty(piece->bounds);
    }
    for (Component *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        piece->is_ground = runs_through_tunnel(spec, piece->bounds) ||
                           (in_tunnel > 1 && underlies(spec, piece->bounds, whole));
}

/* One for each shell and sheet. */
static Status bound_pieces(const Scene *scene, const RepairedMesh *surface, Components *pieces, Error *error)
{
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        while (pieces->count <= facet->piece)
            TRY(components_add(pieces, (Component){.bounds = bounds_empty()}, error));
        if (facet->role == FACET_FILLER || !pieces->items)
            continue;
        const PlacedBody *placed_body = &scene->placed_bodies.items[facet->body];
        Vec3 corner[3];
        mesh_corners(placed_body->mesh, facet->triangle, &placed_body->aligned, corner);
        const Polygon polygon = clip_triangle(corner, placed_body->measured_region);
        Component *piece = &pieces->items[facet->piece];
        piece->body = facet->body;
        polygon_widen_bounds(&polygon, &piece->bounds);
        const Vec3 area = polygon_area_vector(&polygon);
        for (int axis = 0; axis < 3; axis++)
            piece->shadow.v[axis] += fabs(area.v[axis]) / (facet->role == FACET_SHELL ? 2 : 1);
    }
    mark_ground(scene->spec, pieces);
    return STATUS_OK;
}

static void keep_largest_components(const Scene *scene, const RepairedMesh *surface, const Components *pieces,
                                    int32_t *component_of)
{
    const Component *components = scene->components.items;
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        const int32_t own = pieces->items[facet->piece].group;
        int32_t *largest = &component_of[facet->body];
        if (own >= 0 && own != *largest &&
            (*largest < 0 || scales_length_of(scene->spec, components[own].bounds) >
                                 scales_length_of(scene->spec, components[*largest].bounds)))
            *largest = own;
    }
}

static Status add_assembly(Scene *scene, const Assembly *assembly, int32_t *component_of, Error *error)
{
    Components pieces = {0};
    const int64_t first = scene->components.count;
    Status status = bound_pieces(scene, &assembly->surface, &pieces, error);
    if (status == STATUS_OK)
        status = components_group(&pieces, scene->spec->grid.cell, &scene->components, error);
    if (status == STATUS_OK)
        keep_largest_components(scene, &assembly->surface, &pieces, component_of);
    for (int64_t i = first; i < scene->components.count; i++)
        scene->components.items[i].has_siblings = scene->components.count > first + 1;
    components_free(&pieces);
    return status;
}

static Status measure(Scene *scene, int32_t *component_of, Components *groups, Error *error)
{
    const Case *spec = scene->spec;
    for (int body = 0; body < spec->body_count; body++) {
        component_of[body] = -1;
        if (!scene->bodies[body].assembly)
            TRY(add_shape(scene, body, component_of, error));
    }
    for (int i = 0; i < scene->assembly_count; i++)
        TRY(add_assembly(scene, &scene->assemblies[i], component_of, error));
    TRY(components_group(&scene->components, spec->grid.cell, groups, error));
    for (int body = 0; body < spec->body_count; body++)
        scene->scales[body].length = scales_length_of(
            spec, component_of[body] < 0
                      ? scene->body_bounds[body]
                      : groups->items[scene->components.items[component_of[body]].group].bounds);
    return STATUS_OK;
}

Status scales_measure(Scene *scene, Error *error)
{
    int32_t *component_of;
    Components groups = {0};
    TRY(ALLOCATE(component_of, scene->spec->body_count, error));
    const Status status = measure(scene, component_of, &groups, error);
    components_free(&groups);
    free(component_of);
    return status;
}
