#include "geometry/mesh/clip.h"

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

/* Of the triangle from corner 0 to corners i and i + 1. */
static Vec3 twice_fan_area(const Polygon *polygon, int i)
{
    return triangle_normal(polygon->corner[0], polygon->corner[i], polygon->corner[i + 1]);
}

Vec3 polygon_area_vector(const Polygon *polygon)
{
    Vec3 twice = {{0}};
    for (int i = 1; i + 1 < polygon->count; i++)
        twice = vec3_add(twice, twice_fan_area(polygon, i));
    return vec3_scale(twice, 0.5);
}

double polygon_area(const Polygon *polygon)
{
    return vec3_length(polygon_area_vector(polygon));
}

Vec3 polygon_centroid(const Polygon *polygon)
{
    Vec3 moment = {{0}};
    double total = 0;
    for (int i = 1; i + 1 < polygon->count; i++) {
        const double area = vec3_length(twice_fan_area(polygon, i));
        const Vec3 corners =
            vec3_add(polygon->corner[0], vec3_add(polygon->corner[i], polygon->corner[i + 1]));
        moment = vec3_add(moment, vec3_scale(corners, area));
        total += 3 * area;
    }
    return vec3_scale(moment, 1 / total);
}

void polygon_widen_bounds(const Polygon *polygon, Bounds *bounds)
{
    for (int i = 0; i < polygon->count; i++)
        bounds_include(bounds, polygon->corner[i]);
}

Bounds polygon_bounds(const Polygon *polygon)
{
    Bounds bounds = bounds_empty();
    polygon_widen_bounds(polygon, &bounds);
    return bounds;
}
