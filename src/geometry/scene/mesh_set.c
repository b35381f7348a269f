#include "geometry/scene/mesh_set.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/schema/keys.h"
#include "geometry/mesh/read.h"
#include "geometry/scene/mesh_unit.h"
#include "geometry/scene/silhouette.h"

Status mesh_set_create(const char *const *paths, int count, MeshSet *mesh_set, Error *error)
{
    *mesh_set = (MeshSet){0};
    TRY(ALLOCATE(mesh_set->meshes, count, error));
    for (int file = 0; file < count; file++)
        TRY(mesh_read(paths[file], &mesh_set->meshes[mesh_set->count++], error));
    return STATUS_OK;
}

double mesh_set_unify(MeshSet *mesh_set, const char *const *paths, const char *unit, const char **words,
                      Notes *notes)
{
    const double given = unit ? key_choice(case_units, unit)->value : nan("");
    for (int file = 0; file < mesh_set->count; file++) {
        Mesh *mesh = &mesh_set->meshes[file];
        const double metres = mesh_unit_choose(mesh, paths[file], given, notes);
        words[file] = mesh_unit_word(metres);
        for (int64_t i = 0; !unit && i < mesh->vertex_count; i++)
            mesh->vertices[i] = vec3_scale(mesh->vertices[i], metres);
    }
    return unit ? given : 1;
}

void mesh_set_place(MeshSet *mesh_set, Placement placement)
{
    mesh_set->placement = placement;
    mesh_set->bounds = bounds_empty();
    for (int file = 0; file < mesh_set->count; file++)
        mesh_set->bounds =
            bounds_hull(mesh_set->bounds, mesh_bounds(&mesh_set->meshes[file], NULL, &placement));
}

void mesh_set_free(MeshSet *mesh_set)
{
    for (int i = 0; i < mesh_set->count; i++)
        mesh_free(&mesh_set->meshes[i]);
    free(mesh_set->meshes);
    *mesh_set = (MeshSet){0};
}

static Status add_projections(const MeshSet *mesh_set, const Mesh *mesh, int axis, Bounds within,
                              Silhouette *silhouette, Error *error)
{
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corner[3];
        mesh_corners(mesh, i, &mesh_set->placement, corner);
        Polygon polygon = clip_triangle(corner, within);
        for (int k = 0; k < polygon.count; k++)
            polygon.corner[k] =
                vec3(0, polygon.corner[k].v[(axis + 1) % 3], polygon.corner[k].v[(axis + 2) % 3]);
        TRY(silhouette_add(silhouette, &polygon, error));
    }
    return STATUS_OK;
}

Status mesh_set_area(const MeshSet *mesh_set, int axis, Bounds within, double *area, Error *error)
{
    Silhouette silhouette = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < mesh_set->count && status == STATUS_OK; i++)
        status = add_projections(mesh_set, &mesh_set->meshes[i], axis, within, &silhouette, error);
    if (status == STATUS_OK)
        status = silhouette_area(&silhouette, area, error);
    silhouette_free(&silhouette);
    return status;
}

void mesh_set_include_within(const MeshSet *mesh_set, const Mesh *mesh, int64_t triangle, Bounds within,
                             Bounds *bounds)
{
    Vec3 corner[3];
    mesh_corners(mesh, triangle, &mesh_set->placement, corner);
    const Polygon polygon = clip_triangle(corner, within);
    polygon_widen_bounds(&polygon, bounds);
}

Bounds mesh_set_bounds_within(const MeshSet *mesh_set, Bounds within)
{
    Bounds bounds = bounds_empty();
    for (const Mesh *mesh = mesh_set->meshes; mesh < mesh_set->meshes + mesh_set->count; mesh++)
        for (int64_t i = 0; i < mesh->triangle_count; i++)
            mesh_set_include_within(mesh_set, mesh, i, within, &bounds);
    return bounds;
}

Slopes mesh_set_slopes(const MeshSet *mesh_set)
{
    Slopes slopes = {0};
    for (const Mesh *mesh = mesh_set->meshes; mesh < mesh_set->meshes + mesh_set->count; mesh++) {
        for (int64_t i = 0; i < mesh->triangle_count; i++) {
            Vec3 corner[3];
            mesh_corners(mesh, i, &mesh_set->placement, corner);
            const Vec3 normal = vec3_scale(triangle_normal(corner[0], corner[1], corner[2]), 0.5);
            const Vec3 projected = vec3(fabs(normal.v[0]), fabs(normal.v[1]), fabs(normal.v[2]));
            const double area = vec3_length(normal);
            slopes.total += area;
            slopes.projected = vec3_add(slopes.projected, projected);
            slopes.net = vec3_add(slopes.net, normal);
            if (projected.v[2] < 0.1 * area)
                slopes.upright += area;
            else
                slopes.sloping = vec3_add(slopes.sloping, projected);
        }
    }
    return slopes;
}

/* The normals of a tube cancel, and those of an upright sheet do not. */
bool mesh_set_is_section(const MeshSet *mesh_set)
{
    const double tolerance = 1e-4;
    const Slopes slopes = mesh_set_slopes(mesh_set);
    const Vec3 size = bounds_size(mesh_set->bounds);
    return slopes.projected.v[2] < tolerance * slopes.total &&
           vec3_length(slopes.net) < 100 * tolerance * slopes.total &&
           fmin(size.v[0], size.v[1]) > tolerance * fmax(size.v[0], size.v[1]);
}
