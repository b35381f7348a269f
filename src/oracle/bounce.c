#include "oracle/bounce.h"

#include <stdlib.h>

#include "grid/bounds.h"
#include "oracle/initial.h"
#include "oracle/turbulence.h"

/* In metres. Across a periodic face, it is on the body's own side. */
static Vec3 point_on_body(const OracleZone *zone, int body, const int64_t cell[3], Vec3 offset)
{
    const Grid *grid = zone->grid;
    const Vec3 middle = bounds_middle(scene_measures(zone->scene).bounds[body]);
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
static double ramp_progress(const OracleZone *zone)
{
    if (zone->step >= zone->lattice.ramp_steps)
        return 1;
    const double t = (double)zone->step / (double)zone->lattice.ramp_steps;
    return 10 * pow(t, 3) - 15 * pow(t, 4) + 6 * pow(t, 5);
}

static bool is_sealed_wall_cell(const OracleZone *zone, const int64_t cell[3])
{
    return zone->is_sealed && zone->is_sealed[box_offset(zone->voxels.box, cell)] &&
           voxels_find_cut(&zone->voxels, cell);
}

Vec3 oracle_surface_velocity(const OracleZone *zone, int surface, const int64_t cell[3], Vec3 offset,
                             bool is_held)
{
    Vec3 own;
    if (surface < SURFACE_FIRST_BODY) {
        own = zone->spec->tunnel.face_velocity[surface / 2][surface % 2];
    } else {
        const int body = surface - SURFACE_FIRST_BODY;
        const BodyPose pose = scene_body_pose(zone->scene, body);
        own = vec3_cross(pose.angular_velocity,
                         vec3_subtract(point_on_body(zone, body, cell, offset), pose.centre));
    }
    own = vec3_scale(own, is_held ? 0 : 1 / zone->lattice.speed_unit);
    const double progress = is_sealed_wall_cell(zone, cell) ? 1 : ramp_progress(zone);
    const Vec3 wind = vec3(initial_wind(zone->spec, zone->level, &zone->lattice, cell), 0, 0);
    return vec3_add(vec3_scale(own, progress), vec3_scale(wind, 1 - progress));
}

static void add_impulse(const OracleZone *zone, int surface, const int64_t cell[3], Vec3 offset, Vec3 force,
                        OracleImpulse *impulses)
{
    if (surface < SURFACE_FIRST_BODY)
        return;
    OracleImpulse *body = &impulses[surface - SURFACE_FIRST_BODY];
    const Vec3 point = point_on_body(zone, surface - SURFACE_FIRST_BODY, cell, offset);
    const Vec3 arm = vec3_scale(vec3_subtract(point, zone->spec->reference.centre), 1 / zone->grid->cell);
    body->linear = vec3_add(body->linear, force);
    body->angular = vec3_add(body->angular, vec3_cross(arm, force));
}

/* What a moving wall takes from a population that it bounces back. */
static double wall_momentum_term(const OracleZone *zone, double density, Vec3 wall, int link)
{
    if (zone->spec->model.walls != WALLS_MODELLED)
        return 6 * populations_weight(link) * density * vec3_dot(oracle_link(link), wall);
    const Cumulants moving = {density, wall, {{1.0 / 3, 0, 0}, {0, 1.0 / 3, 0}, {0, 0, 1.0 / 3}}};
    const Populations equilibrium = populations_from_cumulants(&moving);
    return equilibrium.f[link] - equilibrium.f[LINK_COUNT - 1 - link];
}

static void bounce_links(const OracleZone *zone, const CutCell *cut, uint32_t links, Vec3 slip,
                         Populations *arrived, OracleImpulse *impulses)
{
    const Populations *own = oracle_zone_now(zone, cut->cell);
    const double density = populations_to_cumulants(own).density;
    for (int link = 0; link < LINK_COUNT; link++) {
        if (!(links >> link & 1))
            continue;
        const int back = LINK_COUNT - 1 - link, surface = cut->surface[link];
        const double q = cut->fraction[link] / (double)FRACTION_UNITS, weight = populations_weight(link);
        const Vec3 c = oracle_link(link), hit = vec3_scale(c, q);
        const Vec3 wall =
            vec3_add(oracle_surface_velocity(zone, surface, cut->cell, hit, is_in_crevice(cut)), slip);
        const double out = own->f[link], push = wall_momentum_term(zone, density, wall, link);
        const double in_gap =
            zone->spec->model.walls == WALLS_MODELLED ? (out - push + own->f[back]) / 2 : out - push;
        const double in = q > 0.5                ? (out - push) / (2 * q) + (1 - 1 / (2 * q)) * own->f[back]
                          : cut->cut >> back & 1 ? in_gap
                                                 : 2 * q * out + (1 - 2 * q) * arrived->f[link] - push;
        arrived->f[back] = in;
        if (is_sealed_wall_cell(zone, cut->cell))
            arrived->f[LINK_COUNT / 2] += out - in;
        const Vec3 force = vec3_subtract(vec3_scale(c, out + in - 2 * weight), vec3_scale(wall, out - in));
        add_impulse(zone, surface, cut->cell, hit, force, impulses);
    }
}

double oracle_bounce_back(const OracleZone *zone, int64_t index, Populations *arrived,
                          OracleImpulse *impulses)
{
    const CutCell *cut = &zone->voxels.cut_cells[index];
    const Vec3 zero = {{0}};
    double eddy_viscosity = 0;
    if (zone->spec->model.walls == WALLS_MODELLED) {
        const FittedFrame *main_frame = &zone->frames.items[zone->frames.first[index]];
        for (const FittedFrame *fitted = main_frame;
             fitted < zone->frames.items + zone->frames.first[index + 1]; fitted++) {
            const Vec3 surface =
                oracle_surface_velocity(zone, fitted->surface, cut->cell, zero, is_in_crevice(cut));
            const OracleSlip slip = oracle_slip(zone, cut, main_frame, fitted, surface);
            bounce_links(zone, cut, fitted->links, slip.velocity, arrived, impulses);
            add_impulse(zone, fitted->surface, cut->cell, zero, vec3_scale(slip.staircase_force, -1),
                        impulses);
            eddy_viscosity = fmax(eddy_viscosity, slip.eddy_viscosity);
        }
    } else {
        bounce_links(zone, cut, cut->cut, zero, arrived, impulses);
    }
    const double through_wall = (1 - ramp_progress(zone)) * zone->lattice.wind_speed;
    return fmax(zone->lattice.viscosity, through_wall / 2) + eddy_viscosity;
}
