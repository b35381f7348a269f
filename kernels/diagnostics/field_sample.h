/* Samples strided boxes of cells, for field files: their values now, and their running means. */

/* Walks a Sampling, x fastest. */
typedef struct {
    int64_t index;
    int32_t x, y;
} StridedCursor;

INLINE StridedCursor strided_begin(const Sampling sampling, int64_t position)
{
    const int64_t row = position / sampling.size[0], plane = row / sampling.size[1];
    const int32_t x = (int32_t)(position - row * sampling.size[0]),
                  y = (int32_t)(row - plane * sampling.size[1]);
    const StridedCursor cursor = {
        sampling.first + x * sampling.stride[0] + y * sampling.stride[1] + plane * sampling.stride[2], x, y};
    return cursor;
}

INLINE void strided_next(const Sampling sampling, StridedCursor *cursor)
{
    cursor->index += sampling.stride[0];
    if (++cursor->x < sampling.size[0])
        return;
    cursor->x = 0;
    cursor->index += sampling.stride[1] - sampling.size[0] * sampling.stride[0];
    if (++cursor->y < sampling.size[1])
        return;
    cursor->y = 0;
    cursor->index += sampling.stride[2] - sampling.size[1] * sampling.stride[1];
}

/* As pack_cells(). */
KERNEL void pack_strided(ARGUMENTS(StridedPackArgs), STATE_IN(state), GLOBAL code *RESTRICT packed)
{
    const int64_t first = WORK_ITEM * args.run, end = lesser(first + args.run, args.sampling.count);
    StridedCursor cell = strided_begin(args.sampling, first);
    for (int64_t i = first; i < end; i++, strided_next(args.sampling, &cell)) {
        UNROLL
        for (int k = 0; k <= FLUID_SHARE; k++)
            if (k < args.values)
                packed[i * args.values + k] = *MOMENT_AT(state, cell.index, k);
    }
}

/* Sums lie in blocks of SUMS_BLOCK cells, value by value, so that a warp or a vector takes them at once. */
INLINE int64_t sum_offset(int64_t cell, int k)
{
    const int64_t lane = cell & (SUMS_BLOCK - 1);
    return (cell - lane) * SUMS + lane + (int64_t)k * SUMS_BLOCK;
}

/* Copies between the sums and a packed buffer, which holds them cell by cell. */
KERNEL void copy_sums(ARGUMENTS(StridedPackArgs), GLOBAL real *RESTRICT sums, GLOBAL real *RESTRICT packed)
{
    const int64_t first = WORK_ITEM * args.run, end = lesser(first + args.run, args.sampling.count);
    StridedCursor cell = strided_begin(args.sampling, first);
    for (int64_t i = first; i < end; i++, strided_next(args.sampling, &cell)) {
        for (int k = 0; k < SUMS; k++) {
            if (args.is_unpacking)
                sums[sum_offset(cell.index, k)] = packed[i * SUMS + k];
            else
                packed[i * SUMS + k] = sums[sum_offset(cell.index, k)];
        }
    }
}

#if LANES > 1
/* Most work items take consecutive cells of one row, which need no search for their blocks. */
INLINE vbits locate_span(int64_t first, GLOBAL const uint32_t *unowned, Blocks *blocks)
{
    const int64_t lane = first & (LANES - 1);
    const vbits places = lane_numbers() + (RealBits)lane;
    const uint64_t words = (uint64_t)unowned[(first + LANES - 1) >> 5] << 32 | unowned[first >> 5];
    blocks->block = places / LANES;
    blocks->place = places % LANES;
    blocks->first_cell[0] = first - lane;
    blocks->first_cell[1] = first - lane + LANES;
    blocks->count = lane > 0 ? 2 : 1;
    return (RealBits)1 << lane_numbers() & (RealBits)(words >> (first & 31));
}
#endif

/* Gives zero in the lanes whose cells are owned. Lanes past the end repeat the last cell. */
INLINE vbits locate_strided(const Sampling sampling, int64_t first, GLOBAL const uint32_t *unowned,
                            Scattered *cells)
{
    StridedCursor cell = strided_begin(sampling, first);
#if LANES > 1
    if (sampling.stride[0] == 1 && cell.x + LANES <= sampling.size[0])
        return locate_span(cell.index, unowned, &cells->blocks[1]);
#endif
    vbits marks = {0};
    for (int lane = 0; lane < LANES; lane++) {
        cells->index[lane] = cell.index;
        cells->beside[0][lane] = cells->beside[1][lane] = cells->beside[2][lane] = 0;
        LANE(marks, lane) = unowned[cell.index >> 5] >> (cell.index & 31) & 1;
        if (first + lane + 1 < sampling.count)
            strided_next(sampling, &cell);
    }
    locate_cells(cells);
    return marks;
}

/* The density less its gauge, and the fluid's velocity. What lies in solids and hidden cells depends on the
 * split, so outside a view cells that are not owned count as zero. */
INLINE void load_sample(const SampleArgs args, STATE_IN(state), GLOBAL const uint32_t *unowned, int64_t first,
                        vreal flow[FLOW_VALUES])
{
    Scattered cells;
    const vbits marks = locate_strided(args.sampling, first, unowned, &cells);
    load_flow(args.coding, STATE(state), &cells, 0, flow);
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++) {
        flow[k] -= REAL_FROM_BITS(args.zero[k]);
        if (!args.is_view)
            flow[k] = SELECT(marks == 0, flow[k], CONSTANT(0.0));
    }
}

#define SUM_OF(k) (*(GLOBAL vreal *)(sums + sum_offset(first, k)))

/* Welford's update, which keeps means and sums of products of deviations. Plain sums of squares would lose
 * a small fluctuation in the rounding of a large mean. */
KERNEL void add_sample(ARGUMENTS(SampleArgs), STATE_IN(state), GLOBAL const uint32_t *RESTRICT unowned,
                       GLOBAL real *RESTRICT sums)
{
    const int64_t first = WORK_ITEM * LANES;
    if (first >= args.sampling.count)
        return;
    vreal flow[FLOW_VALUES], deviation[FLOW_VALUES];
    load_sample(args, STATE(state), unowned, first, flow);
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
