/* Loads the lists of wall cells into the lanes of a work item, which takes LANES consecutive cells. */

typedef struct {
    GLOBAL const WallCell *walls;
    int count; /* lanes beyond these compute whatever is listed next, and write nothing */
    int most_link_groups;
    vbits cut, fractions[LINKS / 4 + 1];
    vreal wind;
    Neighbours cells;
} WallBatch;

/* One link group of each cell. A cell that has no more groups has no links here. */
typedef struct {
    vbits links;
    Motion motion;
    vreal arm_scale;
    int32_t load[LANES], share[LANES];
} LinkGroupBatch;

INLINE LaneMask has_link(vbits links, int link)
{
    return (links & 1U << link) != 0;
}

/* Without the bit that marks a sealed cavity. */
INLINE vbits cut_links(const WallBatch *batch)
{
    return batch->cut & ~(1U << SEALED_LINK);
}

/* A cavity that is marked as sealed has no ramp: no-slip walls that moved with the wind would compress its
 * fluid at one end. */
INLINE vreal ramp_of(const WallBatch *batch, real ramp)
{
    return SELECT(has_link(batch->cut, SEALED_LINK), CONSTANT(0.0), SPLAT(ramp));
}

/* On a 2D grid the three z variants of a link take one path. */
INLINE int link_path(int link, bool is_2d)
{
    return is_2d ? link / 3 * 3 + 1 : link;
}

/* `left` counts the listed cells from `first` on. */
INLINE void read_walls(const Layout layout, GLOBAL const WallCell *first, int64_t left,
                       GLOBAL const Number *wind, WallBatch *batch)
{
    batch->walls = first;
    batch->count = left > LANES - 1 ? LANES : (int)left;
    batch->most_link_groups = 0;
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const WallCell *wall = &batch->walls[lane];
        read_neighbourhood(&wall->cells, lane, &batch->cells);
        LANE(batch->cut, lane) = wall->cut;
        UNROLL
        for (int word = 0; word <= LINKS / 4; word++)
            LANE(batch->fractions[word], lane) = wall->bytes[word];
        LANE(batch->wind, lane) = wind_at(wind, layout, wall->at[1], wall->at[2]);
        if (WALL_GROUP_COUNT(wall) > batch->most_link_groups)
            batch->most_link_groups = WALL_GROUP_COUNT(wall);
    }
}

/* The cell along a link from each, or the cell itself where the link is among the `unread`. */
INLINE void load_along(const Layout layout, STATE_IN(state), const WallBatch *batch, vbits unread, int link,
                       const vreal own[MOMENTS], vreal q[MOMENTS])
{
    const vindex index = neighbour_at(&batch->cells, layout.row, layout.plane, link_component(link, 0),
                                      link_component(link, 1), link_component(link, 2));
    load_cells_unless(layout.coding, STATE(state), index, has_link(unread, link), batch->cells.index, own, q);
}

INLINE vbits read_tags(const WallBatch *batch, const Numbering numbering)
{
    vbits tags = {0};
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const int32_t *at = batch->walls[lane].at;
        LANE(tags, lane) = cell_tag(numbering, at[0], at[1], at[2]);
    }
    return tags;
}

/* Rounded as a division is (Markstein 1990), but without its branch for extreme arguments. */
INLINE vreal quotient(vreal dividend, vreal divisor, vreal inverse)
{
    const vreal estimate = dividend * inverse;
    return FMA(FMA(-estimate, divisor, dividend), inverse, estimate);
}

/* Twice the share of a link that lies in the fluid. */
INLINE vreal twice_fraction_of(const WallBatch *batch, int link)
{
    return quotient(TO_REAL(batch->fractions[link / 4] >> link % 4 * 8 & 0xFF), SPLAT((real)HALF_LINK),
                    SPLAT(REAL(1.0) / (real)HALF_LINK));
}

INLINE void read_link_groups(const WallBatch *batch, int index, GLOBAL const LinkGroup *link_groups,
                             GLOBAL const Surface *surfaces, LinkGroupBatch *link_group)
{
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const WallCell *wall = &batch->walls[lane];
        const bool is_listed = index < WALL_GROUP_COUNT(wall);
        GLOBAL const LinkGroup *listed = &link_groups[is_listed ? wall->first_link_group + index : 0];
        LANE(link_group->links, lane) = is_listed ? listed->links : 0;
        link_group->load[lane] = is_listed ? listed->load : -1;
        link_group->share[lane] = listed->share;
        LANE(link_group->arm_scale, lane) = REAL_FROM_BITS(surfaces[listed->surface].arm_scale);
        read_motion(&surfaces[listed->surface], wall->at, lane, &link_group->motion);
    }
}

#ifndef ADD_TO
#define ADD_TO(address, value) (*(address) += (value))
#endif

INLINE void add_load(GLOBAL Load *total, const real load[6], real arm_scale)
{
    UNROLL
    for (int k = 0; k < 6; k++) {
        const real term = k < 3 ? load[k] : load[k] * arm_scale;
        if (term > -(real)LOAD_LIMIT && term < (real)LOAD_LIMIT)
            ADD_TO(&total->sum[k], (int64_t)(term * (real)((int64_t)1 << LOAD_BITS)));
        else
            total->overflows++;
    }
}

INLINE void take_share(GLOBAL const LoadShare *share, real density, const real arm[3], real load[6])
{
    const real closure[3] = {(real)share->closure[0] * density, (real)share->closure[1] * density,
                             (real)share->closure[2] * density};
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        load[k] = FMA((real)share->weight, load[k], closure[k]);
        load[3 + k] = FMA((real)share->weight, load[3 + k], FMA(arm[i], closure[j], -(arm[j] * closure[i])));
    }
}

/* Adds each link group's force and moment to its sums. */
INLINE void add_loads(const WallBatch *batch, const LinkGroupBatch *link_group, const vreal load[6],
                      vreal density, GLOBAL const LoadShare *shares, GLOBAL Load *loads)
{
    for (int lane = 0; lane < batch->count; lane++) {
        if (link_group->load[lane] < 0)
            continue;
        real own[6];
        UNROLL
        for (int k = 0; k < 6; k++)
            own[k] = LANE(load[k], lane);
        add_load(&loads[link_group->load[lane]], own, LANE(link_group->arm_scale, lane));
        if (link_group->share[lane] < 0)
            continue;
        GLOBAL const LoadShare *share = &shares[link_group->share[lane]];
        const vreal *arms = link_group->motion.arm;
        const real arm[3] = {LANE(arms[0], lane), LANE(arms[1], lane), LANE(arms[2], lane)};
        take_share(share, LANE(density, lane), arm, own);
        add_load(&loads[share->load], own, LANE(link_group->arm_scale, lane));
    }
}
