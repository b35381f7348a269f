/* Modelled walls slide, and their cells are more viscous. Together these give a straight profile that meets
 * the law of the wall at MATCHING_HEIGHT, and carries the law's shear stress. See docs/theory/wall-model.md.
 */

/* Beside a sharp edge the fluid beyond it all but decides the sample. So the wall stands still where it
 * meets a wake, and goes on sliding at a trailing edge. */
#define BEYOND_EDGE_WEIGHT REAL(50.0)

/* A weighted mean over a wall cell and its open neighbours. */
typedef struct {
    vreal normal[3], depth, edge_weight; /* of the cell's main patch */
    vreal velocity[3], place[3], weight;
} FlowSample;

INLINE void clear_sample(FlowSample *sample)
{
    UNROLL
    for (int k = 0; k < 3; k++)
        sample->normal[k] = sample->velocity[k] = sample->place[k] = CONSTANT(0.0);
    sample->depth = sample->edge_weight = sample->weight = CONSTANT(0.0);
}

INLINE void aim_sample(const WallBatch *batch, GLOBAL const WallFrame *listed, FlowSample *sample)
{
    Planes planes;
    read_planes(batch, 0, listed, &planes);
    UNROLL
    for (int k = 0; k < 3; k++)
        sample->normal[k] = planes.normal[k];
    sample->depth = FMA(planes.distance, CONSTANT(0.8), CONSTANT(0.1));
    sample->edge_weight = BEYOND_EDGE_WEIGHT * inner(planes.barred, planes.barred);
}

/* Weights of 1, 2, 1 along each axis are blind to a zigzag from cell to cell. With any others a sliding wall
 * feeds that zigzag, which the lattice does not damp. */
INLINE void add_to_sample(const WallBatch *batch, int link, const vreal q[MOMENTS], FlowSample *sample)
{
    vreal rise = CONSTANT(0.0);
    real share = REAL(1.0);
    UNROLL
    for (int k = 0; k < 3; k++) {
        if (link_component(link, k)) {
            rise += (real)link_component(link, k) * sample->normal[k];
            share *= REAL(0.5);
        }
    }
    vreal weight = share * (most(rise + REAL(1.0), CONSTANT(0.0)) +
                            SELECT(rise < -sample->depth, sample->edge_weight, CONSTANT(0.0)));
    if (link != SEALED_LINK)
        weight = SELECT(has_link(batch->cut, link), CONSTANT(0.0), weight);
    UNROLL
    for (int k = 0; k < 3; k++) {
        sample->velocity[k] = FMA(weight, q[UX + k], sample->velocity[k]);
        if (link_component(link, k))
            sample->place[k] += (real)link_component(link, k) * weight;
    }
    sample->weight += weight;
}

INLINE void end_sample(FlowSample *sample)
{
    const vreal inverse = REAL(1.0) / sample->weight;
    UNROLL
    for (int k = 0; k < 3; k++) {
        sample->velocity[k] *= inverse;
        sample->place[k] *= inverse;
    }
}

INLINE vreal sample_height(const FlowSample *sample, const Planes *planes)
{
    return most(planes->distance + inner(sample->place, planes->normal), CONSTANT(0.02));
}

typedef struct {
    vreal lag;  /* the share of the speed at the matching height that is lost on the way to the wall */
    vreal gain; /* that speed over the sample's */
    vreal eddy_viscosity;
} WallProfile;

/* The lag hardly depends on the gain, so two passes settle both. */
INLINE WallProfile fit_profile(vreal speed, vreal height, real viscosity)
{
    WallProfile profile = {CONSTANT(1.0), CONSTANT(1.0), CONSTANT(0.0)};
    for (int pass = 0; pass < 2; pass++) {
        const WallUnits units = wall_units(profile.gain * speed * (MATCHING_HEIGHT / viscosity));
        const vreal eddy = KARMAN * units.height * units.damping;
        profile.lag = least(units.height / FMA(units.speed, eddy, units.speed), CONSTANT(1.0));
        profile.gain = REAL(1.0) / FMA(profile.lag, height / MATCHING_HEIGHT - REAL(1.0), CONSTANT(1.0));
        profile.eddy_viscosity = eddy * viscosity;
    }
    return profile;
}

/* Pressure on the risers of the lattice's stairs is no force on a smooth wall. Left in, it would make the
 * drag depend on where the stairs happen to fall. */
INLINE void level_stairs(const LinkGroupBatch *link_group, const Planes *planes, vreal density, bool is_flat,
                         vreal load[6])
{
    vreal force[3] = {CONSTANT(0.0), CONSTANT(0.0), CONSTANT(0.0)};
    UNROLL_ON_GPU
    for (int link = 0; link < LINKS; link++) {
        const vreal push = SELECT(has_link(link_group->links, link_path(link, is_flat)),
                                  REAL(-2.0) * link_weight(link) * density, CONSTANT(0.0));
        UNROLL
        for (int k = 0; k < 3; k++)
            if (link_component(link, k))
                force[k] += (real)link_component(link, k) * push;
    }
    remove_along(force, planes->normal);
    remove_along(force, planes->barred);
    UNROLL
    for (int k = 0; k < 3; k++) {
        load[k] = force[k];
        load[3 + k] = cross_component(link_group->motion.arm, force, k);
    }
}

/* Adds the slip to the patch's velocity and begins its load. Returns its eddy viscosity. */
INLINE vreal slide(LinkGroupBatch *link_group, const Planes *planes, const FlowSample *sample,
                   const vreal own[MOMENTS], real viscosity, bool is_flat, vreal load[6])
{
    vreal beside[3], above[3];
    relative_velocity(&link_group->motion, &own[UX], beside);
    relative_velocity(&link_group->motion, sample->velocity, above);
    remove_along(above, planes->normal);
    const vreal speed = length_of(above);
    const WallProfile profile = fit_profile(speed, sample_height(sample, planes), viscosity);
    const vreal sliding = (REAL(1.0) - profile.lag) * planes->freedom * planes->turbulence;

    /* A wall that outran its own cell would drive the flow. */
    const vreal share =
        least(sliding * profile.gain, most(inner(beside, above) / (speed * speed), CONSTANT(0.0)));
    const vreal leaving = inner(above, planes->barred);
    const vreal stopped = SELECT(leaving > REAL(0.0), leaving * planes->is_strip, leaving);
    UNROLL
    for (int k = 0; k < 3; k++)
        link_group->motion.velocity[k] =
            FMA(share, FMA(-stopped, planes->barred[k], above[k]), link_group->motion.velocity[k]);
    level_stairs(link_group, planes, sliding * own[DENSITY], is_flat, load);
    return SELECT(link_group->links != 0, profile.eddy_viscosity * planes->turbulence, CONSTANT(0.0));
}

/* The odd part of the equilibrium at this velocity, over three times the link's weight. Its first term is
 * c . u, which serves a no-slip wall. At a sliding wall's speed the rest would act as friction. */
INLINE vreal odd_equilibrium(const vreal velocity[3], int link)
{
    vreal even[3], odd[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int c = link_component(link, k);
        even[k] = FMA(velocity[k] * velocity[k], SPLAT(c ? REAL(3.0) : REAL(-1.5)), CONSTANT(1.0));
        odd[k] = (real)c * velocity[k];
    }
    return FMA(odd[0], FMA(even[1], even[2], REAL(9.0) * odd[1] * odd[2]),
               even[0] * FMA(odd[1], even[2], even[1] * odd[2]));
}
