/* Conserves mass at an interface. The two levels do not agree on how much crosses it in a step, so the defect
 * is returned to the fluid just inside, evenly. Face by face, as Berger and Colella (1989) do it, eddies that
 * only the finer level resolves would become sources, with pressures beyond the wind's own. */

/* The populations that leave a cell along the marked links, less their weights. */
INLINE vreal mass_along(const vreal q[MOMENTS], vbits links)
{
    vreal h[3][3][3], mass = CONSTANT(0.0);
    expand(q, h);
    UNROLL
    for (int k = 0; k < 27; k++) { /* a line at a time, along x, y and then z, in place */
        const int axis = k / 9, stride = axis == 0 ? 9 : axis == 1 ? 3 : 1;
        const int first = k % 9 / stride * 3 * stride + k % 9 % stride;
        vreal *low = &h[first / 9][first / 3 % 3][first % 3];
        vreal *middle = &h[(first + stride) / 9][(first + stride) / 3 % 3][(first + stride) % 3];
        vreal *high = &h[(first + 2 * stride) / 9][(first + 2 * stride) / 3 % 3][(first + 2 * stride) % 3];
        split(*low, *middle, *high, middle, high, low);
    }
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const int doublings = (link / 9 != 1) + (link / 3 % 3 != 1) + (link % 3 != 1);
        mass = SELECT(
            (links & 1U << link) != 0,
            FMA(h[link / 9][link / 3 % 3][link % 3], SPLAT(REAL(1.0) / (real)(1 << doublings)), mass), mass);
    }
    return mass;
}

INLINE vreal mass_sent(const Fluid fluid, const vreal q[MOMENTS], vbits paths)
{
    const LaneMask is_aperture = (paths & 1U << IS_APERTURE) != 0;
    const vreal populations = mass_along(q, paths);
    if (!HAS_WALL_MODEL || !ANY(is_aperture))
        return populations;
    vreal area[3], flux[3];
    unpack_aperture(paths, area);
    half_mass_flux(fluid, q, flux);
    return SELECT(is_aperture, inner(area, flux), populations);
}

/* Adds `weight` times the mass that a step takes into the finer level's extent. */
KERNEL void sum_crossings(ARGUMENTS(CrossingArgs), STATE_IN(state), GLOBAL const Crossing *RESTRICT list,
                          GLOBAL const ListSpan *RESTRICT spans, GLOBAL ExactSum *RESTRICT sums)
{
    if (WORK_ITEM >= args.items)
        return;
    const ListSpan span = spans[WORK_ITEM / args.width];
    const int64_t stride = (int64_t)args.width * LANES;
    ExactSum sum = args.is_adding ? sums[WORK_ITEM] : exact_from(0);
    for (int64_t i = span.first + WORK_ITEM % args.width * LANES; i < span.end; i += stride) {
        vindex cells = {0};
        vbits paths = {0};
        for (int lane = 0; lane < LANES; lane++) {
            LANE(cells, lane) = TO_INDEX(list[i + lane].cell);
            LANE(paths, lane) = i + lane < span.end ? list[i + lane].paths : 0;
        }
        vreal q[MOMENTS];
        load_cells(args.coding, STATE(state), cells, q);
        const vreal mass = mass_sent(args.fluid, q, paths) * (real)args.weight;
        const vreal inflow = SELECT((paths & 1U << LEAVES_EXTENT) != 0, -mass, mass);
        for (int lane = 0; lane < LANES; lane++) /* a flow that has diverged is found later */
            if (LANE(inflow, lane) > -REAL(8.0) && LANE(inflow, lane) < REAL(8.0))
                sum = exact_add(
                    sum, exact_from((int64_t)(LANE(inflow, lane) * (real)((int64_t)1 << REDUCTION_BITS))));
    }
    sums[WORK_ITEM] = sum;
}

KERNEL void fold_sums(ARGUMENTS(CountArgs), GLOBAL const ListSpan *RESTRICT spans,
                      GLOBAL const ExactSum *RESTRICT inputs, GLOBAL ExactSum *RESTRICT outputs)
{
    if (WORK_ITEM >= args.count)
        return;
    const ListSpan span = spans[WORK_ITEM];
    ExactSum sum = exact_from(0);
    for (int32_t i = span.first; i < span.end; i++)
        sum = exact_add(sum, inputs[i]);
    outputs[WORK_ITEM] = sum;
}

/* The low word is taken as signed, so that a small negative sum does not cancel. */
INLINE real real_of_sum(const ExactSum sum)
{
    const real upper = (real)(int64_t)(sum.high + (sum.low >> 63)), lower = (real)(int64_t)sum.low;
    return FMA(upper, REAL(0x1p64), lower) / (real)((int64_t)1 << REDUCTION_BITS);
}

/* The cells have been rounded once in this step, so they take another dither. */
KERNEL void return_mass(ARGUMENTS(ReturnArgs), GLOBAL code *RESTRICT flow,
                        GLOBAL const MassSource *RESTRICT list, GLOBAL const ExactSum *RESTRICT defects,
                        GLOBAL const Number *RESTRICT shares, GLOBAL const StepParams *RESTRICT step_table)
{
    if (WORK_ITEM >= args.count)
        return;
    (void)step_table;
    const MassSource listed = list[WORK_ITEM];
    const real gain = real_of_sum(defects[listed.pool]) * REAL_FROM_BITS(shares[listed.pool]);
    UNROLL
    for (int member = 0; member < 8; member++) {
        if (!(listed.wanted >> member & 1))
            continue;
        GLOBAL code *density =
            flow + storage_offset(listed.first + child_offset(member), FLOW_WIDTH(STORAGE));
#if STORAGE == 16
        const vreal change[MOMENTS] = {SPLAT(gain)};
        const vbits tag = TAGS_FROM(listed.tag + child_tag(args.numbering, member));
        const vbits codes =
            to_fixed(args.coding, change, DENSITY, dither_at(~step_table[args.slot].dither, tag));
        *density = add_codes(*density, (int16_t)LANE(codes, 0));
#else
        *density += gain;
#endif
    }
}
