/* Transports nu_tilde in the band, and gives the bulk step its eddy viscosity. A work item takes a vector of
 * a group's cells. Opposite neighbours enter every sum as a pair, so that mirror images get the same bits. */

/* Far above a boundary layer's, which is about 0.3 on 1,600 cells a chord. */
#define MOST_NU_TILDE REAL(4.0)

/* The cells of a group that a work item has. */
typedef struct {
    GLOBAL const BandGroup *group;
    int32_t member; /* the first */
} BandLanes;

INLINE BandLanes band_lanes(GLOBAL const BandGroup *groups, int64_t item)
{
    const BandLanes lanes = {&groups[item / (BAND_GROUP / LANES)],
                             (int32_t)(item % (BAND_GROUP / LANES)) * LANES};
    return lanes;
}

INLINE LaneMask has_member(const BandLanes lanes, uint32_t members)
{
    const vbits none = {0};
    return ((none + members) >> TAGS_FROM((uint32_t)lanes.member) & 1) != 0;
}

/* nu_tilde and the velocity at a cell. */
typedef struct {
    vreal nu_tilde, velocity[3];
} BandSample;

INLINE BandSample sample_band(const Coding coding, STATE_IN(state), GLOBAL const real *nu_tilde, vindex cells)
{
    vreal flow[FLOW_VALUES];
    load_flow(coding, STATE(state), cells, flow);
    const BandSample sample = {load_reals(nu_tilde, cells), {flow[UX], flow[UY], flow[UZ]}};
    return sample;
}

/* Lanes that have no band cell stay where they are, since their neighbours may not be stored. */
INLINE vindex band_neighbours(const BandLanes lanes, vindex cells, int side, int64_t stride)
{
    GLOBAL const BandGroup *group = lanes.group;
    const vint none = {0}, step = none + (int32_t)(side % 2 ? stride : -stride);
    const vint offset = SELECT_INT(has_member(lanes, group->jumping[side]), step + group->jump[side], step);
    return INDEX_PLUS(cells, SELECT_INT(has_member(lanes, group->members), offset, none));
}

/* What a cell's six neighbours give. */
typedef struct {
    vreal gradient[3][3]; /* of velocity component b along a */
    vreal change;         /* of nu_tilde in a step, by convection and diffusion */
    vreal diagonal;       /* of the diffusion */
    vreal speed;          /* summed over the axes */
} BandStencil;

/* Second order where nu_tilde is smooth, and makes no new extremes. A Lax-Wendroff term would be right along
 * each axis alone, but would smear a layer that lies obliquely. */
INLINE vreal convected_slope(vreal velocity, vreal below, vreal own, vreal above)
{
    const vreal upwind = SELECT(velocity > REAL(0.0), own - below, above - own);
    return minmod(REAL(2.0) * upwind, REAL(0.5) * (above - below));
}

INLINE void add_axis(BandStencil *stencil, int axis, const BandSample *own, const BandSample sides[2],
                     real viscosity)
{
    const vreal here = own->nu_tilde, below = sides[0].nu_tilde, above = sides[1].nu_tilde;
    const vreal velocity = own->velocity[axis];
    const vreal from_below = diffusivity(here, below, viscosity),
                from_above = diffusivity(here, above, viscosity);
    UNROLL
    for (int k = 0; k < 3; k++)
        stencil->gradient[axis][k] = REAL(0.5) * (sides[1].velocity[k] - sides[0].velocity[k]);
    stencil->change += FMA(-velocity, convected_slope(velocity, below, here, above),
                           from_below * (below - here) + from_above * (above - here));
    stencil->diagonal += from_below + from_above;
    stencil->speed += most(velocity, -velocity);
}

INLINE vreal vorticity_of(const BandStencil *stencil)
{
    vreal curl[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        curl[k] = stencil->gradient[(k + 1) % 3][(k + 2) % 3] - stencil->gradient[(k + 2) % 3][(k + 1) % 3];
    return length_of(curl);
}

INLINE vreal gradient_norm(const BandStencil *stencil)
{
    vreal sum = CONSTANT(1e-30);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        sum += inner(stencil->gradient[axis], stencil->gradient[axis]);
    return SQRT(sum);
}

/* Destruction and the diffusion's diagonal are implicit, so only convection limits the step. A cell that
 * takes a shorter one lags, but has the same steady state. */
INLINE vreal advance_nu_tilde(vreal nu_tilde, const BandStencil *stencil, const Sources *sources,
                              real interval)
{
    const vreal by_step = most(SPLAT(REAL(1.0) / interval), REAL(2.0) * stencil->speed);
    const vreal change = FMA(sources->production - sources->destruction, nu_tilde, stencil->change) /
                         (by_step + stencil->diagonal + sources->destruction);
    return least(most(nu_tilde + change, CONSTANT(0.0)), SPLAT(MOST_NU_TILDE));
}

KERNEL void transport_band(ARGUMENTS(BandArgs), STATE_IN(state), GLOBAL const BandGroup *RESTRICT groups,
                           GLOBAL const real *RESTRICT nu_tilde, GLOBAL real *RESTRICT transported,
                           GLOBAL real *RESTRICT eddy_viscosity)
{
    if (WORK_ITEM >= args.items)
        return;
    const BandLanes lanes = band_lanes(groups, WORK_ITEM);
    const LaneMask is_member = has_member(lanes, lanes.group->members);
    if (!ANY(is_member))
        return;
    const real viscosity = REAL_FROM_BITS(args.viscosity);
    const bool is_3d = args.strides[2] != 0;
    const int64_t first = lanes.group->first + lanes.member;
    const vindex cells = TAGS_FROM(TO_INDEX(first));
    const BandSample own = sample_band(args.coding, STATE(state), nu_tilde, cells);
    BandStencil stencil = {{{CONSTANT(0.0)}}, CONSTANT(0.0), CONSTANT(0.0), CONSTANT(0.0)};
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && !is_3d)
            continue;
        BandSample sides[2];
        UNROLL
        for (int i = 0; i < 2; i++) {
            const int side = 2 * axis + i;
            sides[i] = sample_band(args.coding, STATE(state), nu_tilde,
                                   band_neighbours(lanes, cells, side, args.strides[axis]));
            sides[i].nu_tilde =
                SELECT(has_member(lanes, lanes.group->at_face[side]), own.nu_tilde, sides[i].nu_tilde);
        }
        add_axis(&stencil, axis, &own, sides, viscosity);
    }

    /* Below the matching height the velocity's profile is straight, where the model's would be logarithmic.
     */
    vreal distance = CONSTANT(0.0);
    for (int lane = 0; lane < LANES; lane++)
        LANE(distance, lane) = (real)lanes.group->distance[lanes.member + lane];
    distance = SELECT(is_member, distance, CONSTANT(1.0));
    const vreal stretch = most(MATCHING_HEIGHT / distance, CONSTANT(1.0));
    const Sources sources = find_sources(own.nu_tilde, viscosity, stretch * vorticity_of(&stencil),
                                         stretch * gradient_norm(&stencil), distance, is_3d);
    const vreal advanced = advance_nu_tilde(own.nu_tilde, &stencil, &sources, (real)args.interval);
    store_reals(transported, WORK_ITEM * LANES, is_member, advanced);
    store_reals(eddy_viscosity, first, is_member, damped(stretch * advanced, viscosity));
}

/* Apart from the transport, which reads its neighbours' old values. */
KERNEL void commit_band(ARGUMENTS(CountArgs), GLOBAL const BandGroup *RESTRICT groups,
                        GLOBAL const real *RESTRICT transported, GLOBAL real *RESTRICT nu_tilde)
{
    if (WORK_ITEM >= args.count)
        return;
    const BandLanes lanes = band_lanes(groups, WORK_ITEM);
    store_reals(nu_tilde, lanes.group->first + lanes.member, has_member(lanes, lanes.group->members),
                load_real_block(transported, WORK_ITEM * LANES));
}

/* The reverse. */
KERNEL void gather_band(ARGUMENTS(CountArgs), GLOBAL const BandGroup *RESTRICT groups,
                        GLOBAL real *RESTRICT transported, GLOBAL const real *RESTRICT nu_tilde)
{
    if (WORK_ITEM >= args.count)
        return;
    const BandLanes lanes = band_lanes(groups, WORK_ITEM);
    store_reals(transported, WORK_ITEM * LANES, has_member(lanes, lanes.group->members),
                load_real_block(nu_tilde, lanes.group->first + lanes.member));
}

/* A work item takes a block. */
KERNEL void fill_reals(ARGUMENTS(FillArgs), GLOBAL real *RESTRICT array)
{
    if (WORK_ITEM < args.items)
        ((GLOBAL vreal *)array)[WORK_ITEM] = SPLAT(REAL_FROM_BITS(args.value));
}
