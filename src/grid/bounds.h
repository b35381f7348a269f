/* Boxes in space, with sides along the axes. */
#ifndef SQUALL_GRID_BOUNDS_H
#define SQUALL_GRID_BOUNDS_H

#include <stdbool.h>

#include "base/vector.h"
#include "grid/grid.h"

static inline Bounds bounds_empty(void)
{
    return (Bounds){vec3(HUGE_VAL, HUGE_VAL, HUGE_VAL), vec3(-HUGE_VAL, -HUGE_VAL, -HUGE_VAL)};
}

static inline Bounds bounds_everywhere(void)
{
    return (Bounds){bounds_empty().max, bounds_empty().min};
}

static inline void bounds_include(Bounds *bounds, Vec3 point)
{
    for (int axis = 0; axis < 3; axis++) {
        if (point.v[axis] < bounds->min.v[axis])
            bounds->min.v[axis] = point.v[axis];
        if (point.v[axis] > bounds->max.v[axis])
            bounds->max.v[axis] = point.v[axis];
    }
}

static inline bool bounds_are_empty(Bounds bounds)
{
    return bounds.min.v[0] > bounds.max.v[0];
}

static inline Bounds bounds_hull(Bounds a, Bounds b)
{
    if (bounds_are_empty(b))
        return a;
    bounds_include(&a, b.min);
    bounds_include(&a, b.max);
    return a;
}

static inline bool bounds_overlap(Bounds a, Bounds b, double gap)
{
    for (int axis = 0; axis < 3; axis++)
        if (a.min.v[axis] > b.max.v[axis] + gap || b.min.v[axis] > a.max.v[axis] + gap)
            return false;
    return true;
}

static inline Vec3 bounds_size(Bounds bounds)
{
    return vec3_subtract(bounds.max, bounds.min);
}

static inline double bounds_longest_side(Bounds bounds)
{
    const Vec3 size = bounds_size(bounds);
    return fmax(fmax(size.v[0], size.v[1]), size.v[2]);
}

static inline Vec3 bounds_middle(Bounds bounds)
{
    return vec3_scale(vec3_add(bounds.min, bounds.max), 0.5);
}

/* The point of the box that is nearest to `point`. */
static inline Vec3 bounds_clamp(Bounds bounds, Vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = fmin(fmax(point.v[axis], bounds.min.v[axis]), bounds.max.v[axis]);
    return point;
}

/* What lies within `outer` of a box. One that misses it is flattened onto its nearest side. */
static inline Bounds bounds_within(Bounds outer, Bounds inner)
{
    return (Bounds){bounds_clamp(outer, inner.min), bounds_clamp(outer, inner.max)};
}

static inline bool bounds_enclose(Bounds outer, Bounds inner)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(inner.min.v[axis] >= outer.min.v[axis] && inner.max.v[axis] <= outer.max.v[axis]))
            return false;
    return true;
}

/* The tunnel, in cells from the grid's origin. */
static inline Bounds bounds_of_cells(const Grid *grid)
{
    return (Bounds){vec3(0, 0, 0),
                    vec3((double)grid->cells[0], (double)grid->cells[1], (double)grid->cells[2])};
}

/* The tunnel, in metres. */
static inline Bounds bounds_of_grid(const Grid *grid)
{
    return (Bounds){grid->origin, vec3_add(grid->origin, vec3_scale(bounds_of_cells(grid).max, grid->cell))};
}

#endif
