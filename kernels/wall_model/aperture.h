/* The mass that passes through a link's extra area is the sum of a part from the cell at each end. So
 * refluxing can count it from one cell at a time, as it does the populations. */

INLINE void unpack_aperture(vbits packed, vreal area[3])
{
    UNROLL
    for (int k = 0; k < 3; k++)
        area[k] =
            FMA(TO_REAL(packed >> k * APERTURE_BITS & (2 * APERTURE_ZERO - 1)),
                SPLAT(REAL(1.0) / (real)APERTURE_UNITS), SPLAT(-(real)APERTURE_ZERO / (real)APERTURE_UNITS));
}

/* One cell's part, for a unit of area. Its stored velocity is half a step's body force ahead. */
INLINE void half_mass_flux(const Fluid fluid, const vreal q[MOMENTS], vreal flux[3])
{
    const vreal half_density = FMA(q[DENSITY], CONSTANT(0.5), CONSTANT(0.5));
    UNROLL
    for (int k = 0; k < 3; k++)
        flux[k] = half_density * (q[UX + k] - REAL(0.5) * REAL_FROM_BITS(fluid.acceleration[k]));
}
