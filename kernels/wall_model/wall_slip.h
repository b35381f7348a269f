/* Modelled walls have a slip velocity, and their cells an eddy viscosity. Together these give a linear
 * profile that meets the law of the wall at MATCHING_HEIGHT, and carries the law's shear stress. See
 * docs/theory/wall-model.md. */

/* Beside a sharp edge, the fluid beyond it dominates the sample. So the slip vanishes where the wall meets a
 * wake, and persists at a trailing edge. */
#define BEYOND_EDGE_WEIGHT REAL(50.0)

/* A weighted mean over a wall cell and its open neighbours. */
typedef struct {
    vreal normal[3], depth, edge_weight; /* of the cell's main link group */
    vreal velocity[3], place[3], weight;
} FlowSample;

INLINE void clear_sample(FlowSample *sample)
{
    UNROLL
    for (int k = 0; k < 3; k++)
        sample->normal[k] = sample->velocity[k] = sample->place[k] = CONSTANT(0.0);
    sample->depth = sample->edge_weight = sample->weight = CONSTANT(0.0);
}

INLINE void begin_sample(const WallBatch *batch, GLOBAL const WallFrame *listed, FlowSample *sample)
{
    FrameBatch frames;
    read_frames(batch, 0, listed, &frames);
    UNROLL
    for (int k = 0; k < 3; k++)
        sample->normal[k] = frames.normal[k];
    sample->depth = FMA(frames.distance, CONSTANT(0.8), CONSTANT(0.1));
    sample->edge_weight = BEYOND_EDGE_WEIGHT * inner(frames.edge_normal, frames.edge_normal);
}

/* Weights of 1, 2, 1 along each axis filter out odd-even oscillation. With any others the slip feeds that
 * mode, which the lattice does not damp. */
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

INLINE vreal sample_height(const FlowSample *sample, const FrameBatch *frames)
{
    return most(frames->distance + inner(sample->place, frames->normal), CONSTANT(0.02));
}

typedef struct {
    vreal
        speed_deficit; /* the share of the speed at the matching height that is lost on the way to the wall */
    vreal gain;        /* that speed over the sample's */
    vreal eddy_viscosity;
} WallProfile;

/* The deficit hardly depends on the gain, so two iterations are enough. */
INLINE WallProfile fit_profile(vreal speed, vreal height, real viscosity)
{
    WallProfile profile = {CONSTANT(1.0), CONSTANT(1.0), CONSTANT(0.0)};
    for (int pass = 0; pass < 2; pass++) {
        const WallUnits units = wall_units(profile.gain * speed * (MATCHING_HEIGHT / viscosity));
        const vreal eddy = KARMAN * units.height * units.damping;
        profile.speed_deficit = least(units.height / FMA(units.speed, eddy, units.speed), CONSTANT(1.0));
        profile.gain =
            REAL(1.0) / FMA(profile.speed_deficit, height / MATCHING_HEIGHT - REAL(1.0), CONSTANT(1.0));
        profile.eddy_viscosity = eddy * viscosity;
    }
    return profile;
}

/* Pressure on the risers of the staircase is no force on a smooth wall. Left in, it would make the drag
 * depend on the body's position in the grid. */
INLINE void cancel_staircase_force(const LinkGroupBatch *link_group, const FrameBatch *frames, vreal density,
                                   bool is_2d, vreal load[6])
{
    vreal force[3] = {CONSTANT(0.0), CONSTANT(0.0), CONSTANT(0.0)};
    UNROLL_ON_GPU
    for (int link = 0; link < LINKS; link++) {
        const vreal push = SELECT(has_link(link_group->links, link_path(link, is_2d)),
                                  REAL(-2.0) * link_weight(link) * density, CONSTANT(0.0));
        UNROLL
        for (int k = 0; k < 3; k++)
            if (link_component(link, k))
                force[k] += (real)link_component(link, k) * push;
    }
    remove_along(force, frames->normal);
    remove_along(force, frames->edge_normal);
    UNROLL
    for (int k = 0; k < 3; k++) {
        load[k] = force[k];
        load[3 + k] = cross_component(link_group->motion.arm, force, k);
    }
}

/* Adds the slip to the link group's velocity and begins its load. Returns its eddy viscosity. */
INLINE vreal apply_slip(LinkGroupBatch *link_group, const FrameBatch *frames, const FlowSample *sample,
                        const vreal own[MOMENTS], real viscosity, bool is_2d, vreal load[6])
{
    vreal beside[3], above[3];
    relative_velocity(&link_group->motion, &own[UX], beside);
    relative_velocity(&link_group->motion, sample->velocity, above);
    remove_along(above, frames->normal);
    const vreal speed = length_of(above);
    const WallProfile profile = fit_profile(speed, sample_height(sample, frames), viscosity);
    const vreal sliding = (REAL(1.0) - profile.speed_deficit) * frames->freedom * frames->turbulence;

    /* A slip faster than the wall cell itself would drive the flow. */
    const vreal share =
        least(sliding * profile.gain, most(inner(beside, above) / (speed * speed), CONSTANT(0.0)));
    const vreal leaving = inner(above, frames->edge_normal);
    const vreal stopped = SELECT(leaving > REAL(0.0), leaving * frames->is_strip, leaving);
    UNROLL
    for (int k = 0; k < 3; k++)
        link_group->motion.velocity[k] =
            FMA(share, FMA(-stopped, frames->edge_normal[k], above[k]), link_group->motion.velocity[k]);
    cancel_staircase_force(link_group, frames, sliding * own[DENSITY], is_2d, load);
    return SELECT(link_group->links != 0, profile.eddy_viscosity * frames->turbulence, CONSTANT(0.0));
}

/* The odd part of the equilibrium at this velocity, over three times the link's weight. Its first term is c .
 * u, which serves a no-slip wall. At a slip velocity the rest would act as friction. */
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
