/* Prolongation and restriction between 2:1 levels. Only density and velocity are transferred, and the stress
 * is rebuilt from the velocity's gradient, so nothing depends on how near the relaxation time is to 1.
 * Prolongation conserves the mean of a cell's children, which is why restriction needs only that mean: change
 * neither without the other. */

/* gradient[a][b] is that of component b along a, in the target's units. */
INLINE void rebuild_stress(const TransferArgs args, vreal gradient[3][3], vreal q[MOMENTS])
{
    const real response = REAL_FROM_BITS(args.response);
    const vreal mean = (gradient[0][0] + gradient[1][1] + gradient[2][2]) * THIRD;
    UNROLL
    for (int k = 0; k < 3; k++) {
        q[UX + k] += REAL_FROM_BITS(args.force_shift[k]);
        /* The second term is what the Galilean correction in collide() leaves. */
        q[SXX + k] =
            FMA(REAL(-1.5) * q[UX + k] * q[UX + k], gradient[k][k], response * (gradient[k][k] - mean));
    }
    q[SXY] = REAL(0.5) * response * (gradient[0][1] + gradient[1][0]);
    q[SXZ] = REAL(0.5) * response * (gradient[0][2] + gradient[2][0]);
    q[SYZ] = REAL(0.5) * response * (gradient[1][2] + gradient[2][1]);
}

/* ---- Prolongation, from coarse to fine. A stencil is the 27 cells round a parent, with x fastest. */

/* Of the parabola whose means over three cells are given: its mean over a child of the middle one, and its
 * slope there for a child's width. `eighth` is negative for the lower child. */
INLINE vreal child_value(const vreal line[3], vreal eighth)
{
    return FMA(line[2] - line[0], eighth, line[1]);
}

INLINE vreal child_slope(const vreal line[3], vreal eighth)
{
    return FMA((line[2] - line[1]) - (line[1] - line[0]), eighth, REAL(0.25) * (line[2] - line[0]));
}

/* Interpolates one of the flow's values, an axis at a time. */
INLINE vreal interpolate(vreal stencil[LINKS][FLOW_VALUES], int k, const vreal eighths[3], vreal slopes[3])
{
    vreal planes[3], planes_by_x[3], planes_by_y[3];
    UNROLL
    for (int z = 0; z < 3; z++) {
        vreal rows[3], rows_by_x[3];
        UNROLL
        for (int y = 0; y < 3; y++) {
            const int first = 9 * z + 3 * y;
            const vreal cells[3] = {stencil[first][k], stencil[first + 1][k], stencil[first + 2][k]};
            rows[y] = child_value(cells, eighths[0]);
            rows_by_x[y] = child_slope(cells, eighths[0]);
        }
        planes[z] = child_value(rows, eighths[1]);
        planes_by_x[z] = child_value(rows_by_x, eighths[1]);
        planes_by_y[z] = child_slope(rows, eighths[1]);
    }
    slopes[0] = child_value(planes_by_x, eighths[2]);
    slopes[1] = child_value(planes_by_y, eighths[2]);
    slopes[2] = child_slope(planes, eighths[2]);
    return child_value(planes, eighths[2]);
}

KERNEL void prolong_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS, GLOBAL const Prolongation *RESTRICT list,
                          GLOBAL const StepParams *RESTRICT step_table, BAND_TRANSFER_BUFFERS)
{
    const int lanes = LANES_USED(args.count);
    if (lanes == 0)
        return;
    Neighbours parents;
    vbits tags = {0};
    for (int lane = 0; lane < LANES; lane++) {
        read_neighbourhood(&LISTED(list, args.count, lane)->parent, lane, &parents);
        LANE(tags, lane) = LISTED(list, args.count, lane)->tag;
    }
    if (carries_nu_tilde(args))
        prolong_nu_tilde(args, &parents, &list[WORK_ITEM * LANES], lanes, source_nu_tilde, target_nu_tilde,
                         packed);
    vreal stencil[LINKS][FLOW_VALUES];
    UNROLL_ON_GPU
    for (int i = 0; i < LINKS; i++)
        load_flow(args.coding, STATE(source),
                  neighbour_at(&parents, BRICK_SIDE, brick_plane(args.children), i % 3 - 1, i / 3 % 3 - 1,
                               args.children == 8 ? i / 9 - 1 : 0),
                  stencil[i]);
    for (int child = 0; child < args.children; child++) {
        vreal q[MOMENTS], eighths[3], gradient[3][3];
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            eighths[axis] = SPLAT(child >> axis & 1 ? REAL(0.125) : REAL(-0.125));
        UNROLL_ON_GPU
        for (int k = 0; k < FLOW_VALUES; k++) {
            vreal slopes[3];
            q[k] = interpolate(stencil, k, eighths, slopes);
            UNROLL
            for (int axis = 0; axis < 3; axis++)
                if (k >= UX)
                    gradient[axis][k - UX] = slopes[axis];
        }
        rebuild_stress(args, gradient, q);
        Stored block;
        encode(args.coding, q,
               dither_at(step_table[args.slot].dither, tags + child_tag(args.numbering, child)), &block);
        for (int lane = 0; lane < lanes; lane++) {
            GLOBAL const Prolongation *listed = LISTED(list, args.count, lane);
            store_member(args, listed->target, listed->wanted, child, &block, lane, TRANSFER_TARGETS);
        }
    }
}

/* ---- Restriction, from fine to coarse. On a 2D grid the upper four children are the lower four again. */

KERNEL void restrict_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS, GLOBAL const Restriction *RESTRICT list,
                           GLOBAL const StepParams *RESTRICT step_table, BAND_TRANSFER_BUFFERS)
{
    const int lanes = LANES_USED(args.count);
    if (lanes == 0)
        return;
    vindex children = {0};
    vbits tags = {0};
    for (int lane = 0; lane < LANES; lane++) {
        LANE(children, lane) = TO_INDEX(LISTED(list, args.count, lane)->first_child);
        LANE(tags, lane) = LISTED(list, args.count, lane)->tag;
    }
    if (carries_nu_tilde(args))
        restrict_nu_tilde(args, children, &list[WORK_ITEM * LANES], lanes, source_nu_tilde, target_nu_tilde,
                          packed);
    vreal sums[FLOW_VALUES][4], rises[FLOW_VALUES][4]; /* of each pair along x */
    UNROLL_ON_GPU
    for (int pair = 0; pair < 4; pair++) {
        const vindex first = children + TO_INDEX(child_offset(2 * pair % args.children));
        vreal low[FLOW_VALUES], high[FLOW_VALUES];
        load_flow(args.coding, STATE(source), first, low);
        load_flow(args.coding, STATE(source), first + 1, high);
        UNROLL
        for (int k = 0; k < FLOW_VALUES; k++) {
            sums[k][pair] = high[k] + low[k];
            rises[k][pair] = high[k] - low[k];
        }
    }
    vreal q[MOMENTS], gradient[3][3];
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        q[k] = REAL(0.125) * ((sums[k][0] + sums[k][1]) + (sums[k][2] + sums[k][3]));
    UNROLL
    for (int k = 0; k < 3; k++) {
        const vreal *sum = sums[UX + k], *rise = rises[UX + k];
        gradient[0][k] = REAL(0.5) * ((rise[0] + rise[1]) + (rise[2] + rise[3]));
        gradient[1][k] = REAL(0.5) * ((sum[1] - sum[0]) + (sum[3] - sum[2]));
        gradient[2][k] = REAL(0.5) * ((sum[2] - sum[0]) + (sum[3] - sum[1]));
    }
    rebuild_stress(args, gradient, q);
    Stored block;
    encode(args.coding, q, dither_at(step_table[args.slot].dither, tags), &block);
    for (int lane = 0; lane < lanes; lane++)
        store_target(args, LISTED(list, args.count, lane)->target, &block, lane, TRANSFER_TARGETS);
}

/* ---- Either way, beside walls and faces. Such cells are few, so a work item takes one. */

KERNEL void interpolate_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS,
                              GLOBAL const Interpolation *RESTRICT list,
                              GLOBAL const StepParams *RESTRICT step_table, BAND_TRANSFER_BUFFERS,
                              GLOBAL const InterpolationTerm *RESTRICT terms)
{
    if (WORK_ITEM >= args.count)
        return;
    const Interpolation listed = list[WORK_ITEM];
    if (carries_nu_tilde(args))
        interpolate_nu_tilde(args, listed, terms, source_nu_tilde, target_nu_tilde, packed);
    vreal q[MOMENTS] = {CONSTANT(0.0)}, gradient[3][3] = {{CONSTANT(0.0)}};
    for (int32_t i = listed.first_term; i < listed.first_term + listed.terms; i++) {
        const InterpolationTerm term = terms[i];
        vreal flow[MOMENTS];
        load_span(args.coding, STATE(source), term.source, flow);
        q[DENSITY] = FMA(SPLAT(REAL_FROM_BITS(term.weight)), flow[DENSITY], q[DENSITY]);
        UNROLL
        for (int k = 0; k < 3; k++) {
            const vreal velocity = term.mirrors >> k & 1 ? -flow[UX + k] : flow[UX + k];
            q[UX + k] = FMA(SPLAT(REAL_FROM_BITS(term.weight)), velocity, q[UX + k]);
            UNROLL
            for (int axis = 0; axis < 3; axis++)
                gradient[axis][k] = FMA(SPLAT(REAL_FROM_BITS(term.slope[axis])), velocity, gradient[axis][k]);
        }
    }
    rebuild_stress(args, gradient, q);
    Stored block;
    encode(args.coding, q, dither_at(step_table[args.slot].dither, TAGS_FROM(listed.tag)), &block);
    store_target(args, listed.target, &block, 0, TRANSFER_TARGETS);
}
