/* The ghost cells beyond the tunnel's faces. A ghost on an edge or corner takes the rule of x, then of y,
 * then of z. It applies them itself, starting from an owned or halo cell, so one launch fills every face. */

INLINE void mirror(vreal q[MOMENTS], int axis)
{
    const int first = axis == 2 ? SXZ : SXY, second = axis == 0 ? SXZ : SYZ;
    q[UX + axis] = -q[UX + axis];
    q[first] = -q[first];
    q[second] = -q[second];
}

/* Zero gauge pressure, and no backflow. */
INLINE void apply_outlet(vreal q[MOMENTS], int axis, real inward)
{
    q[DENSITY] = CONSTANT(0.0);
    q[UX + axis] = SELECT(inward * q[UX + axis] > REAL(0.0), CONSTANT(0.0), q[UX + axis]);
}

/* At low viscosity, stress can change sign at every step and never decay. Such a wave would reflect between
 * an outlet that copies it and a finer level upstream, and grow. A mean with the last step's damps it. */
INLINE void damp_outlet_stress(vreal q[MOMENTS], const vreal before[MOMENTS], LaneMask only_copies)
{
    UNROLL
    for (int k = SXX; k < MOMENTS; k++)
        q[k] = SELECT(only_copies, q[k], REAL(0.5) * (q[k] + before[k]));
}

/* The inflow responds to a change of pressure, which lets sound out, and relaxes slowly to the wind's mass
 * flow. `admittance` is 1 / the inlet impedance, and `before` is this ghost a step ago. */
INLINE void apply_inlet(vreal q[MOMENTS], const vreal before[MOMENTS], int axis, real inward, real wind,
                        real rate, real admittance)
{
    q[UX] = wind / (REAL(1.0) + q[DENSITY]);
    q[UY] = q[UZ] = CONSTANT(0.0);
    const vreal change = FMA(SPLAT(rate), q[UX + axis] - before[UX + axis],
                             inward * admittance * (before[DENSITY] - q[DENSITY]));
    q[UX + axis] = before[UX + axis] + change;
}

/* Inlets and outlets use the last step's values, but prolonged cells are invalid at every other step. So
 * their ghosts only copy them. */
INLINE LaneMask is_beside_prolonged(const FaceArgs args, const int32_t at[3])
{
    const bool is_row_within = at[1] >= args.within[1][0] && at[1] <= args.within[1][1] &&
                               at[2] >= args.within[2][0] && at[2] <= args.within[2][1];
    vbits is_within = {0};
    for (int lane = 0; lane < LANES; lane++)
        LANE(is_within, lane) =
            is_row_within && at[0] + lane >= args.within[0][0] && at[0] + lane <= args.within[0][1];
    return is_within == 0;
}

#if STORAGE == 16
/* Where a ghost keeps its inflow along an axis. Those of a span follow one another. */
INLINE int64_t inflow_index(const FaceArgs args, const int32_t at[3], int axis)
{
    const int lower = axis == 0 ? 1 : 0, higher = axis == 2 ? 1 : 2;
    return (at[axis] < 0 ? args.inflow[axis][0] : args.inflow[axis][1]) + at[lower] + 1 +
           (int64_t)(args.layout.size[lower] + 2) * (at[higher] + 1);
}
#endif

KERNEL void fill_faces(ARGUMENTS(FaceArgs), STATE_IN(old), STATE_OUT(next), GLOBAL const Slab *RESTRICT slabs,
                       GLOBAL const Number *RESTRICT wind, GLOBAL const StepParams *RESTRICT step_table,
                       GLOBAL real *RESTRICT inflows)
{
    (void)inflows;
    const Coding coding = args.layout.coding;
    GLOBAL const StepParams *params = &step_table[args.slot];
    for (Cursor c = slab_range_begin(args.slab_range, slabs, WORK_ITEM); c.position < c.end;
         slab_range_next(&c, slabs)) {
        slab_range_widen(&c, slabs, args.layout);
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
        if (rule[0] != GHOST_NONE) {
            prefetch_rows_ahead(next, args.layout, at);
            prefetch_rows_ahead(next, args.layout, c.at);
        }
        vreal q[MOMENTS];
        load_span(coding, STATE(next), cell_index(args.layout, at[0], at[1], at[2]), q);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const real inward = c.at[axis] < 0 ? REAL(1.0) : REAL(-1.0);
            at[axis] = c.at[axis];
            if (rule[axis] == GHOST_MIRROR) {
                mirror(q, axis);
            } else if (rule[axis] == GHOST_OUTLET) {
                apply_outlet(q, axis, inward);
                if (args.is_refined && !params->is_first) {
                    vreal before[MOMENTS];
                    load_span(coding, STATE(old), cell_index(args.layout, at[0], at[1], at[2]), before);
                    damp_outlet_stress(q, before, is_beside_prolonged(args, c.at));
                }
            } else if (rule[axis] == GHOST_INLET) {
                vreal before[MOMENTS] = {q[DENSITY], q[UX], q[UY], q[UZ]};
                if (!params->is_first)
                    load_span(coding, STATE(old), cell_index(args.layout, at[0], at[1], at[2]), before);
#if STORAGE == 16
                GLOBAL real *inflow = inflows + inflow_index(args, c.at, axis);
                for (int lane = 0; lane < c.span && !params->is_first; lane++)
                    LANE(before[UX + axis], lane) = inflow[lane];
#endif
                const vreal copied[3] = {q[UX], q[UY], q[UZ]};
                const LaneMask only_copies = is_beside_prolonged(args, c.at);
                apply_inlet(q, before, axis, inward, wind_at(wind, args.layout, source_y, source_z),
                            REAL_FROM_BITS(args.inlet_rate[axis]),
                            REAL_FROM_BITS(params->inlet_admittance[axis]));
                UNROLL
                for (int k = 0; k < 3; k++)
                    q[UX + k] = SELECT(only_copies, copied[k], q[UX + k]);
#if STORAGE == 16
                for (int lane = 0; lane < c.span; lane++)
                    inflow[lane] = LANE(q[UX + axis], lane);
#endif
            }
        }
        store_span(coding, STATE(next), cell_index(args.layout, at[0], at[1], at[2]), c.span, q, NO_DITHER);
    }
}
