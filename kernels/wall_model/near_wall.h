/* The mixing that the grid cannot resolve, in the cells above a modelled wall. The bulk step has collided
 * them already, so their shear stress along the wall is rescaled to that of a longer relaxation time. Other
 * stresses stay, and with them the eddies that the grid does resolve. */

/* The shear stress on planes parallel to the wall. */
INLINE void find_traction(const vreal q[MOMENTS], const vreal normal[3], vreal traction[3])
{
    const vreal rows[3][3] = {{q[SXX], q[SXY], q[SXZ]}, {q[SXY], q[SYY], q[SYZ]}, {q[SXZ], q[SYZ], q[SZZ]}};
    UNROLL
    for (int k = 0; k < 3; k++)
        traction[k] = inner(rows[k], normal);
    remove_along(traction, normal);
}

/* An estimate of the one that the collision used. Near 1/2, a collision changes only the stress's sign. */
INLINE vreal relaxation_time_of(const Fluid fluid, const vreal q[MOMENTS])
{
    const real molecular = REAL_FROM_BITS(fluid.relaxation_time);
    const vreal mean = (q[SXX] + q[SYY] + q[SZZ]) * THIRD;
    const vreal deviator[3] = {q[SXX] - mean, q[SYY] - mean, q[SZZ] - mean};
    const vreal norm = SQRT(FMA(inner(&q[SXY], &q[SXY]), CONSTANT(2.0), inner(deviator, deviator)));
    return REAL(0.5) *
           (molecular + SQRT(FMA(SPLAT(REAL_FROM_BITS(fluid.subgrid)), norm, SPLAT(molecular * molecular))));
}

/* Prandtl's eddy viscosity, with a mixing length that fades out at NEAR_WALL_DEPTH. It is capped at that of
 * an equilibrium boundary layer, so that it does not smear a free shear layer. */
INLINE vreal mixing_viscosity(vreal distance, vreal speed, vreal shear_rate, real viscosity)
{
    const vreal height = most(distance, SPLAT(MATCHING_HEIGHT)), depth = distance / (real)NEAR_WALL_DEPTH;
    const WallUnits units = wall_units(speed * height / viscosity);
    const vreal length = KARMAN * height * FMA(-depth, depth, CONSTANT(1.0));
    return units.damping * length * least(length * shear_rate, speed / units.speed);
}

KERNEL void mix_near_wall(ARGUMENTS(WallArgs), STATE_OUT(next), GLOBAL const NearWallCell *RESTRICT listed,
                          GLOBAL const Surface *RESTRICT surfaces, GLOBAL const Number *RESTRICT wind,
                          GLOBAL const StepParams *RESTRICT step_table)
{
    const int64_t left = args.count - WORK_ITEM * LANES;
    if (left <= 0)
        return;
    vindex cells = {0};
    Motion motion;
    vreal q[MOMENTS], local_wind, normal[3], relative[3], traction[3];
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const NearWallCell *cell = &listed[args.first + WORK_ITEM * LANES + lane];
        LANE(cells, lane) = TO_INDEX(cell->index);
        LANE(local_wind, lane) = wind_at(wind, args.layout, cell->at[1], cell->at[2]);
        read_motion(&surfaces[cell->surface], cell->at, lane, &motion);
        UNROLL
        for (int k = 0; k < 3; k++)
            LANE(normal[k], lane) = (real)cell->from_wall[k];
    }
    const vreal distance = length_of(normal);
    UNROLL
    for (int k = 0; k < 3; k++) {
        motion.arm[k] -= normal[k];
        normal[k] /= distance;
    }
    load_cells(args.layout.coding, STATE(next), cells, q);
    ramp_motion(&motion, SPLAT(REAL_FROM_BITS(step_table[args.slot].ramp)), local_wind);
    relative_velocity(&motion, &q[UX], relative);
    find_traction(q, normal, traction);

    /* A relaxation time near 1 leaves no stress to go by, but such a flow has no need of this. */
    const vreal before = relaxation_time_of(args.fluid, q);
    const vreal left_over = most(REAL(1.0) - before, REAL(0.25) * before);
    const vreal eddy =
        mixing_viscosity(distance, length_of(relative), REAL(3.0) * length_of(traction) / left_over,
                         REAL_FROM_BITS(args.viscosity));
    const vreal after =
        most(before, FMA(eddy, CONSTANT(3.0), SPLAT(REAL_FROM_BITS(args.fluid.relaxation_time))));
    const vreal change = (before - after) / (after * left_over);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int i = k < 2 ? 0 : 1, j = k < 1 ? 1 : 2;
        q[SXX + k] = FMA(REAL(2.0) * change, normal[k] * traction[k], q[SXX + k]);
        q[SXY + k] = FMA(change, FMA(normal[i], traction[j], normal[j] * traction[i]), q[SXY + k]);
    }
    store_cells(args.layout.coding, STATE(next), cells, left > LANES - 1 ? LANES : (int)left, q, NO_DITHER);
}
