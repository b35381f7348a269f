#include "oracle/wall_fluxes.h"

enum { SELF = LINK_COUNT / 2, CUBES = 8 };

/* The cell along a link, or the cell itself where nothing passes. */
static Cumulants neighbour_of(const OracleLevel *level, const CutCell *cut, const ControlVolume *volume,
                              int link)
{
    const int path = oracle_path(level, link);
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = cut->cell[axis] + (volume->unread >> path & 1 ? 0 : link_step(path, axis));
    return populations_to_cumulants(oracle_now(level, cell));
}

/* The equilibrium midway between two cells. Each one's velocity is half a step's body force ahead. */
static Cumulants midway(const OracleLevel *level, const Cumulants *a, const Cumulants *b)
{
    const Vec3 sum = vec3_subtract(vec3_add(a->velocity, b->velocity), level->lattice.acceleration);
    return (Cumulants){(a->density + b->density) / 2,
                       vec3_scale(sum, 0.5),
                       {{1.0 / 3, 0, 0}, {0, 1.0 / 3, 0}, {0, 0, 1.0 / 3}}};
}

static Vec3 aperture_of(const ControlVolume *volume, int link)
{
    Vec3 area;
    for (int axis = 0; axis < 3; axis++) {
        const int code = (int)(volume->apertures[link] >> axis * APERTURE_BITS) % (1 << APERTURE_BITS);
        area.v[axis] = (double)(code - APERTURE_ZERO) / APERTURE_UNITS;
    }
    return area;
}

/* From the cell's centre towards the middle of a dual cube: 1 or -1. */
static int cube_side(int cube, int axis)
{
    return cube >> (2 - axis) & 1 ? 1 : -1;
}

/* Of the dual cubes that a link lies in. */
typedef struct {
    double share; /* that is whole */
    double twist; /* the mean over them of side y times side z, counting the whole ones */
} WholeCubes;

static WholeCubes whole_cubes_of(const ControlVolume *volume, int link)
{
    double cubes = 0, whole = 0, twist = 0;
    for (int cube = 0; cube < CUBES; cube++) {
        bool holds_link = true;
        for (int axis = 0; axis < 3; axis++)
            holds_link &= link_step(link, axis) != -cube_side(cube, axis);
        cubes += holds_link;
        if (holds_link && (volume->whole >> cube & 1)) {
            whole++;
            twist += cube_side(cube, 1) * cube_side(cube, 2);
        }
    }
    return (WholeCubes){whole / cubes, twist / cubes};
}

static void add_flux(OracleFlux *sum, OracleFlux flux)
{
    sum->mass += flux.mass;
    sum->momentum = vec3_add(sum->momentum, flux.momentum);
}

double oracle_aperture_half(const OracleLevel *level, const ControlVolume *volume, int link,
                            const Cumulants *state)
{
    const Vec3 velocity = vec3_subtract(state->velocity, vec3_scale(level->lattice.acceleration, 0.5));
    return state->density * vec3_dot(aperture_of(volume, link), velocity) / 2;
}

/* By Euler's equations, for a given flow of mass. */
static OracleFlux flux_through(Vec3 area, double flow, const Cumulants *state)
{
    return (OracleFlux){
        flow, vec3_add(vec3_scale(state->velocity, flow), vec3_scale(area, (state->density - 1) / 3))};
}

/* What the two populations of an open link exchange. */
static OracleFlux flux_along(int link, double out, double in)
{
    return (OracleFlux){out - in, vec3_scale(oracle_link(link), out + in - 2 * populations_weight(link))};
}

/* At equilibrium a link carries more momentum than Euler's equations pass through its area. That surplus
 * cancels over a whole dual cube, so a link is given the share of it that lies in whole ones. The links along
 * x return the hourglass pattern that is left. */
static Vec3 momentum_correction(const ControlVolume *volume, int link, bool is_cut, const Cumulants *state,
                                const Populations *equilibrium)
{
    const Vec3 c = oracle_link(link), area = vec3_scale(c, 6 * populations_weight(link));
    const Vec3 surplus =
        vec3_subtract(flux_along(link, equilibrium->f[link], equilibrium->f[LINK_COUNT - 1 - link]).momentum,
                      flux_through(area, state->density * vec3_dot(area, state->velocity), state).momentum);
    const WholeCubes whole = whole_cubes_of(volume, link);
    Vec3 correction = vec3_scale(surplus, whole.share - (is_cut ? 0 : 1));
    const double *u = state->velocity.v;
    for (int k = 0; k < 3 && c.v[1] == 0 && c.v[2] == 0; k++)
        correction.v[k] -=
            c.v[0] * whole.twist * state->density * (u[k] * u[k] + 1.0 / 3) * u[(k + 1) % 3] * u[(k + 2) % 3];
    return correction;
}

OracleFlux oracle_wall_outflow(const OracleLevel *level, const CutCell *cut, const ControlVolume *volume,
                               Populations *arrived)
{
    const Populations *sent = oracle_now(level, cut->cell);
    const Cumulants own = populations_to_cumulants(sent);
    OracleFlux outflow = {0};
    for (int link = 0; link < LINK_COUNT; link++) {
        if (link == SELF)
            continue;
        const int back = LINK_COUNT - 1 - link;
        const bool is_cut = cut->cut >> link & 1;
        const Cumulants neighbour = neighbour_of(level, cut, volume, link),
                        middle = midway(level, &own, &neighbour);
        const Populations equilibrium = populations_from_cumulants(&middle);
        if (is_cut)
            arrived->f[back] = equilibrium.f[link] + equilibrium.f[back] - sent->f[link];
        else
            add_flux(&outflow, flux_along(link, sent->f[link], arrived->f[back]));
        const double flow = oracle_aperture_half(level, volume, link, &own) +
                            oracle_aperture_half(level, volume, link, &neighbour);
        add_flux(&outflow, flux_through(aperture_of(volume, link), flow, &middle));
        add_flux(&outflow, (OracleFlux){0, momentum_correction(volume, link, is_cut, &middle, &equilibrium)});
    }
    return outflow;
}

/* The gradient is the covariance of pressure and place, over a whole stencil's variance of place. */
OracleSample oracle_wall_sample(const OracleLevel *level, const CutCell *cut, const ControlVolume *volume)
{
    const double own = populations_to_cumulants(oracle_now(level, cut->cell)).density, variance = 0.5;
    Vec3 velocity = {{0}}, place = {{0}}, product = {{0}};
    double pressure = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        if ((cut->cut >> link & 1) || link != oracle_path(level, link))
            continue;
        const Vec3 c = oracle_link(link);
        const Cumulants cell = neighbour_of(level, cut, volume, link);
        const double weight = exp2(-vec3_dot(c, c)) / (double)volume->sample_weight;
        velocity = vec3_add(velocity, vec3_scale(cell.velocity, weight));
        place = vec3_add(place, vec3_scale(c, weight));
        pressure += weight * (cell.density - own) / 3;
        product = vec3_add(product, vec3_scale(c, weight * (cell.density - own) / 3));
    }
    return (OracleSample){velocity,
                          vec3_scale(vec3_subtract(product, vec3_scale(place, pressure)), 1 / variance)};
}
