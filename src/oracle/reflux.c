#include "oracle/reflux.h"

/* Of a cell: towards its low side (-1) or its high side (1) along an axis. */
typedef struct {
    int axis, outward;
} Face;

static void step_across(const Grid *grid, const int64_t cell[3], Face face, int64_t beyond[3])
{
    for (int axis = 0; axis < 3; axis++)
        beyond[axis] = cell[axis] + (axis == face.axis ? face.outward : 0);
    grid_wrap(grid, beyond, beyond);
}

static Box children_at(const OracleLevel *child, const int64_t parent[3], Face face)
{
    Box children = oracle_children(child, parent);
    if (face.outward > 0)
        children.lo[face.axis]++;
    else
        children.hi[face.axis]--;
    return children;
}

/* Whether a wall there may itself make or lose mass. */
static bool may_leak(const OracleLevel *level, const int64_t cell[3])
{
    if (!oracle_is_fluid(level, cell))
        return true;
    const CutCell *cut = voxels_find_cut(&level->voxels, cell);
    for (int link = 0; cut && link < LINK_COUNT; link++) {
        const int surface = cut->surface[link];
        if ((cut->cut >> link & 1) &&
            (surface >= SURFACE_FIRST_BODY || level->grid->faces[surface / 2][surface % 2] == FACE_MOVING ||
             level->spec->model.walls == WALLS_MODELLED))
            return true;
    }
    return false;
}

static bool side_may_leak(const OracleLevel *parent, const OracleLevel *child, const int64_t cell[3],
                          Face face)
{
    Box children = children_at(child, cell, face);
    const Region fine = region_view(&children);
    for (RegionCursor at = {0}; region_next_cell(&fine, &at);)
        if (may_leak(child, at.cell))
            return true;
    return may_leak(parent, cell);
}

static bool is_refluxed(const OracleLevel *parent, const OracleLevel *child, const int64_t covered[3],
                        Face face)
{
    int64_t beyond[3];
    step_across(parent->grid, covered, face, beyond);
    return box_contains(box_of_size(parent->grid->cells), beyond) &&
           !region_contains(&parent->regions->covered[0], beyond) &&
           !side_may_leak(parent, child, covered, face) &&
           !side_may_leak(parent, child, beyond, (Face){face.axis, -face.outward});
}

static bool is_behind_wall(const Grid *grid, const int64_t cell[3])
{
    for (int axis = 0; axis < 3; axis++)
        if ((cell[axis] < 0 || cell[axis] >= grid->cells[axis]) &&
            face_is_wall(grid->faces[axis][cell[axis] >= 0]))
            return true;
    return false;
}

/* The mass that streaming takes out through a cell's face. A link is followed along the axes, one at a time,
 * and each of the six orders carries a sixth of it. The opposite link retraces those paths. */
static double outflow(const OracleLevel *level, const int64_t cell[3], Face face)
{
    static const int turns[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    double mass = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        for (int order = 0; order < 6 && link_step(link, face.axis) == face.outward; order++) {
            int64_t start[3], end[3];
            for (int axis = 0; axis < 3; axis++) {
                const bool is_earlier = turns[order][axis] < turns[order][face.axis];
                start[axis] = cell[axis] - (is_earlier ? link_step(link, axis) : 0);
                end[axis] = start[axis] + link_step(link, axis);
            }
            if (!is_behind_wall(level->grid, start) && !is_behind_wall(level->grid, end))
                mass += oracle_now(level, start)->f[link] - oracle_now(level, end)->f[LINK_COUNT - 1 - link];
        }
    }
    return mass / 6;
}

/* As a change in the density of their parent. */
static double outflow_of_children(const OracleLevel *child, const int64_t parent[3], Face face)
{
    Box children = children_at(child, parent, face);
    const Region fine = region_view(&children);
    double mass = 0;
    for (RegionCursor at = {0}; region_next_cell(&fine, &at);)
        mass += outflow(child, at.cell, face);
    return mass / (double)box_cells(oracle_children(child, parent));
}

void oracle_reflux_count(OracleLevel *parent, const OracleLevel *child, const OracleLevel *stepping)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->covered[0], &at);) {
        if (region_contains(&parent->regions->covered[1], at.cell))
            continue;
        for (int i = 0; i < 6; i++) {
            const Face face = {i / 2, i % 2 ? 1 : -1};
            if (is_refluxed(parent, child, at.cell, face))
                parent->mass_owed[box_offset(parent->padded, at.cell)] +=
                    stepping == parent ? -outflow(parent, at.cell, face)
                                       : outflow_of_children(child, at.cell, face);
        }
    }
}

void oracle_reflux_settle(OracleLevel *parent, OracleLevel *child)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->covered[0], &at);) {
        if (region_contains(&parent->regions->covered[1], at.cell))
            continue;
        double *owed = &parent->mass_owed[box_offset(parent->padded, at.cell)];
        populations_add_density(oracle_next(parent, at.cell), *owed);
        Box children = oracle_children(child, at.cell);
        const Region fine = region_view(&children);
        for (RegionCursor in = {0}; region_next_cell(&fine, &in);)
            populations_add_density(oracle_next(child, in.cell), *owed);
        *owed = 0;
    }
}
