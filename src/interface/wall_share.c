#include "interface/wall_share.h"

#include "geometry/query/nearest.h"

static bool is_beside_covered(const Nest *nest, int level, const int64_t cell[3])
{
    const Grid *grid = &nest->grids[level];
    const Region *covered = &nest->regions[level].covered[0];
    Box round = box_round(cell, 1);
    if (nest_is_2d(nest))
        round.lo[2] = 0, round.hi[2] = 1;
    int64_t index = -1;
    if (covered->count == 0 || box_encloses(box_of_size(grid->cells), round))
        return region_next_within(covered, round, &index);
    const Region cells = region_view(&round);
    for (RegionCursor at = {0}; region_next_cell(&cells, &at);) {
        int64_t wrapped[3];
        grid_wrap(grid, at.cell, wrapped);
        if (region_contains(covered, wrapped))
            return true;
    }
    return false;
}

WallRole wall_role_of(const Nest *nest, int level, const int64_t cell[3])
{
    const NestLevel *own = &nest->regions[level];
    const int64_t parent[3] = {cell[0] / 2, cell[1] / 2, cell[2] / 2};
    if (level < nest_coarsest(nest) && !region_contains(&own[1].covered[NEST_OVERLAP], parent))
        return region_contains(&own->prolonged, cell) ? WALL_ROLE_IGNORED : WALL_ROLE_SHARED;
    if (level == 0 || !is_beside_covered(nest, level, cell))
        return WALL_ROLE_WHOLE;
    return region_contains(&own->restricted, cell) ? WALL_ROLE_IGNORED : WALL_ROLE_SHARED;
}

/* Midpoints often lie on the share's kinks, where the gradient of one side alone would break symmetry. */
static double share_at(const Nest *nest, int level, Vec3 point, Vec3 *gradient)
{
    const Vec3 nudge = {{0x1p-28, 0x1p-28, 0x1p-28}};
    Vec3 below, above;
    const double share = nest_share(nest, level, vec3_subtract(point, nudge), &below) +
                         nest_share(nest, level, vec3_add(point, nudge), &above);
    *gradient = vec3_scale(vec3_add(below, above), 0.5);
    return share / 2;
}

/* In 2D a link's three z variants take one path. */
static Vec3 path_of(const Nest *nest, int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), nest_is_2d(nest) ? 0 : link_step(link, 2));
}

/* Over a closed body, a level's links with the share at their midpoints add up to the share's gradient over
 * its solid cells. The term in the fraction turns that volume into the true one, which both levels have in
 * common, and where their gradients cancel. */
WallShare wall_share_of(const Nest *nest, int level, const CutCell *cell, uint32_t links)
{
    const Vec3 centre = nearest_cell_centre(cell->cell);
    Vec3 staircase = {{0}}, shared = {{0}};
    double total = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        if (!(links >> link & 1))
            continue;
        const Vec3 path = path_of(nest, link);
        const double area = link_area(link) / (double)LINK_AREA_UNITS,
                     beyond = cell->fraction[link] / (double)FRACTION_UNITS - 0.5;
        Vec3 gradient;
        const double share = share_at(nest, level, vec3_add(centre, vec3_scale(path, 0.5)), &gradient);
        shared = vec3_add(shared,
                          vec3_scale(vec3_add(vec3_scale(path, share), vec3_scale(gradient, beyond)), area));
        staircase = vec3_add(staircase, vec3_scale(path, area));
        total += area;
    }
    const double weight = nest_share(nest, level, vec3_add(centre, vec3_scale(staircase, 0.5 / total)), NULL);
    return (WallShare){weight, vec3_scale(vec3_subtract(shared, vec3_scale(staircase, weight)), 1.0 / 3)};
}
