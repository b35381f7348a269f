#include "oracle/reflux.h"

static int account_of(const OracleLevel *level, const int64_t cell[3])
{
    return grid_has_face(level->grid, FACE_OUTLET) && level->is_sealed[box_offset(level->voxels.box, cell)];
}

/* Gives false if a body or a still wall turns the link back. */
static bool follow_link(const OracleLevel *level, const int64_t cell[3], int link, int64_t end[3])
{
    const CutCell *cut = voxels_find_cut(&level->voxels, cell);
    if (cut && (cut->cut >> link & 1) &&
        (cut->surface[link] >= SURFACE_FIRST_BODY ||
         level->grid->faces[cut->surface[link] / 2][cut->surface[link] % 2] == FACE_WALL))
        return false;
    for (int axis = 0; axis < 3; axis++)
        end[axis] = cell[axis] + link_step(link, axis);
    grid_wrap(level->grid, end, end);
    for (int axis = 0; axis < 3; axis++)
        end[axis] = end[axis] < 0 || end[axis] >= level->grid->cells[axis] ? cell[axis] : end[axis];
    return true;
}

static void count_cell(const OracleLevel *level, const Region *extent, const int64_t cell[3], double scale,
                       double owed[2])
{
    const bool starts_inside = region_contains(extent, cell);
    for (int link = 0; link < LINK_COUNT && oracle_is_fluid(level, cell); link++) {
        int64_t end[3];
        if (follow_link(level, cell, link, end) && region_contains(extent, end) != starts_inside &&
            oracle_is_fluid(level, end))
            owed[account_of(level, cell)] += (starts_inside ? -scale : scale) *
                                             (oracle_now(level, cell)->f[link] - populations_weight(link));
    }
}

/* Cells deeper than the first covered layer, or beyond the buffer, have no such links. */
void oracle_reflux_count(OracleLevel *parent, const OracleLevel *child, const OracleLevel *stepping)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->active, &at);) {
        Box children = oracle_children(child, at.cell);
        if (region_contains(&parent->regions->covered[1], at.cell) ||
            !region_contains(&child->regions->active, children.lo))
            continue;
        const Region fine = region_view(&children);
        if (stepping == parent)
            count_cell(parent, &parent->regions->covered[0], at.cell, (double)box_cells(children),
                       parent->mass_owed);
        for (RegionCursor in = {0}; stepping == child && region_next_cell(&fine, &in);)
            count_cell(child, &child->regions->extent, in.cell, -1, parent->mass_owed);
    }
}

/* Counts the children of the first covered layer, or with `shares` pays them and that layer. */
static void visit_layer(OracleLevel *parent, OracleLevel *child, double counts[2], const double *shares)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->covered[0], &at);) {
        if (region_contains(&parent->regions->covered[1], at.cell))
            continue;
        if (shares && oracle_is_fluid(parent, at.cell))
            populations_add_density(oracle_next(parent, at.cell), shares[account_of(parent, at.cell)]);
        Box children = oracle_children(child, at.cell);
        const Region fine = region_view(&children);
        for (RegionCursor in = {0}; region_next_cell(&fine, &in);) {
            if (!oracle_is_fluid(child, in.cell))
                continue;
            counts[account_of(child, in.cell)]++;
            if (shares)
                populations_add_density(oracle_next(child, in.cell), shares[account_of(child, in.cell)]);
        }
    }
}

void oracle_reflux_settle(OracleLevel *parent, OracleLevel *child)
{
    double counts[2] = {0}, shares[2];
    visit_layer(parent, child, counts, NULL);
    for (int account = 0; account < 2; account++) {
        shares[account] = counts[account] > 0 ? parent->mass_owed[account] / counts[account] : 0;
        parent->mass_owed[account] = 0;
    }
    visit_layer(parent, child, counts, shares);
}
