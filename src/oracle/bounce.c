#include "oracle/bounce.h"

#include <stdlib.h>

#include "grid/bounds.h"
#include "interface/wall_share.h"
#include "oracle/initial.h"
#include "oracle/sealed.h"
#include "oracle/turbulence.h"

/* In metres. Across a periodic face, it is on the body's own side. */
static Vec3 point_on_body(const OracleLevel *level, int body, const int64_t cell[3], Vec3 offset)
{
    const Grid *grid = level->grid;
    const Vec3 middle = bounds_middle(scene_measures(level->scene).bounds[body]);
    Vec3 point;
    for (int axis = 0; axis < 3; axis++) {
        const double centre = grid_centre(grid, axis, cell[axis]),
                     period = grid->cell * (double)grid->cells[axis];
        point.v[axis] = centre;
        if (axis == 2 && grid_is_2d(grid))
            continue;
        point.v[axis] += grid->cell * offset.v[axis];
        if (grid->faces[axis][0] == FACE_PERIODIC && fabs(centre - middle.v[axis]) > period / 2)
            point.v[axis] -= copysign(period, centre - middle.v[axis]);
    }
    return point;
}

/* Whether the cell fills a gap, along some axis, between a body and another surface. */
static bool is_in_crevice(const CutCell *cut)
{
    for (int link = 0; link < LINK_COUNT; link++) {
        const int back = LINK_COUNT - 1 - link;
        const int length = abs(link_step(link, 0)) + abs(link_step(link, 1)) + abs(link_step(link, 2));
        if (length == 1 && (cut->cut >> link & 1) && (cut->cut >> back & 1) &&
            cut->surface[link] >= SURFACE_FIRST_BODY && cut->surface[link] != cut->surface[back])
            return true;
    }
    return false;
}

/* The ramp's progress, from 0 to 1. */
static double ramp_progress(const OracleLevel *level)
{
    if (level->step >= level->lattice.ramp_steps)
        return 1;
    const double t = (double)level->step / (double)level->lattice.ramp_steps;
    return 10 * pow(t, 3) - 15 * pow(t, 4) + 6 * pow(t, 5);
}

static bool is_sealed_wall_cell(const OracleLevel *level, const int64_t cell[3])
{
    const CutCell *cut = voxels_find_cut(&level->voxels, cell);
    return cut && oracle_is_sealed(level, cut);
}

Vec3 oracle_surface_velocity(const OracleLevel *level, int surface, const int64_t cell[3], Vec3 offset,
                             bool is_held)
{
    Vec3 own;
    if (surface < SURFACE_FIRST_BODY) {
        own = level->spec->tunnel.face_velocity[surface / 2][surface % 2];
    } else {
        const int body = surface - SURFACE_FIRST_BODY;
        const BodyPose pose = scene_body_pose(level->scene, body);
        own = vec3_cross(pose.angular_velocity,
                         vec3_subtract(point_on_body(level, body, cell, offset), pose.centre));
    }
    own = vec3_scale(own, is_held ? 0 : 1 / level->lattice.speed_unit);
    const double progress = is_sealed_wall_cell(level, cell) ? 1 : ramp_progress(level);
    const Vec3 wind = vec3(initial_wind(level->spec, level->index, &level->lattice, cell), 0, 0);
    return vec3_add(vec3_scale(own, progress), vec3_scale(wind, 1 - progress));
}

/* Of a force for one of the level's steps, at this offset from a cell's centre. */
static void add_impulse(const OracleLevel *level, int surface, const int64_t cell[3], Vec3 offset, Vec3 force,
                        OracleImpulse *impulse)
{
    if (surface < SURFACE_FIRST_BODY)
        return;
    const Case *spec = level->spec;
    const Vec3 point = point_on_body(level, surface - SURFACE_FIRST_BODY, cell, offset);
    const Vec3 arm = vec3_scale(vec3_subtract(point, spec->reference.centre), 1 / spec->grid.cell);
    const Vec3 momentum = vec3_scale(force, ldexp(1, level->index * spec->dimensions));
    impulse->linear = vec3_add(impulse->linear, momentum);
    impulse->angular = vec3_add(impulse->angular, vec3_cross(arm, momentum));
}

/* The solver keeps shares as floats. GCC 12's vectoriser would drop a plain pair of casts. */
static double as_float(double value)
{
    const volatile float rounded = (float)value;
    return (double)rounded;
}

/* Gives the body the share of a link group's impulse that counts. */
static void add_share(const OracleLevel *level, const CutCell *cut, const FittedFrame *group,
                      OracleImpulse whole, OracleImpulse *impulses)
{
    const Nest *nest = &level->spec->nest;
    const WallRole role = wall_role_of(nest, level->index, cut->cell);
    if (group->surface < SURFACE_FIRST_BODY || role == WALL_ROLE_IGNORED)
        return;
    const WallShare share = role == WALL_ROLE_SHARED ? wall_share_of(nest, level->index, cut, group->links)
                                                     : (WallShare){.weight = 1};
    OracleImpulse *body = &impulses[group->surface - SURFACE_FIRST_BODY];
    body->linear = vec3_add(body->linear, vec3_scale(whole.linear, as_float(share.weight)));
    body->angular = vec3_add(body->angular, vec3_scale(whole.angular, as_float(share.weight)));

    const double stuck = 1 - (double)group->frame.freedom * (double)group->frame.turbulence;
    const double excess = populations_to_cumulants(oracle_now(level, cut->cell)).density - 1;
    Vec3 on_gap;
    for (int axis = 0; axis < 3; axis++)
        on_gap.v[axis] = excess * as_float(stuck * share.closure.v[axis]);
    add_impulse(level, group->surface, cut->cell, vec3(0, 0, 0), on_gap, body);
}

/* What a moving wall takes from a population that it bounces back. */
static double wall_momentum_term(const OracleLevel *level, double density, Vec3 wall, int link)
{
    if (level->spec->model.walls != WALLS_MODELLED)
        return 6 * populations_weight(link) * density * vec3_dot(oracle_link(link), wall);
    const Cumulants moving = {density, wall, {{1.0 / 3, 0, 0}, {0, 1.0 / 3, 0}, {0, 0, 1.0 / 3}}};
    const Populations equilibrium = populations_from_cumulants(&moving);
    return equilibrium.f[link] - equilibrium.f[LINK_COUNT - 1 - link];
}

static void bounce_links(const OracleLevel *level, const CutCell *cut, uint32_t links, Vec3 slip,
                         Populations *arrived, OracleImpulse *impulse)
{
    const Populations *own = oracle_now(level, cut->cell);
    const double density = populations_to_cumulants(own).density;
    for (int link = 0; link < LINK_COUNT; link++) {
        if (!(links >> link & 1))
            continue;
        const int back = LINK_COUNT - 1 - link, surface = cut->surface[link];
        const double q = cut->fraction[link] / (double)FRACTION_UNITS, weight = populations_weight(link);
        const Vec3 c = oracle_link(link), hit = vec3_scale(c, q);
        const Vec3 wall =
            vec3_add(oracle_surface_velocity(level, surface, cut->cell, hit, is_in_crevice(cut)), slip);
        const double out = own->f[link], push = wall_momentum_term(level, density, wall, link);
        const double in_gap =
            level->spec->model.walls == WALLS_MODELLED ? (out - push + own->f[back]) / 2 : out - push;
        const double in = q > 0.5                ? (out - push) / (2 * q) + (1 - 1 / (2 * q)) * own->f[back]
                          : cut->cut >> back & 1 ? in_gap
                                                 : 2 * q * out + (1 - 2 * q) * arrived->f[link] - push;
        arrived->f[back] = in;
        if (oracle_is_sealed(level, cut))
            arrived->f[LINK_COUNT / 2] += out - in;
        const Vec3 force = vec3_subtract(vec3_scale(c, out + in - 2 * weight), vec3_scale(wall, out - in));
        add_impulse(level, surface, cut->cell, hit, force, impulse);
    }
}

static void bounce_resolved(const OracleLevel *level, const CutCell *cut, Populations *arrived,
                            OracleImpulse *impulses)
{
    for (uint32_t left = cut->cut; left;) {
        FittedFrame group = {0};
        for (int link = 0; link < LINK_COUNT; link++) {
            if (!(left >> link & 1) || (group.links && cut->surface[link] != group.surface))
                continue;
            group.surface = cut->surface[link];
            group.links |= 1u << link;
        }
        OracleImpulse impulse = {0};
        bounce_links(level, cut, group.links, vec3(0, 0, 0), arrived, &impulse);
        add_share(level, cut, &group, impulse, impulses);
        left &= ~group.links;
    }
}

/* Returns the eddy viscosity. */
static double bounce_modelled(const OracleLevel *level, const CutCell *cut, Populations *arrived,
                              OracleImpulse *impulses)
{
    const int64_t *first = &level->frames.first[cut - level->voxels.cut_cells];
    const FittedFrame *main_frame = &level->frames.items[first[0]];
    const Vec3 zero = {{0}};
    double eddy_viscosity = 0;
    for (const FittedFrame *fitted = main_frame; fitted < level->frames.items + first[1]; fitted++) {
        const Vec3 surface =
            oracle_surface_velocity(level, fitted->surface, cut->cell, zero, is_in_crevice(cut));
        const OracleSlip slip = oracle_slip(level, cut, main_frame, fitted, surface);
        OracleImpulse impulse = {0};
        bounce_links(level, cut, fitted->links, slip.velocity, arrived, &impulse);
        add_impulse(level, fitted->surface, cut->cell, zero, vec3_scale(slip.staircase_force, -1), &impulse);
        add_share(level, cut, fitted, impulse, impulses);
        eddy_viscosity = fmax(eddy_viscosity, slip.eddy_viscosity);
    }
    return eddy_viscosity;
}

double oracle_bounce_back(const OracleLevel *level, const CutCell *cut, Populations *arrived,
                          OracleImpulse *impulses)
{
    double eddy_viscosity = 0;
    if (level->spec->model.walls == WALLS_MODELLED)
        eddy_viscosity = bounce_modelled(level, cut, arrived, impulses);
    else
        bounce_resolved(level, cut, arrived, impulses);
    const double through_wall = (1 - ramp_progress(level)) * level->lattice.wind_speed;
    return fmax(level->lattice.viscosity, through_wall / 2) + eddy_viscosity;
}
