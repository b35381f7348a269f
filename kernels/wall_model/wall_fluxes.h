/* Streams into a modelled wall's cell as into a finite volume. Whatever passes between two cells is the same
 * at both ends, and nothing passes through the wall. See docs/theory/wall-model.md. */

/* What a cell gains in a step, beyond the populations that arrive; and its sample of the flow. */
typedef struct {
    vreal mass, momentum[3], sample[3];
    vreal rise, rise_moment[3]; /* of the density from the cell's own, with the sample's weights */
} Gains;

INLINE void clear_gains(Gains *gains)
{
    gains->mass = gains->rise = CONSTANT(0.0);
    UNROLL
    for (int k = 0; k < 3; k++)
        gains->momentum[k] = gains->sample[k] = gains->rise_moment[k] = CONSTANT(0.0);
}

INLINE void add_gains(Gains *sum, const Gains *term)
{
    sum->mass += term->mass;
    sum->rise += term->rise;
    UNROLL
    for (int k = 0; k < 3; k++) {
        sum->momentum[k] += term->momentum[k];
        sum->sample[k] += term->sample[k];
        sum->rise_moment[k] += term->rise_moment[k];
    }
}

/* The mean of the equilibria along a link and against it, less the weight. */
INLINE vreal even_equilibrium(vreal density, const vreal u[3], int link)
{
    vreal excess[3], odd[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int c = link_component(link, k);
        excess[k] = u[k] * u[k] * (c ? REAL(3.0) : REAL(-1.5));
        odd[k] = REAL(3.0) * (real)c * u[k];
    }
    const vreal of_two = FMA(excess[0], excess[1], excess[0] + excess[1]);
    vreal shape = FMA(of_two, excess[2], of_two + excess[2]);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        if (link_component(link, i) && link_component(link, j))
            shape = FMA(odd[i] * odd[j], excess[k] + REAL(1.0), shape);
    }
    return link_weight(link) * FMA(density, shape, density + shape);
}

/* Weights of 1, 2, 1 along each axis filter out odd-even oscillation. */
INLINE real sample_weight(int link)
{
    real weight = REAL(1.0);
    UNROLL
    for (int k = 0; k < 3; k++)
        weight *= link_component(link, k) ? REAL(0.5) : REAL(1.0);
    return weight;
}

/* Whether a link lies in a dual cube. */
INLINE bool is_in_cube(int link, int cube)
{
    bool is_in = true;
    UNROLL
    for (int k = 0; k < 3; k++)
        is_in &= link_component(link, k) != (cube >> (2 - k) & 1 ? -1 : 1);
    return is_in;
}

/* Over the whole cubes that a link lies in: their share of it, and their sum of the signs along y and z. */
INLINE vreal whole_share(const vreal is_whole[8], int link, vreal *twist)
{
    vreal count = CONSTANT(0.0);
    real cubes = REAL(0.0);
    *twist = CONSTANT(0.0);
    UNROLL
    for (int cube = 0; cube < 8; cube++) {
        if (!is_in_cube(link, cube))
            continue;
        cubes += REAL(1.0);
        count += is_whole[cube];
        *twist += (cube ^ cube >> 1) & 1 ? -is_whole[cube] : is_whole[cube];
    }
    return count * (REAL(1.0) / cubes);
}

/* The flux through a link's extra area, by Euler's equations.
 *
 * A link also carries momentum that its own area does not account for. That cancels over a whole dual cube
 * and nowhere else, so it is kept only there. In three dimensions an hourglass pattern is left even then,
 * which the links along x return. */
INLINE void add_aperture(const VolumeBatch *volume, int link, bool is_2d, LaneMask is_cut, vreal density,
                         const vreal u[3], const vreal mass_flux[3], vreal even, Gains *gains)
{
    vreal area[3], twist, along = CONSTANT(0.0);
    read_aperture(volume, link, area);
    UNROLL
    for (int k = 0; k < 3; k++)
        if (link_component(link, k))
            along += (real)link_component(link, k) * u[k];
    const vreal rho = density + REAL(1.0), pressure = density * THIRD, flow = inner(area, mass_flux);
    const real weight = link_weight(link), variants = is_2d ? REAL(1.5) : REAL(1.0);
    const vreal share = variants * (whole_share(volume->is_whole, link, &twist) -
                                    SELECT(is_cut, CONSTANT(0.0), CONSTANT(1.0)));
    const vreal carried = FMA(share * rho, REAL(-6.0) * weight * along, flow);
    const vreal pushed = share * REAL(2.0) * FMA(SPLAT(-weight), density, even);
    gains->mass -= flow;
    UNROLL
    for (int k = 0; k < 3; k++) {
        vreal flux = FMA(carried, u[k], area[k] * pressure);
        if (link_component(link, k))
            flux += (real)link_component(link, k) * pushed;
        if (!is_2d && link % 9 == 4)
            flux -= REAL(0.25) * (real)link_component(link, 0) * twist * rho * FMA(u[k], u[k], THIRD) *
                    (u[(k + 1) % 3] * u[(k + 2) % 3]);
        gains->momentum[k] -= flux;
    }
}

/* Along a cut link the cell keeps what it sent. Only for its stress, a population arrives as if the flow went
 * on unchanged beyond the wall: by anti-bounce-back. */
INLINE void stream_link(const WallArgs args, STATE_IN(old), const WallBatch *batch, const VolumeBatch *volume,
                        const vreal own[MOMENTS], int link, bool is_2d, vreal arriving[LINKS], Gains *gains)
{
    const int back = LINKS - 1 - link;
    const LaneMask is_cut = has_link(cut_links(batch), link);
    vreal q[MOMENTS], middle[3], own_flux[3], mass_flux[3];
    load_along(args.layout, STATE(old), batch, volume->unread, link, own, q);
    const vreal density = REAL(0.5) * (own[DENSITY] + q[DENSITY]);
    const real weight = sample_weight(link);
    half_mass_flux(args.fluid, own, own_flux);
    half_mass_flux(args.fluid, q, mass_flux);
    UNROLL
    for (int k = 0; k < 3; k++) {
        middle[k] = REAL(0.5) * (own[UX + k] + q[UX + k] - REAL_FROM_BITS(args.fluid.acceleration[k]));
        mass_flux[k] += own_flux[k];
    }
    gains->rise = SELECT(is_cut, CONSTANT(0.0), weight * (q[DENSITY] - own[DENSITY]));
    UNROLL
    for (int k = 0; k < 3; k++) {
        gains->sample[k] = SELECT(is_cut, CONSTANT(0.0), weight * q[UX + k]);
        if (link_component(link, k))
            gains->rise_moment[k] = (real)link_component(link, k) * gains->rise;
    }
    const vreal even = even_equilibrium(density, middle, link);
    if (link != LINKS / 2)
        add_aperture(volume, link, is_2d, is_cut, density, middle, mass_flux, even, gains);

    /* With its velocity reversed, the cell gives what it sent. */
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = SELECT(is_cut, k >= UX && k <= UZ ? -own[k] : own[k], q[k]);
    UNROLL_ON_GPU
    for (int variant = back - is_2d; variant <= back + is_2d; variant++) {
        const vreal value = population(q, variant), both = (variant == back ? REAL(2.0) : REAL(0.5)) * even;
        arriving[variant] = SELECT(is_cut, both - value, value);
        gains->mass += SELECT(is_cut, value - arriving[variant], CONSTANT(0.0));
    }
    const vreal kept = SELECT(is_cut, (is_2d ? REAL(3.0) : REAL(2.0)) * even, CONSTANT(0.0));
    UNROLL
    for (int k = 0; k < 3; k++)
        if (link_component(link, k))
            gains->momentum[k] += (real)link_component(link, k) * kept;
}

/* Opposite links are added first, so that a mirrored flow gives mirrored bits. */
INLINE int mirror_order(int i)
{
    return i == 2 ? 1 : 2 * i;
}

INLINE void stream_links(const WallArgs args, STATE_IN(old), const WallBatch *batch,
                         const VolumeBatch *volume, const vreal own[MOMENTS], bool is_2d,
                         vreal arriving[LINKS], Gains *gains)
{
    clear_gains(gains);
    UNROLL_ON_GPU
    for (int z = is_2d ? 2 : 0; z < 3; z++) {
        Gains plane;
        clear_gains(&plane);
        UNROLL
        for (int y = 0; y < 3; y++) {
            Gains row;
            clear_gains(&row);
            UNROLL
            for (int x = 0; x < 3; x++) {
                Gains one;
                clear_gains(&one);
                stream_link(args, STATE(old), batch, volume, own,
                            9 * mirror_order(x) + 3 * mirror_order(y) + mirror_order(z), is_2d, arriving,
                            &one);
                add_gains(&row, &one);
            }
            add_gains(&plane, &row);
        }
        add_gains(gains, &plane);
    }
}
