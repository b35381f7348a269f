/* The model of Spalart and Allmaras (1992) at one cell, without its trip terms, and its delayed detached-eddy
 * form (Spalart et al. 2006). See docs/theory/turbulence.md. */

#define SA_CB1 REAL(0.1355)
#define SA_CB2 REAL(0.622)
#define SA_BY_SIGMA REAL(1.5)
#define SA_CW1 (SA_CB1 / (KARMAN * KARMAN) + (REAL(1.0) + SA_CB2) * SA_BY_SIGMA)
#define SA_CW2 REAL(0.3)
#define DES_CONSTANT REAL(0.65)

/* The usual 8 lets a grid as fine as the layer is thin strip it of its eddy viscosity. */
#define DES_SHIELD REAL(14.0)

INLINE vreal sixth_power(vreal value)
{
    const vreal cube = value * value * value;
    return cube * cube;
}

/* fw = g (65 / (g^6 + 64))^(1/6), within 0.02%. With the greater of g and 2 taken out of the root, what is
 * left is (1 + s)^(-1/6) for s from 0 to 1, which a cubic fits. */
INLINE vreal destruction_function(vreal r)
{
    const vreal g = FMA(sixth_power(r) - r, SPLAT(SA_CW2), r), inverse = REAL(1.0) / most(g, CONSTANT(2.0));
    const vreal s = sixth_power(least(g, CONSTANT(2.0)) * inverse);
    return g * inverse *
           FMA(FMA(FMA(s, CONSTANT(-0.04579), CONSTANT(0.15563)), s, CONSTANT(-0.32882)), s,
               CONSTANT(2.00517));
}

/* 1 - fd = tanh((14 rd)^3), within 0.001: 1 in an attached layer, and 0 beyond it. The tanh comes from three
 * terms of the series for sinh. */
INLINE vreal shielding(vreal rd)
{
    const vreal scaled = least(DES_SHIELD * rd, CONSTANT(2.0)), x = scaled * scaled * scaled, square = x * x;
    const vreal sine = x * FMA(FMA(square, SPLAT(REAL(1.0) / REAL(120.0)), SPLAT(REAL(1.0) / REAL(6.0))),
                               square, CONSTANT(1.0));
    return sine / SQRT(FMA(sine, sine, CONSTANT(1.0)));
}

/* Production and destruction, each over nu_tilde. */
typedef struct {
    vreal production, destruction;
} Sources;

/* `gradient` is the norm of the velocity's. Neither it nor the vorticity may be zero. */
INLINE Sources find_sources(vreal nu_tilde, real viscosity, vreal vorticity, vreal gradient, vreal distance,
                            bool is_detached)
{
    const vreal chi = nu_tilde * (REAL(1.0) / viscosity), fv1 = viscous_damping(chi);
    const vreal fv2 = REAL(1.0) - chi / FMA(chi, fv1, CONSTANT(1.0));
    Sources sources;
    vreal length = distance;
    if (is_detached) {
        const vreal shield = shielding(FMA(nu_tilde, fv1, SPLAT(viscosity)) /
                                       (KARMAN * KARMAN * distance * distance * gradient));
        length = FMA(shield - REAL(1.0), most(distance - DES_CONSTANT, CONSTANT(0.0)), distance);
    }
    const vreal by_area = nu_tilde / (length * length), balanced = by_area * (REAL(1.0) / (KARMAN * KARMAN));
    const vreal rate = most(FMA(balanced, fv2, vorticity), REAL(0.3) * vorticity);
    sources.production = SA_CB1 * rate;
    /* fw is constant beyond r = 2, to the last digit of a float. */
    sources.destruction = SA_CW1 * by_area * destruction_function(least(balanced / rate, CONSTANT(2.0)));
    return sources;
}

/* The weight of a neighbour's excess in the diffusion. With the cb2 term folded in it stays positive. */
INLINE vreal diffusivity(vreal own, vreal neighbour, real viscosity)
{
    return FMA(
        neighbour, SPLAT(SA_BY_SIGMA * REAL(0.5) * (REAL(1.0) + SA_CB2)),
        FMA(own, SPLAT(SA_BY_SIGMA * REAL(0.5) * (REAL(1.0) - SA_CB2)), SPLAT(SA_BY_SIGMA * viscosity)));
}
