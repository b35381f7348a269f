/* A rising pressure stalls the slow fluid beside a wall long before it could stall a whole cell, so a coarse
 * grid would separate late or never. Where no attached layer could bear the rise, a stress passes momentum
 * from the wall's cell to the flow above it. The wall feels none of it. See docs/theory/wall-model.md. */

/* Stratford's (1959) layer without friction has u^2 = 4 y (dp/ds) / (rho kappa^2), here one cell high. */
#define BEARABLE_RISE (KARMAN * KARMAN / REAL(4.0))
#define GREATEST_EXCESS REAL(0.0625) /* over u^2, as BEARABLE_RISE is */
#define SEPARATION_GAIN REAL(4.0)
#define LAMINAR_SEPARATION REAL(1.5)

/* By regression on the sample's weights, whose variance along the wall is a half. */
INLINE void find_pressure_gradient(vbits cut, bool is_2d, const VolumeBatch *volume, const Gains *gains,
                                   vreal gradient[3])
{
    vreal place[3] = {CONSTANT(0.0), CONSTANT(0.0), CONSTANT(0.0)};
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        UNROLL
        for (int k = 0; k < 3; k++)
            if (link_component(link, k) && link == link_path(link, is_2d))
                place[k] -= TO_REAL(cut >> link & 1) * (sample_weight(link) * (real)link_component(link, k));
    }
    UNROLL
    for (int k = 0; k < 3; k++)
        gradient[k] = FMA(-place[k], gains->rise * volume->sample_scale, gains->rise_moment[k]) *
                      volume->sample_scale * (REAL(2.0) * THIRD);
}

/* Adds to the six components of the cell's stress. A laminar layer that must have separated bears less than
 * no rise at all. */
INLINE void add_separation_stress(const FrameBatch *frames, const WallStress *wall, LaneMask is_listed,
                                  const vreal gradient[3], vreal stress[6])
{
    const vreal square = wall->speed * wall->speed;
    const vreal bearable =
        FMA(frames->separation, SPLAT(-LAMINAR_SEPARATION * BEARABLE_RISE), SPLAT(BEARABLE_RISE));
    const vreal excess =
        least(FMA(-bearable, square, inner(gradient, wall->direction)), GREATEST_EXCESS * square);
    const vreal size =
        SELECT(is_listed & (excess > REAL(0.0)) & (frames->roughness >= REAL(0.0)),
               SEPARATION_GAIN * excess * least(REAL(2.0) * wall->area, CONSTANT(1.0)), CONSTANT(0.0));
    UNROLL
    for (int pair = 0; pair < 6; pair++) {
        const int a = first_of_pair(pair), b = second_of_pair(pair);
        stress[pair] +=
            size * (frames->normal[a] * wall->direction[b] + frames->normal[b] * wall->direction[a]);
    }
}
