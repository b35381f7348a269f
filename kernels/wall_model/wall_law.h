/* The law of the wall, in square roots alone, and the vector arithmetic that the wall model needs. */

#define KARMAN REAL(0.41)

/* The grid cannot resolve the log law's curve below this height, so there the eddy viscosity is constant. */
#define MATCHING_HEIGHT REAL(2.0)

INLINE vreal least(vreal a, vreal b)
{
    return SELECT(a < b, a, b);
}

INLINE vreal most(vreal a, vreal b)
{
    return SELECT(a > b, a, b);
}

INLINE vreal inner(const vreal a[3], const vreal b[3])
{
    return FMA(a[0], b[0], FMA(a[1], b[1], a[2] * b[2]));
}

/* Never quite zero, so that it may divide. */
INLINE vreal length_of(const vreal a[3])
{
    return SQRT(inner(a, a) + REAL(1e-30));
}

INLINE void remove_along(vreal vector[3], const vreal direction[3])
{
    const vreal along = inner(vector, direction);
    UNROLL
    for (int k = 0; k < 3; k++)
        vector[k] = FMA(-along, direction[k], vector[k]);
}

/* A point of an equilibrium boundary layer, in wall units. */
typedef struct {
    vreal speed, height;
    vreal damping; /* of the eddies, from 0 in the viscous sublayer to 1 */
} WallUnits;

/* From speed x height / viscosity. The sublayer's u+ = y+ is blended with a fit to the log law. */
INLINE WallUnits wall_units(vreal reynolds)
{
    const vreal laminar = SQRT(reynolds + REAL(1e-20)),
                eighth_root = SQRT(SQRT(most(laminar, CONSTANT(6.0))));
    vreal ratio = laminar / (FMA(eighth_root, CONSTANT(2.44), CONSTANT(21.8)) - REAL(28.9) / eighth_root);
    UNROLL
    for (int i = 0; i < 3; i++)
        ratio *= ratio;
    const vreal blend = SQRT(SQRT(SQRT(ratio + REAL(1.0)))), height = laminar * blend;
    const WallUnits units = {laminar / blend, height, height * height / FMA(height, height, CONSTANT(400.0))};
    return units;
}
