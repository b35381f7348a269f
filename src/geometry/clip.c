#include "geometry/clip.h"

static void append(Polygon *polygon, Vec3 corner)
{
    /* Rounding can dent a sliver, which then crosses a plane more than twice. */
    if (polygon->count < POLYGON_MAX_CORNERS)
        polygon->corner[polygon->count++] = corner;
}

/* Keeps the side of the plane towards which `sign` points along the axis. */
static void clip_to_plane(Polygon *polygon, int axis, double plane, double sign)
{
    bool whole = true;
    for (int i = 0; i < polygon->count; i++)
        whole = whole && sign * (polygon->corner[i].v[axis] - plane) >= 0;
    if (whole)
        return;
    const Polygon before = *polygon;
    polygon->count = 0;
    for (int i = 0; i < before.count; i++) {
        const Vec3 from = before.corner[i], to = before.corner[(i + 1) % before.count];
        const double from_depth = sign * (from.v[axis] - plane), to_depth = sign * (to.v[axis] - plane);
        if (from_depth >= 0)
            append(polygon, from);
        if ((from_depth > 0 && to_depth < 0) || (from_depth < 0 && to_depth > 0)) {
            Vec3 cut =
                vec3_add(from, vec3_scale(vec3_subtract(to, from), from_depth / (from_depth - to_depth)));
            cut.v[axis] = plane;
            append(polygon, cut);
        }
    }
}

Polygon clip_triangle(const Vec3 corner[3], Bounds bounds)
{
    Polygon polygon = {{corner[0], corner[1], corner[2]}, 3};
    for (int axis = 0; axis < 3; axis++) {
        clip_to_plane(&polygon, axis, bounds.min.v[axis], 1);
        clip_to_plane(&polygon, axis, bounds.max.v[axis], -1);
    }
    return polygon;
}

double polygon_area(const Polygon *polygon)
{
    Vec3 twice = {{0}};
    for (int i = 1; i + 1 < polygon->count; i++)
        twice = vec3_add(twice, vec3_cross(vec3_subtract(polygon->corner[i], polygon->corner[0]),
                                           vec3_subtract(polygon->corner[i + 1], polygon->corner[0])));
    return vec3_length(twice) / 2;
}
