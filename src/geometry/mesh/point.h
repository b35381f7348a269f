/* Fixed-point positions, counted from the grid's origin. Rounding a mesh to them once makes every later
 * test exact, and puts a face that was meant to pass through cell centres exactly there. */
#ifndef SQUALL_GEOMETRY_MESH_POINT_H
#define SQUALL_GEOMETRY_MESH_POINT_H

#include "base/triple_set.h"
#include "base/vector.h"

/* Per finest cell: 16 times finer than a link's fraction. */
enum { POINT_SHIFT = 12, POINT_UNITS = 1 << POINT_SHIFT };

/* Differences then have 41 bits, so that a triple product of them fits a Wide. */
#define POINT_MAX_CELLS (INT64_C(1) << 27)

typedef Triple Point;
__extension__ typedef __int128 Wide;

typedef struct {
    Wide v[3];
} WideVector;

static inline Point point_nearest(Vec3 position)
{
    return (Point){{llrint(position.v[0]), llrint(position.v[1]), llrint(position.v[2])}};
}

static inline Vec3 point_position(Point point)
{
    return vec3((double)point.v[0], (double)point.v[1], (double)point.v[2]);
}

static inline Point point_subtract(Point a, Point b)
{
    return (Point){{a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]}};
}

static inline double point_distance(Point a, Point b)
{
    return vec3_length(point_position(point_subtract(a, b)));
}

static inline WideVector point_cross(Point a, Point b)
{
    return (WideVector){{(Wide)a.v[1] * b.v[2] - (Wide)a.v[2] * b.v[1],
                         (Wide)a.v[2] * b.v[0] - (Wide)a.v[0] * b.v[2],
                         (Wide)a.v[0] * b.v[1] - (Wide)a.v[1] * b.v[0]}};
}

/* Twice the triangle's area, along its normal. */
static inline WideVector point_normal(const Point corner[3])
{
    return point_cross(point_subtract(corner[1], corner[0]), point_subtract(corner[2], corner[0]));
}

static inline int64_t point_floor_divide(int64_t coordinate, int64_t unit)
{
    return coordinate / unit - (coordinate % unit < 0);
}

#endif
