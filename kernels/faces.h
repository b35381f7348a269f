/* The ghost cells beyond the tunnel's faces. A ghost on an edge or corner takes the rule of x, then of y,
 * then of z. It applies them itself, starting from an owned or halo cell, so one launch fills every face. */

INLINE void mirror(real q[MOMENTS], int axis)
{
    const int first = axis == 2 ? SXZ : SXY, second = axis == 0 ? SXZ : SYZ;
    q[UX + axis] = -q[UX + axis];
    q[first] = -q[first];
    q[second] = -q[second];
}

/* Zero gauge pressure, and no backflow. */
INLINE void let_out(real q[MOMENTS], int axis, real inward)
{
    q[DENSITY] = REAL(0.0);
    if (inward * q[UX + axis] > REAL(0.0))
        q[UX + axis] = REAL(0.0);
}

/* The inflow gives way to a change of pressure, which lets sound out, and is slowly drawn back to the
 * wind's mass flow. `before` is this ghost a step ago. */
INLINE void let_in(real q[MOMENTS], const real before[4], int axis, real inward, real wind, real rate,
                   real give)
{
    q[UX] = wind / (REAL(1.0) + q[DENSITY]);
    q[UY] = q[UZ] = REAL(0.0);
    const real change =
        FMA(rate, q[UX + axis] - before[UX + axis], inward * give * (before[DENSITY] - q[DENSITY]));
    q[UX + axis] = before[UX + axis] + change;
}

KERNEL void fill_faces(ARGUMENTS(FaceArgs), STATE_IN(old), STATE_OUT(next), GLOBAL const Slab *RESTRICT slabs,
                       GLOBAL const Number *RESTRICT wind)
{
    (void)old_stress, (void)old_shear;
    for (Cursor c = sweep_begin(args.sweep, slabs, WORK_ITEM); c.position < c.end; sweep_next(&c, slabs)) {
        int32_t at[3], rule[3];
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const int32_t last = args.layout.size[axis] - 1;
            const bool is_low = c.at[axis] < 0;
            rule[axis] = is_low ? args.rule[axis][0] : c.at[axis] > last ? args.rule[axis][1] : GHOST_NONE;
            at[axis] = rule[axis] == GHOST_NONE               ? c.at[axis]
                       : is_low == (rule[axis] == GHOST_WRAP) ? last
                                                              : 0;
        }
        const int32_t source_y = at[1], source_z = at[2];
        /* An x face has one cell in each row, which no hardware prefetcher foresees. */
        if (rule[0] != GHOST_NONE && at[1] + 4 < args.layout.size[1]) {
            prefetch_cell(STATE(next), cell_index(args.layout, at[0], at[1] + 4, at[2]));
            prefetch_cell(STATE(next), cell_index(args.layout, c.at[0], at[1] + 4, at[2]));
        }
        real q[MOMENTS];
        load_cell(STATE(next), cell_index(args.layout, at[0], at[1], at[2]), q);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const real inward = c.at[axis] < 0 ? REAL(1.0) : REAL(-1.0);
            at[axis] = c.at[axis];
            if (rule[axis] == GHOST_MIRROR) {
                mirror(q, axis);
            } else if (rule[axis] == GHOST_OUTLET) {
                let_out(q, axis, inward);
            } else if (rule[axis] == GHOST_INLET) {
                real before[4] = {q[DENSITY], q[UX], q[UY], q[UZ]};
                if (!args.is_first)
                    load_four(old_flow, cell_index(args.layout, at[0], at[1], at[2]), before);
                let_in(q, before, axis, inward, wind_at(wind, args.layout, source_y, source_z),
                       REAL_FROM_BITS(args.inlet_rate[axis]), REAL_FROM_BITS(args.inlet_give[axis]));
            }
        }
        store_cell(STATE(next), cell_index(args.layout, at[0], at[1], at[2]), q);
    }
}
