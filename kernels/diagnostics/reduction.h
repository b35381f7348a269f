/* Sums, extremes and a digest of the fluid cells that a block owns. */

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

/* A cell's number is seldom needed, and costs divisions. */
INLINE int64_t number_at(const ReductionArgs args, GLOBAL const int32_t *bricks, int64_t index)
{
    int32_t at[3];
    find_cell(args.layout, bricks, index, at);
    return cell_number(args.numbering, at);
}

/* In a box a work item meets its cells in rising order of their numbers, so the first of equals stays. */
INLINE void reduce_flow(Reduction *reduction, const ReductionArgs args, GLOBAL const int32_t *bricks,
                        real density, real speed_squared, int64_t index)
{
    const int64_t speed_key = (int64_t)REAL_TO_BITS(speed_squared);
    const int64_t density_key = reduction_key(REAL_TO_BITS(density), PRECISION);
    reduction->speed_squared = add_fixed(reduction->speed_squared, speed_squared);
    reduction->density = add_fixed(reduction->density, density);
    if (speed_key > reduction->speed_squared_max) {
        reduction->speed_squared_max = speed_key;
        reduction->fastest = number_at(args, bricks, index);
    } else if (speed_key == reduction->speed_squared_max && args.layout.brick_cells) {
        reduction->fastest = lesser(reduction->fastest, number_at(args, bricks, index));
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

INLINE void reduce_cell(Reduction *reduction, const ReductionArgs args, GLOBAL const int32_t *bricks,
                        const real q[MOMENTS], real speed_squared, int64_t index)
{
    const Coding coding = args.layout.coding;
    const uint64_t stress = args.thorough ? largest_magnitude(q + SXX, 6) : 0;
    reduction->fluid++;
    if (magnitude_bits(q[DENSITY]) < magnitude_bits(limit_of(coding.density)) &&
        largest_magnitude(q + UX, 3) < magnitude_bits(limit_of(coding.velocity)) && stress < INFINITY_BITS) {
        reduce_flow(reduction, args, bricks, q[DENSITY], speed_squared, index);
        if (args.thorough)
            add_to_digest(reduction, q, number_at(args, bricks, index));
        return;
    }
    if (STORAGE != 16 && (largest_magnitude(q, 4) >= INFINITY_BITS || stress >= INFINITY_BITS))
        reduction->not_finite++;
    else
        reduction->runaway++;
    reduction->first_bad = lesser(reduction->first_bad, number_at(args, bricks, index));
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
INLINE bool reduce_plain_block(Reduction *reduction, const Layout layout, const vreal q[MOMENTS],
                               vreal speed_squared, uint32_t fluid)
{
    const real limit = limit_of(layout.coding.velocity);
    const LaneMask is_fluid = ((RealBits)1 << lane_numbers() & fluid) != 0;
    LaneMask is_plain =
        lies_within(q[DENSITY], reduction->density_min, reduction->density_max) &
        lies_within(speed_squared, reduction->speed_squared_min, reduction->speed_squared_max);
    UNROLL
    for (int k = UX; k <= UZ; k++)
        is_plain &= (q[k] > -limit) & (q[k] < limit);
    if (layout.brick_cells)
        is_plain &= speed_squared != from_key(reduction->speed_squared_max);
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
                         uint32_t fluid, GLOBAL const int32_t *bricks)
{
    const Coding coding = args.layout.coding;
    vreal q[MOMENTS];
    load_block(coding, STATE(state), cell, q); /* of which the compiler drops the stresses */
    const vreal speed_squared = speed_squared_of(q, args.fluid);
#if LANES > 1
    if (!args.thorough && reduce_plain_block(reduction, args.layout, q, speed_squared, fluid))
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
        reduce_cell(reduction, args, bricks, one, LANE(speed_squared, lane), cell + lane);
    }
}

/* `unowned` has one bit for each index of the layout. */
KERNEL void reduce_cells(ARGUMENTS(ReductionArgs), STATE_IN(state), GLOBAL const uint32_t *RESTRICT unowned,
                         GLOBAL const int32_t *RESTRICT bricks, GLOBAL Reduction *RESTRICT reductions)
{
    if (WORK_ITEM >= args.items)
        return;
    const int64_t stride = (int64_t)args.width * LANES, teams = args.items / args.width;
    const int64_t share = (args.layout.count + teams * stride - 1) / (teams * stride) * stride;
    const int64_t first = WORK_ITEM / args.width * share, end = lesser(first + share, args.layout.count);
    Reduction reduction = reduction_identity();
    for (int64_t cell = first + WORK_ITEM % args.width * LANES; cell < end; cell += stride) {
        const uint32_t fluid = ~unowned[cell >> 5] >> (cell & 31) & ((1U << LANES) - 1);
        if (fluid)
            reduce_block(&reduction, args, STATE(state), cell, fluid, bricks);
    }
    reductions[WORK_ITEM] = reduction;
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
