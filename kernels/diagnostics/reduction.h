/* Sums, extremes and a digest of a box's fluid cells. Work items loop over owned cells only, so padding and
 * ghosts never count, and there is no last block to pad. */

/* Judged by their bits, since isnan() and isinf() answer differently from one dialect to the next. */
INLINE uint64_t magnitude_bits(real value)
{
    return REAL_TO_BITS(value) & (((uint64_t)1 << (PRECISION - 1)) - 1);
}

#define INFINITY_BITS (PRECISION == 32 ? (uint64_t)0xFF << 23 : (uint64_t)0x7FF << 52)

/* A density or a velocity of this size has diverged, or saturated. */
INLINE real limit_of(const FixedPoint scale)
{
    return STORAGE == 16 ? REAL_FROM_BITS((Number)scale.limit) : REAL(1.0);
}

INLINE uint64_t largest_magnitude(const real *values, int count)
{
    uint64_t largest = 0;
    UNROLL
    for (int k = 0; k < count; k++)
        largest = magnitude_bits(values[k]) > largest ? magnitude_bits(values[k]) : largest;
    return largest;
}

INLINE ExactSum add_fixed(ExactSum sum, real value)
{
    return exact_add(sum, exact_from((int64_t)(value * (real)((int64_t)1 << REDUCTION_BITS))));
}

INLINE vreal speed_squared_of(const vreal q[MOMENTS], const Fluid fluid)
{
    vreal u[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        u[k] = FMA(CONSTANT(-0.5), SPLAT(REAL_FROM_BITS(fluid.acceleration[k])), q[UX + k]);
    return FMA(u[0], u[0], FMA(u[1], u[1], u[2] * u[2]));
}

/* A work item meets its cells in rising order of their numbers, so the first of equals stays. */
INLINE void reduce_flow(Reduction *reduction, real density, real speed_squared, int64_t number)
{
    const int64_t speed_key = (int64_t)REAL_TO_BITS(speed_squared);
    const int64_t density_key = reduction_key(REAL_TO_BITS(density), PRECISION);
    reduction->speed_squared = add_fixed(reduction->speed_squared, speed_squared);
    reduction->density = add_fixed(reduction->density, density);
    if (speed_key > reduction->speed_squared_max) {
        reduction->speed_squared_max = speed_key;
        reduction->fastest = number;
    }
    reduction->speed_squared_min = lesser(reduction->speed_squared_min, speed_key);
    reduction->density_min = lesser(reduction->density_min, density_key);
    reduction->density_max = greater(reduction->density_max, density_key);
}

INLINE void add_to_digest(Reduction *reduction, const real q[MOMENTS], int64_t number)
{
    uint64_t hash = scramble((uint64_t)number);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        hash = scramble(hash ^ REAL_TO_BITS(q[k]));
    reduction->digest[0] += hash;
    reduction->digest[1] += scramble(hash);
}

INLINE void reduce_cell(Reduction *reduction, const Coding coding, const real q[MOMENTS], real speed_squared,
                        bool is_thorough, int64_t number)
{
    const uint64_t stress = is_thorough ? largest_magnitude(q + SXX, 6) : 0;
    reduction->fluid++;
    if (magnitude_bits(q[DENSITY]) < magnitude_bits(limit_of(coding.density)) &&
        largest_magnitude(q + UX, 3) < magnitude_bits(limit_of(coding.velocity)) && stress < INFINITY_BITS) {
        reduce_flow(reduction, q[DENSITY], speed_squared, number);
        if (is_thorough)
            add_to_digest(reduction, q, number);
        return;
    }
    if (STORAGE != 16 && (largest_magnitude(q, 4) >= INFINITY_BITS || stress >= INFINITY_BITS))
        reduction->not_finite++;
    else
        reduction->runaway++;
    reduction->first_bad = lesser(reduction->first_bad, number);
}

#if LANES > 1
/* The inverse of reduction_key(). The extremes of no cells come out as NaN, which nothing lies within. */
INLINE real from_key(int64_t key)
{
    return key < 0 ? -REAL_FROM_BITS(-key) : REAL_FROM_BITS(key);
}

INLINE LaneMask lies_within(vreal value, int64_t least_key, int64_t greatest_key)
{
    return (value >= from_key(least_key)) & (value <= from_key(greatest_key));
}

INLINE ExactSum add_lanes(ExactSum sum, vreal values)
{
    /* Values are below 4, so the sum of two fits 64 bits. */
    const vreal scaled = values * (real)((int64_t)1 << REDUCTION_BITS);
    UNROLL
    for (int lane = 0; lane < LANES; lane += 2)
        sum = exact_add(sum, exact_from((int64_t)scaled[lane] + (int64_t)scaled[lane + 1]));
    return sum;
}

/* Nearly every block has only finite cells in range and no new extreme, and adds to nothing but the sums.
 * Returns whether this was one. */
INLINE bool reduce_plain_block(Reduction *reduction, const Coding coding, const vreal q[MOMENTS],
                               vreal speed_squared, uint32_t fluid)
{
    const real limit = limit_of(coding.velocity);
    const LaneMask is_fluid = ((RealBits)1 << lane_numbers() & fluid) != 0;
    LaneMask is_plain =
        lies_within(q[DENSITY], reduction->density_min, reduction->density_max) &
        lies_within(speed_squared, reduction->speed_squared_min, reduction->speed_squared_max);
    UNROLL
    for (int k = UX; k <= UZ; k++)
        is_plain &= (q[k] > -limit) & (q[k] < limit);
    if (ANY(is_fluid & ~is_plain))
        return false;
    reduction->fluid += __builtin_popcount(fluid);
    reduction->density = add_lanes(reduction->density, SELECT(is_fluid, q[DENSITY], CONSTANT(0.0)));
    reduction->speed_squared =
        add_lanes(reduction->speed_squared, SELECT(is_fluid, speed_squared, CONSTANT(0.0)));
    return true;
}
#endif

/* `fluid` has a bit for each lane that counts. */
INLINE void reduce_block(Reduction *reduction, const ReductionArgs args, STATE_IN(state), int64_t cell,
                         uint32_t fluid, int64_t number)
{
    const Coding coding = args.layout.coding;
    vreal q[MOMENTS];
    load_span(coding, STATE(state), cell, q); /* of which the compiler drops the stresses */
    const vreal speed_squared = speed_squared_of(q, args.fluid);
#if LANES > 1
    if (!args.thorough && reduce_plain_block(reduction, coding, q, speed_squared, fluid))
        return;
#endif
    for (int lane = 0; lane < LANES; lane++) {
        if (!(fluid >> lane & 1))
            continue;
        real one[MOMENTS] = {LANE(q[DENSITY], lane), LANE(q[UX], lane), LANE(q[UY], lane), LANE(q[UZ], lane)};
        if (args.thorough) {
            vreal whole[MOMENTS];
            load_block(coding, STATE(state), cell, whole);
            UNROLL
            for (int k = SXX; k < MOMENTS; k++)
                one[k] = LANE(whole[k], lane);
        }
        reduce_cell(reduction, coding, one, LANE(speed_squared, lane), args.thorough, number + lane);
    }
}

/* `unowned` has one bit for each index of the layout. */
KERNEL void reduce_cells(ARGUMENTS(ReductionArgs), STATE_IN(state), GLOBAL const uint32_t *RESTRICT unowned,
                         GLOBAL Reduction *RESTRICT reductions)
{
    if (WORK_ITEM >= args.items)
        return;
    const int32_t item = (int32_t)WORK_ITEM, length = args.layout.size[0];
    const int64_t rows = (int64_t)args.layout.size[1] * args.layout.size[2];
    const int64_t share = (rows * args.width + args.items - 1) / args.items,
                  first = item / args.width * share;
    Reduction reduction = reduction_identity();
    for (int64_t row = first; row < lesser(first + share, rows); row++) {
        const int32_t y = (int32_t)(row % args.layout.size[1]), z = (int32_t)(row / args.layout.size[1]);
        const int64_t start = cell_index(args.layout, 0, y, z);
        const int64_t number = args.numbering.origin + args.numbering.row * y + args.numbering.plane * z;
        for (int32_t x = item % args.width * LANES; x < length; x += args.width * LANES) {
            const int32_t lanes = x + (LANES - 1) < length ? LANES : length - x;
            const uint32_t fluid = ~unowned[(start + x) >> 5] >> ((start + x) & 31) & ((1U << lanes) - 1);
            if (fluid)
                reduce_block(&reduction, args, STATE(state), start + x, fluid, number + x);
        }
    }
    reductions[item] = reduction;
}

KERNEL void fold_reductions(ARGUMENTS(FoldArgs), GLOBAL const Reduction *RESTRICT inputs,
                            GLOBAL Reduction *RESTRICT outputs)
{
    if (WORK_ITEM >= args.outputs)
        return;
    Reduction reduction = reduction_identity();
    for (int64_t i = WORK_ITEM; i < args.inputs; i += args.outputs)
        reduction = reduction_merge(reduction, inputs[i]);
    outputs[WORK_ITEM] = reduction;
}
