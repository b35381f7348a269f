/* Running means of listed cells, for field files. */

/* Sums lie in blocks of SUMS_BLOCK cells, value by value, so that a warp or a vector takes them at once. */
INLINE int64_t sum_offset(int64_t cell, int k)
{
    const int64_t lane = cell & (SUMS_BLOCK - 1);
    return (cell - lane) * SUMS + lane + (int64_t)k * SUMS_BLOCK;
}

/* These two copy between listed sums and a packed buffer, which holds them cell by cell. */
KERNEL void pack_sums(ARGUMENTS(PackArgs), GLOBAL const real *RESTRICT sums,
                      GLOBAL const int64_t *RESTRICT cells, GLOBAL real *RESTRICT packed)
{
    for (int64_t i = WORK_ITEM * args.run; i < lesser((WORK_ITEM + 1) * args.run, args.count); i++)
        for (int k = 0; k < SUMS; k++)
            packed[i * SUMS + k] = sums[sum_offset(cells[i], k)];
}

KERNEL void unpack_sums(ARGUMENTS(PackArgs), GLOBAL real *RESTRICT sums, GLOBAL const int64_t *RESTRICT cells,
                        GLOBAL const real *RESTRICT packed)
{
    for (int64_t i = WORK_ITEM * args.run; i < lesser((WORK_ITEM + 1) * args.run, args.count); i++)
        for (int k = 0; k < SUMS; k++)
            sums[sum_offset(cells[i], k)] = packed[i * SUMS + k];
}

/* The density less its gauge, and the fluid's velocity. What lies in solids depends on the split, so they are
 * listed as NO_CELL, and count as zero. The list is padded to whole blocks. */
INLINE void load_sample(const SampleArgs args, STATE_IN(state), GLOBAL const int64_t *listed,
                        vreal flow[FLOW_VALUES])
{
    vindex cells = {0};
    vint is_missing = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        LANE(is_missing, lane) = listed[lane] == NO_CELL;
        LANE(cells, lane) = TO_INDEX(greater(listed[lane], 0));
    }
    load_flow(args.coding, STATE(state), cells, flow);
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        flow[k] = SELECT(is_missing == 0, flow[k] - REAL_FROM_BITS(args.zero[k]), CONSTANT(0.0));
}

#define SUM_OF(k) (*(GLOBAL vreal *)(sums + sum_offset(first, k)))

/* Welford's update, which keeps means and sums of products of deviations. Plain sums of squares would lose
 * a small fluctuation in the rounding of a large mean. */
KERNEL void add_sample(ARGUMENTS(SampleArgs), STATE_IN(state), GLOBAL const int64_t *RESTRICT cells,
                       GLOBAL real *RESTRICT sums)
{
    const int64_t first = WORK_ITEM * LANES;
    if (first >= args.count)
        return;
    vreal flow[FLOW_VALUES], deviation[FLOW_VALUES];
    load_sample(args, STATE(state), cells + first, flow);
    const vreal share = SPLAT(REAL_FROM_BITS(args.share)), rest = SPLAT(REAL_FROM_BITS(args.rest));
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++) {
        deviation[k] = flow[k] - SUM_OF(k);
        SUM_OF(k) = FMA(share, deviation[k], SUM_OF(k));
    }
    UNROLL
    for (int k = SXX; k < MOMENTS; k++) {
        const int a = k < SXY ? k - SXX : k == SYZ, b = k < SXY ? k - SXX : k == SXY ? 1 : 2;
        SUM_OF(k) = FMA(rest * deviation[UX + a], deviation[UX + b], SUM_OF(k));
    }
    const vreal speed = SQRT(FMA(flow[UX], flow[UX], FMA(flow[UY], flow[UY], flow[UZ] * flow[UZ])));
    const vreal speed_deviation = speed - SUM_OF(SUM_SPEED);
    SUM_OF(SUM_SPEED) = FMA(share, speed_deviation, SUM_OF(SUM_SPEED));
    SUM_OF(SUM_SPEED_M2) = FMA(rest * speed_deviation, speed_deviation, SUM_OF(SUM_SPEED_M2));
}
