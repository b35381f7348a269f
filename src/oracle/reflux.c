#include "oracle/reflux.h"

#include <string.h>

#include "oracle/wall_fluxes.h"
#include "wall_model/wall_model.h"

static int account_of(const OracleLevel *level, const int64_t cell[3])
{
    return level->component[box_offset(level->voxels.box, cell)];
}

static void follow_link(const OracleLevel *level, const int64_t cell[3], int link, int64_t end[3])
{
    for (int axis = 0; axis < 3; axis++)
        end[axis] = cell[axis] + link_step(link, axis);
    grid_wrap(level->grid, end, end);
    for (int axis = 0; axis < 3; axis++)
        end[axis] = end[axis] < 0 || end[axis] >= level->grid->cells[axis] ? cell[axis] : end[axis];
}

/* Every wall turns a population back, except a moving no-slip face. */
static double mass_sent(const OracleLevel *level, const int64_t cell[3], int link)
{
    const Populations *sent = oracle_now(level, cell);
    const CutCell *cut = voxels_find_cut(&level->voxels, cell);
    const bool is_modelled = cut && wall_model_has_cell(level->spec, cut);
    const bool is_closed = cut && (cut->cut >> link & 1) &&
                           (is_modelled || cut->surface[link] >= SURFACE_FIRST_BODY ||
                            level->grid->faces[cut->surface[link] / 2][cut->surface[link] % 2] == FACE_WALL);
    const double mass = is_closed ? 0 : sent->f[link] - populations_weight(link);
    if (!is_modelled)
        return mass;
    const Cumulants state = populations_to_cumulants(sent);
    return mass + oracle_aperture_half(level, &level->wall_cells[cut - level->voxels.cut_cells].volume, link,
                                       &state);
}

static void count_cell(const OracleLevel *level, const Region *extent, const int64_t cell[3], double scale,
                       OracleAccount *accounts)
{
    const bool starts_inside = region_contains(extent, cell);
    for (int link = 0; link < LINK_COUNT && oracle_is_fluid(level, cell); link++) {
        int64_t end[3];
        follow_link(level, cell, link, end);
        if (region_contains(extent, end) != starts_inside && oracle_is_fluid(level, end))
            accounts[account_of(level, cell)].owed +=
                (starts_inside ? -scale : scale) * mass_sent(level, cell, link);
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
                       parent->accounts);
        for (RegionCursor in = {0}; stepping == child && region_next_cell(&fine, &in);)
            count_cell(child, &child->regions->extent, in.cell, -1, parent->accounts);
    }
}

static void pay(const OracleLevel *parent, OracleLevel *level, const int64_t cell[3])
{
    const OracleAccount *account = &parent->accounts[account_of(level, cell)];
    if (oracle_is_fluid(level, cell) && account->cells > 0)
        populations_add_density(oracle_next(level, cell), account->owed / account->cells);
}

/* Counts the children of the first covered layer, or pays them and that layer. */
static void visit_layer(OracleLevel *parent, OracleLevel *child, bool pays)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->covered[0], &at);) {
        if (region_contains(&parent->regions->covered[1], at.cell))
            continue;
        if (pays)
            pay(parent, parent, at.cell);
        Box children = oracle_children(child, at.cell);
        const Region fine = region_view(&children);
        for (RegionCursor in = {0}; region_next_cell(&fine, &in);) {
            if (pays)
                pay(parent, child, in.cell);
            else if (oracle_is_fluid(child, in.cell))
                parent->accounts[account_of(child, in.cell)].cells++;
        }
    }
}

void oracle_reflux_settle(OracleLevel *parent, OracleLevel *child)
{
    visit_layer(parent, child, false);
    visit_layer(parent, child, true);
    memset(parent->accounts, 0, (size_t)parent->account_count * sizeof *parent->accounts);
}
