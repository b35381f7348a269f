/* nu_tilde between levels. In lattice units it doubles on the finer one, as the viscosity does. Each rule
 * keeps the ambient value to the last bit, and none gives a negative one. */

#define BAND_TRANSFER_BUFFERS                                                                                \
    GLOBAL const real *RESTRICT source_nu_tilde, GLOBAL real *RESTRICT target_nu_tilde

INLINE bool carries_nu_tilde(const TransferArgs args)
{
    return HAS_WALL_MODEL && args.values > MOMENTS;
}

INLINE void store_nu_tilde(const TransferArgs args, int64_t index, real value, GLOBAL real *target,
                           GLOBAL code *packed)
{
    *(args.is_packed ? PACKED_NU_TILDE(real, packed, index) : &target[index]) =
        value * REAL_FROM_BITS(args.nu_scale);
}

/* With limited slopes, since a parabola would overshoot at a layer's sharp edge. */
INLINE void prolong_nu_tilde(const TransferArgs args, const Neighbours *parents,
                             GLOBAL const Prolongation *listed, int lanes, BAND_TRANSFER_BUFFERS,
                             GLOBAL code *packed)
{
    const vreal parent = load_reals(source_nu_tilde, parents->index);
    vreal rises[3]; /* to the upper children */
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int x = axis == 0, y = axis == 1, z = axis == 2 && args.children == 8;
        const int32_t plane = brick_plane(args.children);
        const vreal below = load_reals(source_nu_tilde, neighbour_at(parents, BRICK_SIDE, plane, -x, -y, -z));
        const vreal above = load_reals(source_nu_tilde, neighbour_at(parents, BRICK_SIDE, plane, x, y, z));
        rises[axis] = REAL(0.25) * minmod(parent - below, above - parent);
    }
    for (int child = 0; child < args.children; child++) {
        vreal value = parent;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            value += child >> axis & 1 ? rises[axis] : -rises[axis];
        for (int lane = 0; lane < lanes; lane++)
            if (listed[lane].wanted >> child & 1)
                store_nu_tilde(args, listed[lane].target + member_offset(args, listed[lane].wanted, child),
                               LANE(value, lane), target_nu_tilde, packed);
    }
}

INLINE void restrict_nu_tilde(const TransferArgs args, vindex children, GLOBAL const Restriction *listed,
                              int lanes, BAND_TRANSFER_BUFFERS, GLOBAL code *packed)
{
    vreal sums[4];
    UNROLL_ON_GPU
    for (int pair = 0; pair < 4; pair++) {
        const vindex first = children + TO_INDEX(child_offset(2 * pair % args.children));
        sums[pair] = load_reals(source_nu_tilde, first) + load_reals(source_nu_tilde, first + 1);
    }
    vreal mean = REAL(0.125) * ((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (int lane = 0; lane < lanes; lane++)
        store_nu_tilde(args, listed[lane].target, LANE(mean, lane), target_nu_tilde, packed);
}

/* The weights sum to 1 only before they are rounded, so they apply to the excess over the ambient value. */
INLINE void interpolate_nu_tilde(const TransferArgs args, const Interpolation listed,
                                 GLOBAL const InterpolationTerm *terms, BAND_TRANSFER_BUFFERS,
                                 GLOBAL code *packed)
{
    const real ambient = REAL_FROM_BITS(args.ambient_nu_tilde);
    real value = ambient;
    for (int32_t i = listed.first_term; i < listed.first_term + listed.terms; i++)
        value = FMA(source_nu_tilde[terms[i].source] - ambient, REAL_FROM_BITS(terms[i].weight), value);
    store_nu_tilde(args, listed.target, value > REAL(0.0) ? value : REAL(0.0), target_nu_tilde, packed);
}
