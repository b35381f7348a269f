/* No-slip walls. Each wall cell is redone from the old state, over what the bulk step wrote, with the
 * interpolated bounce-back of Bouzidi, Firdaouss and Lallemand (2001) on its cut links. Forces come from
 * the Galilean-invariant momentum exchange of Wen et al. (2014). */

INLINE bool has_link(uint32_t links, int link)
{
    return (links >> link & 1) != 0;
}

/* What arrives along each link. Where the way is cut, the cell's own population along it instead:
 * nothing behind a wall is ever read. */
INLINE void gather_arrivals(const Layout layout, STATE_IN(old), int64_t cell, uint32_t cut, bool is_flat,
                            real arriving[LINKS])
{
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        /* On a flat grid the three z variants come from one cell, which the compiler can then see. */
        const int path = is_flat ? link / 3 * 3 + 1 : link;
        const int64_t step = link_component(path, 0) + layout.row * link_component(path, 1) +
                             layout.plane * link_component(path, 2);
        real q[MOMENTS];
        load_cell(STATE(old), has_link(cut, LINKS - 1 - path) ? cell : cell - step, q);
        arriving[link] = population(q, link);
    }
}

INLINE real cross_component(const real a[3], const real b[3], int k)
{
    return FMA(a[(k + 1) % 3], b[(k + 2) % 3], -(a[(k + 2) % 3] * b[(k + 1) % 3]));
}

/* A surface as one wall cell sees it. */
typedef struct {
    real arm[3]; /* from the surface's centre to the cell's */
    real velocity[3], spin[3];
} Motion;

/* During the gentle start a share `ramp` of the surface's motion is replaced by the wind's. */
INLINE Motion surface_motion(GLOBAL const Surface *surface, GLOBAL const WallCell *wall, real ramp, real wind)
{
    Motion motion;
    UNROLL
    for (int k = 0; k < 3; k++) {
        motion.arm[k] = (real)(wall->at[k] - surface->anchor[k]) - REAL_FROM_BITS(surface->offset[k]);
        motion.velocity[k] = (REAL(1.0) - ramp) * REAL_FROM_BITS(surface->velocity[k]);
        motion.spin[k] = (REAL(1.0) - ramp) * REAL_FROM_BITS(surface->spin[k]);
    }
    motion.velocity[0] = FMA(ramp, wind, motion.velocity[0]);
    return motion;
}

/* Returns one cut link's population to the cell, and adds its force and moment to `load`. */
INLINE void bounce(GLOBAL const WallCell *wall, const real own[MOMENTS], const Motion *motion, int link,
                   bool is_flat, real arriving[LINKS], real load[6])
{
    const int back = LINKS - 1 - link;
    const real twice_fraction = (real)wall->fraction[is_flat ? link / 3 * 3 + 1 : link] / (real)HALF_LINK;
    real hit[3], speed[3], force[3], speed_along = REAL(0.0);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int c = is_flat && k == 2 ? 0 : link_component(link, k);
        hit[k] = c ? FMA(twice_fraction, REAL(0.5) * (real)c, motion->arm[k]) : motion->arm[k];
    }
    UNROLL
    for (int k = 0; k < 3; k++) {
        speed[k] = motion->velocity[k] + cross_component(motion->spin, hit, k);
        if (link_component(link, k))
            speed_along += (real)link_component(link, k) * speed[k];
    }
    const real out = population(own, link);
    const real push = REAL(6.0) * link_weight(link) * FMA(own[DENSITY], speed_along, speed_along);
    real in = out - push;
    if (twice_fraction > REAL(1.0))
        in = arriving[back] + (in - arriving[back]) / twice_fraction;
    else if (!has_link(wall->cut, back))
        in = FMA(REAL(1.0) - twice_fraction, arriving[link] - out, in);
    arriving[back] = in;
    if (has_link(wall->cut, SEALED_LINK))
        arriving[SEALED_LINK] += out - in;

    UNROLL
    for (int k = 0; k < 3; k++)
        force[k] = FMA(speed[k], in - out, (real)link_component(link, k) * (out + in));
    UNROLL
    for (int k = 0; k < 3; k++) {
        load[k] += force[k];
        load[3 + k] += cross_component(hit, force, k);
    }
}

INLINE void add_load(GLOBAL Load *total, const real load[6], real arm_scale)
{
    UNROLL
    for (int k = 0; k < 6; k++) {
        const real term = k < 3 ? load[k] : load[k] * arm_scale;
        if (term > -(real)LOAD_LIMIT && term < (real)LOAD_LIMIT)
            total->sum[k] += (int64_t)(term * (real)((int64_t)1 << LOAD_BITS));
        else
            total->overflows++;
    }
}

/* Populations to the moments that collide() takes, one axis at a time. */
INLINE void sum_moments(const real arriving[LINKS], real m[3][3][3])
{
    UNROLL
    for (int k = 0; k < 9; k++)
        join(arriving[9 + k], REAL(2.0) * arriving[18 + k], REAL(2.0) * arriving[k], &m[0][k / 3][k % 3],
             &m[1][k / 3][k % 3], &m[2][k / 3][k % 3]);
    UNROLL
    for (int k = 0; k < 9; k++) {
        const int a = k / 3, c = k % 3;
        join(m[a][1][c], REAL(2.0) * m[a][2][c], REAL(2.0) * m[a][0][c], &m[a][0][c], &m[a][1][c],
             &m[a][2][c]);
    }
    UNROLL
    for (int k = 0; k < Z_LINES; k++) {
        real *line = z_line(m, k);
        join(line[1], REAL(2.0) * line[2], REAL(2.0) * line[0], &line[0], &line[1], &line[2]);
    }
}

#define WALL_BUFFERS                                                                                         \
    STATE_IN(old), STATE_OUT(next), GLOBAL const WallCell *RESTRICT walls,                                   \
        GLOBAL const Patch *RESTRICT patches, GLOBAL const Surface *RESTRICT surfaces,                       \
        GLOBAL const Number *RESTRICT wind, GLOBAL Load *RESTRICT loads

INLINE void redo_wall_cell(const WallArgs args, int64_t item, bool is_flat, WALL_BUFFERS)
{
    if (item >= args.count)
        return;
    GLOBAL const WallCell *wall = &walls[args.first + item];
    const int64_t cell = cell_index(args.layout, wall->at[0], wall->at[1], wall->at[2]);
    const real local_wind = wind_at(wind, args.layout, wall->at[1], wall->at[2]);
    real arriving[LINKS], q[MOMENTS], m[3][3][3];
    gather_arrivals(args.layout, STATE(old), cell, wall->cut, is_flat, arriving);
    load_cell(STATE(old), cell, q);

    for (int i = 0; i < wall->patch_count; i++) {
        const Patch patch = patches[wall->first_patch + i];
        GLOBAL const Surface *surface = &surfaces[patch.surface];
        const Motion motion = surface_motion(surface, wall, REAL_FROM_BITS(args.ramp), local_wind);
        real load[6] = {0};
        UNROLL
        for (int link = 0; link < LINKS; link++) {
            const int path = is_flat ? link / 3 * 3 + 1 : link;
            if (path != LINKS / 2 && has_link(patch.links, path))
                bounce(wall, q, &motion, link, is_flat, arriving, load);
        }
        if (patch.load >= 0)
            add_load(&loads[patch.load], load, REAL_FROM_BITS(surface->arm_scale));
    }

    sum_moments(arriving, m);
    collide(m, args.fluid, q);
    store_cell(STATE(next), cell, q);
}

KERNEL void redo_walls(ARGUMENTS(WallArgs), WALL_BUFFERS)
{
    redo_wall_cell(args, WORK_ITEM, false, STATE(old), STATE(next), walls, patches, surfaces, wind, loads);
}

KERNEL void redo_walls_flat(ARGUMENTS(WallArgs), WALL_BUFFERS)
{
    redo_wall_cell(args, WORK_ITEM, true, STATE(old), STATE(next), walls, patches, surfaces, wind, loads);
}

/* Sums a span of loads, and clears them. */
KERNEL void collect_loads(ARGUMENTS(CountArgs), GLOBAL const LoadSpan *RESTRICT spans,
                          GLOBAL Load *RESTRICT loads, GLOBAL LoadTotal *RESTRICT totals)
{
    if (WORK_ITEM >= args.count)
        return;
    const LoadSpan span = spans[WORK_ITEM];
    const Load cleared = {{0}, 0};
    LoadTotal total = {{{0, 0}}, 0};
    for (int32_t i = span.first; i < span.first + span.count; i++) {
        const Load load = loads[i];
        loads[i] = cleared;
        UNROLL
        for (int k = 0; k < 6; k++)
            total.sum[k] = exact_add(total.sum[k], exact_from(load.sum[k]));
        total.overflows += load.overflows;
    }
    totals[WORK_ITEM] = total;
}
