/* A level's cells in point units. Meshes are rounded once, to the finest level, so all levels see one
 * surface. */
#ifndef SQUALL_GEOMETRY_INTERSECT_POINT_GRID_H
#define SQUALL_GEOMETRY_INTERSECT_POINT_GRID_H

#include "base/box.h"
#include "geometry/mesh/point.h"

typedef struct {
    int shift; /* a cell is 1 << shift units long */
    int64_t origin[3];
} PointGrid;

#define POINT_GRID_FINEST ((PointGrid){POINT_SHIFT, {0}})

/* In two dimensions the cells of every level have their centres in one plane. */
static inline PointGrid point_grid_of_level(int level, int dimensions)
{
    const int64_t lowered = dimensions == 2 ? (POINT_UNITS - ((int64_t)POINT_UNITS << level)) / 2 : 0;
    return (PointGrid){POINT_SHIFT + level, {0, 0, lowered}};
}

static inline int64_t point_grid_cell_length(const PointGrid *grid)
{
    return INT64_C(1) << grid->shift;
}

static inline Point point_grid_centre(const PointGrid *grid, const int64_t cell[3])
{
    Point centre;
    for (int axis = 0; axis < 3; axis++)
        centre.v[axis] = grid->origin[axis] + (2 * cell[axis] + 1) * (point_grid_cell_length(grid) / 2);
    return centre;
}

/* A span is a box in point units. */
static inline Box point_grid_span(const PointGrid *grid, Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = grid->origin[axis] + cells.lo[axis] * point_grid_cell_length(grid);
        cells.hi[axis] = grid->origin[axis] + cells.hi[axis] * point_grid_cell_length(grid);
    }
    return cells;
}

/* Those that a span touches. */
static inline Box point_grid_cells(const PointGrid *grid, Box span)
{
    for (int axis = 0; axis < 3; axis++) {
        span.lo[axis] = (span.lo[axis] - grid->origin[axis]) >> grid->shift;
        span.hi[axis] = ((span.hi[axis] - 1 - grid->origin[axis]) >> grid->shift) + 1;
    }
    return span;
}

/* From the level's cells to the finest, both counted from the grid's origin. */
static inline double point_grid_scale(const PointGrid *grid)
{
    return (double)point_grid_cell_length(grid) / POINT_UNITS;
}

static inline Vec3 point_grid_to_finest(const PointGrid *grid, Vec3 point)
{
    point = vec3_scale(point, point_grid_scale(grid));
    point.v[2] += (double)grid->origin[2] / POINT_UNITS;
    return point;
}

#endif
