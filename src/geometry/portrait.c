#include "geometry/portrait.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/read.h"
#include "geometry/silhouette.h"

Status portrait_create(const char *const *paths, int count, Portrait *portrait, Error *error)
{
    *portrait = (Portrait){0};
    TRY(ALLOCATE(portrait->meshes, count, error));
    for (int file = 0; file < count; file++)
        TRY(mesh_read(paths[file], &portrait->meshes[portrait->count++], error));
    return STATUS_OK;
}

void portrait_place(Portrait *portrait, Placement placement)
{
    portrait->placement = placement;
    portrait->bounds = bounds_empty();
    for (int file = 0; file < portrait->count; file++) {
        const Bounds bounds = mesh_bounds(&portrait->meshes[file], NULL, &placement);
        bounds_include(&portrait->bounds, bounds.min);
        bounds_include(&portrait->bounds, bounds.max);
    }
}

void portrait_free(Portrait *portrait)
{
    for (int i = 0; i < portrait->count; i++)
        mesh_free(&portrait->meshes[i]);
    free(portrait->meshes);
    *portrait = (Portrait){0};
}

static Status add_shades(const Portrait *portrait, const Mesh *mesh, int axis, Bounds within,
                         Silhouette *silhouette, Error *error)
{
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corner[3];
        mesh_corners(mesh, i, &portrait->placement, corner);
        Polygon polygon = clip_triangle(corner, within);
        for (int k = 0; k < polygon.count; k++)
            polygon.corner[k] =
                vec3(0, polygon.corner[k].v[(axis + 1) % 3], polygon.corner[k].v[(axis + 2) % 3]);
        TRY(silhouette_add(silhouette, &polygon, error));
    }
    return STATUS_OK;
}

Status portrait_area(const Portrait *portrait, int axis, Bounds within, double *area, Error *error)
{
    Silhouette silhouette = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < portrait->count && status == STATUS_OK; i++)
        status = add_shades(portrait, &portrait->meshes[i], axis, within, &silhouette, error);
    if (status == STATUS_OK)
        status = silhouette_area(&silhouette, area, error);
    silhouette_free(&silhouette);
    return status;
}

Bounds portrait_bounds_within(const Portrait *portrait, Bounds within)
{
    Bounds bounds = bounds_empty();
    for (const Mesh *mesh = portrait->meshes; mesh < portrait->meshes + portrait->count; mesh++) {
        for (int64_t i = 0; i < mesh->triangle_count; i++) {
            Vec3 corner[3];
            mesh_corners(mesh, i, &portrait->placement, corner);
            const Polygon polygon = clip_triangle(corner, within);
            for (int k = 0; k < polygon.count; k++)
                bounds_include(&bounds, polygon.corner[k]);
        }
    }
    return bounds;
}

Slopes portrait_slopes(const Portrait *portrait)
{
    Slopes slopes = {0};
    for (const Mesh *mesh = portrait->meshes; mesh < portrait->meshes + portrait->count; mesh++) {
        for (int64_t i = 0; i < mesh->triangle_count; i++) {
            Vec3 corner[3];
            mesh_corners(mesh, i, &portrait->placement, corner);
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
bool portrait_is_section(const Portrait *portrait)
{
    const double tolerance = 1e-4;
    const Slopes slopes = portrait_slopes(portrait);
    const Vec3 size = bounds_size(portrait->bounds);
    return slopes.projected.v[2] < tolerance * slopes.total &&
           vec3_length(slopes.net) < 100 * tolerance * slopes.total &&
           fmin(size.v[0], size.v[1]) > tolerance * fmax(size.v[0], size.v[1]);
}
