/* The law of the wall, in square roots alone. */

#define KARMAN REAL(0.41)

#define MATCHING_HEIGHT ((real)WALL_MATCHING_CELLS)

#define SA_CV1_CUBED REAL(357.911)

/* Spalart and Allmaras's fv1, of an eddy viscosity over the molecular one. The bound keeps its cube finite.
 */
INLINE vreal viscous_damping(vreal chi)
{
    const vreal bounded = least(chi, CONSTANT(1e6)), cube = bounded * bounded * bounded;
    return cube / (cube + SA_CV1_CUBED);
}

/* An eddy viscosity, less what the viscous sublayer damps. */
INLINE vreal damped(vreal undamped, real viscosity)
{
    return undamped * viscous_damping(undamped * (REAL(1.0) / viscosity));
}

/* A point of an equilibrium boundary layer, in wall units. */
typedef struct {
    vreal speed, height;
} WallUnits;

INLINE vreal eighth_power(vreal value)
{
    UNROLL
    for (int i = 0; i < 3; i++)
        value *= value;
    return value;
}

/* Keeps the eighth powers within a float's range. */
#define GREATEST_REYNOLDS REAL(1e9)

/* From speed x height / viscosity. The sublayer's u+ = y+ is blended with a fit to the smooth log law, and
 * with the rough one, whose u+ is 1 / `roughness`. */
INLINE WallUnits wall_units(vreal reynolds, vreal roughness)
{
    const vreal laminar = SQRT(least(reynolds, SPLAT(GREATEST_REYNOLDS)) + REAL(1e-20)),
                eighth_root = SQRT(SQRT(most(laminar, CONSTANT(6.0))));
    const vreal smooth = FMA(eighth_root, CONSTANT(2.44), CONSTANT(21.8)) - REAL(28.9) / eighth_root;
    const vreal blend =
        SQRT(SQRT(SQRT(eighth_power(laminar / smooth) + eighth_power(laminar * roughness) + REAL(1.0))));
    const WallUnits units = {laminar / blend, laminar * blend};
    return units;
}
