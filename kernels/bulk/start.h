/* The initial flow: the wind, a Taylor-Green vortex and noise, each with an amplitude that may be 0. */

/* `waves` holds the sine and cosine of each cell's phase: the layout's x, then its y, then its z. */
INLINE void set_vortex(const StartArgs args, GLOBAL const Number *waves, const int32_t at[3], real q[MOMENTS])
{
    real sine[3], cosine[3], doubled[3], k[3];
    int64_t table = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        sine[axis] = REAL_FROM_BITS(waves[2 * (table + at[axis] - args.layout.lo[axis])]);
        cosine[axis] = REAL_FROM_BITS(waves[2 * (table + at[axis] - args.layout.lo[axis]) + 1]);
        doubled[axis] = (cosine[axis] - sine[axis]) * (cosine[axis] + sine[axis]);
        k[axis] = REAL_FROM_BITS(args.wavenumber[axis]);
        table += args.layout.size[axis];
    }
    const real a = REAL_FROM_BITS(args.vortex[0]), b = REAL_FROM_BITS(args.vortex[1]);
    q[UX] = a * sine[0] * cosine[1] * cosine[2];
    q[UY] = -b * cosine[0] * sine[1] * cosine[2];

    /* The pressure that balances the vortex, so that it starts without sound. */
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const real amplitude = axis ? b : a, share = k[axis] * k[axis] / FMA(k[axis], k[axis], k[2] * k[2]);
        q[DENSITY] += REAL(0.375) * amplitude * amplitude * doubled[axis] * FMA(share, doubled[2], REAL(1.0));
    }

    /* After a collision S = -2/3 (tau - 1) times the rate of strain. */
    const real response =
        (REAL(1.0) - REAL_FROM_BITS(args.fluid.relaxation_time)) * REAL(0.33333333333333333333);
    q[SXX] = REAL(2.0) * response * a * k[0] * cosine[0] * cosine[1] * cosine[2];
    q[SYY] = -q[SXX];
    q[SXY] = response * (b * k[0] - a * k[1]) * sine[0] * sine[1] * cosine[2];
    q[SXZ] = -response * a * k[2] * sine[0] * cosine[1] * sine[2];
    q[SYZ] = response * b * k[2] * cosine[0] * sine[1] * sine[2];
}

/* Evenly spread over [-1, 1), from the cell's global number alone. */
INLINE real noise_at(uint64_t seed, int64_t number, int axis)
{
    const uint64_t bits = scramble(scramble(seed) + (uint64_t)(3 * number + axis));
    return (real)((int32_t)(bits >> 40) - (1 << 23)) / (real)(1 << 23);
}

INLINE bool is_within(const Layout layout, const int32_t at[3])
{
    bool is_inside = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        is_inside &= (at[axis] >= layout.lo[axis]) & (at[axis] < layout.lo[axis] + layout.size[axis]);
    return is_inside;
}

KERNEL void start_flow(ARGUMENTS(StartArgs), STATE_OUT(state), GLOBAL const int32_t *RESTRICT bricks,
                       GLOBAL const Number *RESTRICT wind, GLOBAL const Number *RESTRICT waves)
{
    const int64_t end = lesser((WORK_ITEM + 1) * args.run, args.layout.count);
    for (int64_t index = greater(WORK_ITEM * args.run, args.layout.origin); index < end; index++) {
        int32_t at[3];
        find_cell(args.layout, bricks, index, at);
        if (!is_within(args.layout, at))
            continue;
        const int64_t number = cell_number(args.numbering, at);
        real q[MOMENTS] = {0};
        if (args.vortex[0] != 0)
            set_vortex(args, waves, at, q);
        q[UX] += REAL_FROM_BITS(args.wind_share) * wind_at(wind, args.layout, at[1], at[2]);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            if (args.noise[axis] != 0)
                q[UX + axis] += REAL_FROM_BITS(args.noise[axis]) * noise_at(args.seed, number, axis);
            /* The half-step force shift: a stored velocity is half a step's force ahead of the fluid's. */
            q[UX + axis] += REAL(0.5) * REAL_FROM_BITS(args.fluid.acceleration[axis]);
        }
        vreal lanes[MOMENTS];
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            lanes[k] = SPLAT(q[k]);
        store_span(args.layout.coding, STATE(state), index, 1, lanes,
                   dither_at(0, TAGS_FROM((uint32_t)number)));
    }
}
