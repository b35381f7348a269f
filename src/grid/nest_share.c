/* How a wall's load passes from one level to the next. */
#include "grid/nest.h"

#include <math.h>

/* Of the finer levels, at a cell's centre: 0 if it is not covered, and 1 in the overlap's last layer. */
static double finer_share_of(const Nest *nest, int level, int64_t cell[3])
{
    grid_nearest_cell(&nest->grids[level], cell, cell);
    int depth = 0;
    while (depth < NEST_OVERLAP && region_contains(&nest->regions[level].covered[depth], cell))
        depth++;
    return (double)depth / NEST_OVERLAP;
}

/* Trilinear between those, and exact where they are all alike. */
static double finer_share(const Nest *nest, int level, Vec3 point, Vec3 *gradient)
{
    double first = 0, change = 0;
    *gradient = vec3(0, 0, 0);
    for (int corner = 0; corner < (nest_is_2d(nest) ? 4 : 8); corner++) {
        int64_t cell[3] = {0};
        double weights[3] = {1, 1, 1}, slopes[3] = {0};
        for (int axis = 0; axis < (nest_is_2d(nest) ? 2 : 3); axis++) {
            const double low = floor(point.v[axis] - 0.5), beyond = point.v[axis] - 0.5 - low;
            const bool is_high = corner >> axis & 1;
            cell[axis] = (int64_t)low + is_high;
            weights[axis] = is_high ? beyond : 1 - beyond;
            slopes[axis] = is_high ? 1 : -1;
        }
        const double value = finer_share_of(nest, level, cell);
        first = corner == 0 ? value : first;
        change += (value - first) * weights[0] * weights[1] * weights[2];
        for (int axis = 0; axis < 3; axis++)
            gradient->v[axis] +=
                (value - first) * slopes[axis] * weights[(axis + 1) % 3] * weights[(axis + 2) % 3];
    }
    return first + change;
}

double nest_share(const Nest *nest, int level, Vec3 point, Vec3 *gradient)
{
    Vec3 of_finer = {{0}}, with_own = {{0}};
    double share =
        level < nest_coarsest(nest) ? finer_share(nest, level + 1, vec3_scale(point, 0.5), &with_own) : 1;
    if (level > 0)
        share -= finer_share(nest, level, point, &of_finer);
    if (gradient)
        *gradient = vec3_subtract(vec3_scale(with_own, 0.5), of_finer);
    return share;
}
