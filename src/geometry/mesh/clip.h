/* The part of a triangle that lies in a box (Sutherland and Hodgman, 1974). */
#ifndef SQUALL_GEOMETRY_MESH_CLIP_H
#define SQUALL_GEOMETRY_MESH_CLIP_H

#include "grid/bounds.h"

/* Each of six planes adds at most one corner. */
enum { POLYGON_MAX_CORNERS = 3 + 6 };

/* Planar and convex. */
typedef struct {
    Vec3 corner[POLYGON_MAX_CORNERS];
    int count; /* 0: empty */
} Polygon;

/* Twice the triangle's area, along its normal. */
static inline Vec3 triangle_normal(Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
}

/* The box includes its sides, which may be infinitely far. */
Polygon clip_triangle(const Vec3 corner[3], Bounds bounds);

/* Along the normal, with the polygon's area as its length. */
Vec3 polygon_area_vector(const Polygon *polygon);
double polygon_area(const Polygon *polygon);

/* Of a polygon that has area. */
Vec3 polygon_centroid(const Polygon *polygon);

Bounds polygon_bounds(const Polygon *polygon);
void polygon_widen_bounds(const Polygon *polygon, Bounds *bounds);

#endif
