/* One population straight from a cell's ten moments, for walls. */

INLINE int link_component(int link, int axis)
{
    return (axis == 0 ? link / 9 : axis == 1 ? link / 3 % 3 : link % 3) - 1;
}

INLINE real link_weight(int link)
{
    const int moving =
        (link_component(link, 0) != 0) + (link_component(link, 1) != 0) + (link_component(link, 2) != 0);
    return moving == 0   ? REAL(0.29629629629629629630)
           : moving == 1 ? REAL(0.074074074074074074074)
           : moving == 2 ? REAL(0.018518518518518518519)
                         : REAL(0.0046296296296296296296);
}

/* The population along a link, less its weight. Over its weight, a population is rho times the mean of
 * p(X) q(Y) r(Z), with one quadratic for each axis and (X, Y, Z) Gaussian about u with covariance S.
 * Wick's theorem gives that mean from each quadratic's own mean, slope and curvature, in half the
 * operations that expand() needs. */
INLINE vreal population(const vreal q[MOMENTS], int link)
{
    vreal excess[3], slope[3];
    real curvature[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int c = link_component(link, k);
        const vreal u = q[UX + k], square = FMA(u, u, q[SXX + k]);
        curvature[k] = c ? REAL(6.0) : REAL(-3.0);
        excess[k] = c ? REAL(3.0) * (c > 0 ? square + u : square - u) : REAL(-1.5) * square;
        slope[k] = c ? FMA(CONSTANT(6.0), u, SPLAT(REAL(3.0) * (real)c)) : REAL(-3.0) * u;
    }
    /* Each axis with the covariance of the other two. */
    const vreal across[3] = {q[SYZ], q[SXZ], q[SXY]};
    vreal coupling = across[0] * across[1] * across[2] * (curvature[0] * curvature[1] * curvature[2]);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const vreal slopes = slope[i] * slope[j];
        const vreal pair = across[k] * FMA(across[k], SPLAT(REAL(0.5) * curvature[i] * curvature[j]), slopes);
        coupling = FMA(across[i] * across[j], curvature[k] * slopes, coupling + FMA(pair, excess[k], pair));
    }
    const vreal of_two = FMA(excess[0], excess[1], excess[0] + excess[1]);
    const vreal shape = FMA(of_two, excess[2], of_two + excess[2]) + coupling;
    return link_weight(link) * FMA(q[DENSITY], shape, q[DENSITY] + shape);
}
