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

/* The cell to load for the one `step` from `at`. Ghosts are filled later, so beyond a face it is one within.
 */
INLINE int32_t stencil_cell(const TransferArgs args, int axis, int32_t at, int step)
{
    const int32_t last = args.layout.size[axis] - 1;
    const int32_t rule = at + step < 0      ? args.rule[axis][0]
                         : at + step > last ? args.rule[axis][1]
                                            : GHOST_NONE;
    return rule == GHOST_NONE     ? at + step
           : rule == GHOST_WRAP   ? last - at
           : rule == GHOST_MIRROR ? at
                                  : at - 2 * step;
}

/* Mirrors or extrapolates the cells from stencil_cell() to give the values beyond the face. */
INLINE void extend_past_face(const TransferArgs args, const ParentBatch *parents, int axis, int side,
                             vreal stencil[LINKS][FLOW_VALUES])
{
    const int32_t rule = args.rule[axis][side], stride = axis == 0 ? 1 : axis == 1 ? 3 : 9;
    if (rule != GHOST_MIRROR && rule != GHOST_EXTRAPOLATE)
        return;
    vbits distance = {0};
    for (int lane = 0; lane < LANES; lane++)
        LANE(distance, lane) = (uint32_t)(parents->at[axis][lane] - (side ? args.layout.size[axis] - 1 : 0));
    const LaneMask is_at_face = distance == 0;
    if (!ANY(is_at_face))
        return;
    UNROLL_ON_GPU
    for (int line = 0; line < 9; line++) {
        const int middle = line / stride * 3 * stride + stride + line % stride,
                  outwards = side ? stride : -stride;
        vreal *beyond = stencil[middle + outwards];
        UNROLL
        for (int k = 0; k < FLOW_VALUES; k++) {
            const vreal parabola =
                FMA(stencil[middle][k] - stencil[middle - outwards][k], CONSTANT(3.0), beyond[k]);
            const vreal image = k == UX + axis ? -beyond[k] : beyond[k];
            beyond[k] = SELECT(is_at_face, rule == GHOST_MIRROR ? image : parabola, beyond[k]);
        }
    }
}

INLINE void load_stencil(const TransferArgs args, STATE_IN(source), const ParentBatch *parents,
                         vreal stencil[LINKS][FLOW_VALUES])
{
    UNROLL_ON_GPU
    for (int line = 0; line < 9; line++) {
        Scattered row;
        for (int lane = 0; lane < LANES; lane++) {
            const int32_t x = parents->at[0][lane];
            row.index[lane] =
                cell_index(args.layout, x, stencil_cell(args, 1, parents->at[1][lane], line % 3 - 1),
                           stencil_cell(args, 2, parents->at[2][lane], line / 3 - 1));
            UNROLL
            for (int step = -1; step <= 1; step++)
                row.beside[step + 1][lane] = stencil_cell(args, 0, x, step) - x;
        }
        locate_cells(&row);
        UNROLL_ON_GPU
        for (int step = -1; step <= 1; step++)
            load_flow(args.layout.coding, STATE(source), &row, step, stencil[3 * line + step + 1]);
    }
    UNROLL_ON_GPU
    for (int face = 0; face < 6; face++)
        extend_past_face(args, parents, face / 2, face % 2, stencil);
}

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

KERNEL void prolong_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS,
                          GLOBAL const StepParams *RESTRICT step_table)
{
    ParentBatch parents;
    vreal stencil[LINKS][FLOW_VALUES];
    if (!read_parents(args.slab_range, slabs, WORK_ITEM, &parents))
        return;
    load_stencil(args, STATE(source), &parents, stencil);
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
        encode(args.layout.coding, q,
               dither_at(step_table[args.slot].dither, target_tags(args.numbering, &parents, 2, child)),
               &block);
        store_targets(&parents, 2, child, &block, args.is_packed, TRANSFER_TARGETS);
    }
}

/* ---- Restriction, from fine to coarse. On a 2D grid the upper four children are the lower four again. */

/* One of the four pairs of children along x. */
INLINE void locate_children(const Layout layout, const ParentBatch *parents, int pair, Scattered *row)
{
    for (int lane = 0; lane < LANES; lane++) {
        row->index[lane] =
            cell_index(layout, target_of(parents, lane, 0, 2, 0), target_of(parents, lane, 1, 2, 2 * pair),
                       target_of(parents, lane, 2, 2, 2 * pair));
        row->beside[0][lane] = row->beside[1][lane] = 0;
        row->beside[2][lane] = 1;
    }
    locate_cells(row);
}

KERNEL void restrict_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS,
                           GLOBAL const StepParams *RESTRICT step_table)
{
    ParentBatch parents;
    if (!read_parents(args.slab_range, slabs, WORK_ITEM, &parents))
        return;
    vreal sums[FLOW_VALUES][4], rises[FLOW_VALUES][4]; /* of each pair */
    UNROLL_ON_GPU
    for (int pair = 0; pair < 4; pair++) {
        Scattered row;
        vreal low[FLOW_VALUES], high[FLOW_VALUES];
        locate_children(args.layout, &parents, pair, &row);
        load_flow(args.layout.coding, STATE(source), &row, 0, low);
        load_flow(args.layout.coding, STATE(source), &row, 1, high);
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
    encode(args.layout.coding, q,
           dither_at(step_table[args.slot].dither, target_tags(args.numbering, &parents, 1, 0)), &block);
    store_targets(&parents, 1, 0, &block, args.is_packed, TRANSFER_TARGETS);
}

/* For output: the mean flow of the fluid in each cell, and in FLUID_SHARE how much of the cell that is.
 * `unowned` marks the source's solids, or on a coarser level the cells that hold such means already. */
KERNEL void average_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS, GLOBAL const uint32_t *RESTRICT unowned)
{
    ParentBatch parents;
    if (!read_parents(args.slab_range, slabs, WORK_ITEM, &parents))
        return;
    vreal mean[MOMENTS] = {CONSTANT(0.0)}, total = CONSTANT(0.0);
    for (int child = 0; child < args.children; child++) {
        Scattered row;
        vreal q[MOMENTS];
        vbits marks = {0};
        locate_children(args.layout, &parents, child / 2, &row);
        for (int lane = 0; lane < LANES; lane++) {
            const int64_t index = row.index[lane] + child % 2;
            LANE(marks, lane) = unowned[index >> 5] >> (index & 31) & 1;
        }
        if (child % 2)
            load_beside(args.layout.coding, STATE(source), &row, 1, q);
        else
            load_beside(args.layout.coding, STATE(source), &row, 0, q);
        const vreal share =
            SELECT(marks == 0, CONSTANT(1.0), args.is_finest ? CONSTANT(0.0) : q[FLUID_SHARE]);
        UNROLL
        for (int k = 0; k < FLOW_VALUES; k++)
            mean[k] = SELECT(share > REAL(0.0), FMA(share, q[k], mean[k]), mean[k]);
        total += share;
    }
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        mean[k] = SELECT(total > REAL(0.0), mean[k] / total, CONSTANT(0.0));
    UNROLL
    for (int k = 0; k < 3; k++)
        mean[UX + k] += REAL_FROM_BITS(args.force_shift[k]);
    mean[FLUID_SHARE] = total / (real)args.children;
    Stored block;
    encode(args.layout.coding, mean, NO_DITHER, &block);
    store_targets(&parents, 1, 0, &block, args.is_packed, TRANSFER_TARGETS);
}
