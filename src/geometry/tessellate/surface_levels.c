#include "geometry/tessellate/surface_levels.h"

static const double cells_between_samples = 16, most_samples_along_side = 16;

static Box cells_reached(const Grid *grid, Bounds bounds)
{
    Box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = grid->origin.v[axis], last = (double)(grid->cells[axis] - 1);
        cells.lo[axis] = (int64_t)fmin(fmax((bounds.min.v[axis] - origin) / grid->cell, 0), last);
        cells.hi[axis] = (int64_t)fmin(fmax((bounds.max.v[axis] - origin) / grid->cell, 0), last) + 1;
    }
    return cells;
}

int finest_level_within(const Nest *nest, Bounds bounds)
{
    for (int level = 0; level < nest_coarsest(nest); level++)
        if (region_next_within(&nest->regions[level].extent, cells_reached(&nest->grids[level], bounds),
                               &(int64_t){-1}))
            return level;
    return nest_coarsest(nest);
}

static void add_triangle(LevelMix *mix, const Nest *nest, Vec3 corner, Vec3 u, Vec3 v)
{
    const double side = fmax(vec3_length(u), vec3_length(v)) / nest->grids[0].cell;
    const int count = (int)fmin(floor(side / cells_between_samples) + 1, most_samples_along_side);
    const double area = vec3_length(vec3_cross(u, v)) / (count * (count + 1));
    for (int i = 0; i < count; i++) {
        for (int j = 0; i + j < count; j++) {
            const Vec3 way = vec3_add(vec3_scale(u, i + 1.0 / 3), vec3_scale(v, j + 1.0 / 3));
            const int level = nest_level_at(nest, vec3_add(corner, vec3_scale(way, 1.0 / count)));
            mix->area += area;
            mix->thinned_area += ldexp(area, nest_is_2d(nest) ? -level : -2 * level);
            mix->coarsest = level > mix->coarsest ? level : mix->coarsest;
        }
    }
}

void level_mix_add(LevelMix *mix, const Nest *nest, const Polygon *polygon)
{
    const Vec3 *corner = polygon->corner;
    for (int i = 2; i < polygon->count && nest_levels(nest) > 1; i++)
        add_triangle(mix, nest, corner[0], vec3_subtract(corner[i - 1], corner[0]),
                     vec3_subtract(corner[i], corner[0]));
}
