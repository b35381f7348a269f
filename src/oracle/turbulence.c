#include "oracle/turbulence.h"

#include "kernels/abi.h"

static const double karman = 0.41, matching_height = 2;

static Vec3 remove_along(Vec3 vector, Vec3 direction)
{
    return vec3_subtract(vector, vec3_scale(direction, vec3_dot(vector, direction)));
}

static double friction_speed(double speed, double height, double viscosity)
{
    const double reynolds = speed * height / viscosity, root = pow(fmax(reynolds, 36), 0.125);
    const double log_law = 21.8 + 2.44 * root - 28.9 / root;
    return speed * pow(pow(reynolds, -4) + pow(log_law, -8), 0.125);
}

static double damping(double friction, double height, double viscosity)
{
    return 1 / (1 + pow(20 * viscosity / (friction * height), 2));
}

typedef struct {
    Vec3 velocity, place;
} Sample;

static Sample sample_flow(const OracleLevel *level, const CutCell *cut, const WallFrame *frame)
{
    Sample sum = {0};
    double total = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        if (cut->cut >> link & 1)
            continue;
        const Vec3 c = oracle_link(link);
        const double rise = vec3_dot(c, vec3_of_floats(frame->normal));
        double weight = fmax(1 + rise, 0);
        if (rise < -0.1 - 0.8 * (double)frame->distance)
            weight += 50 * pow(vec3_length(vec3_of_floats(frame->edge_normal)), 2);
        weight /= pow(2, vec3_dot(c, c));
        int64_t neighbour[3];
        for (int axis = 0; axis < 3; axis++)
            neighbour[axis] = cut->cell[axis] + link_step(link, axis);
        const Vec3 velocity = populations_to_cumulants(oracle_now(level, neighbour)).velocity;
        sum.velocity = vec3_add(sum.velocity, vec3_scale(velocity, weight));
        sum.place = vec3_add(sum.place, vec3_scale(c, weight));
        total += weight;
    }
    return (Sample){vec3_scale(sum.velocity, 1 / total), vec3_scale(sum.place, 1 / total)};
}

static Vec3 staircase_area(uint32_t links)
{
    Vec3 area = {{0}};
    for (int link = 0; link < LINK_COUNT; link++)
        if (links >> link & 1)
            area = vec3_add(area, vec3_scale(oracle_link(link), 6 * populations_weight(link)));
    return area;
}

OracleSlip oracle_slip(const OracleLevel *level, const CutCell *cut, const FittedFrame *main_frame,
                       const FittedFrame *fitted, Vec3 surface)
{
    const WallFrame *frame = &fitted->frame;
    const Vec3 normal = vec3_of_floats(frame->normal), edge_normal = vec3_of_floats(frame->edge_normal);
    const Sample sample = sample_flow(level, cut, &main_frame->frame);
    const Vec3 flow = remove_along(vec3_subtract(sample.velocity, surface), normal);
    const double speed = fmax(vec3_length(flow), 1e-15), viscosity = level->lattice.viscosity;
    const double height = fmax((double)frame->distance + vec3_dot(sample.place, normal), 0.02);

    /* A linear profile through the sample, whose slope carries the law's stress. */
    OracleSlip slip = {0};
    double at_top = speed, at_wall = 0;
    for (int pass = 0; pass < 2; pass++) {
        const double friction = friction_speed(at_top, matching_height, viscosity);
        slip.eddy_viscosity =
            karman * friction * matching_height * damping(friction, matching_height, viscosity);
        const double slope =
            fmin(friction * friction / (viscosity + slip.eddy_viscosity), at_top / matching_height);
        const double scale = speed / (at_top - slope * (matching_height - height));
        at_wall = scale * (at_top - slope * matching_height);
        at_top *= scale;
    }
    at_wall *= (double)frame->freedom * (double)frame->turbulence;
    slip.eddy_viscosity *= (double)frame->turbulence;

    const Cumulants own = populations_to_cumulants(oracle_now(level, cut->cell));
    const double own_speed = vec3_dot(vec3_subtract(own.velocity, surface), flow) / speed;
    const bool is_stopped = frame->is_strip > 0 || vec3_dot(flow, edge_normal) < 0;
    slip.velocity = vec3_scale(is_stopped ? remove_along(flow, edge_normal) : flow,
                               fmin(at_wall, fmax(own_speed, 0)) / speed);
    slip.staircase_force =
        vec3_scale(remove_along(remove_along(staircase_area(fitted->links), normal), edge_normal),
                   at_wall / at_top * (own.density - 1) / 3);
    return slip;
}

void oracle_mix(const Lattice *lattice, Vec3 from_wall, Vec3 surface, Cumulants *state)
{
    double(*c)[3] = state->covariance;
    const double distance = vec3_length(from_wall), height = fmax(distance, matching_height);
    const Vec3 normal = vec3_scale(from_wall, 1 / distance);
    Vec3 traction;
    for (int a = 0; a < 3; a++)
        traction.v[a] = vec3_dot(vec3(c[a][0], c[a][1], c[a][2]), normal);
    traction = remove_along(traction, normal);

    /* The shear stress before the collision, which had this relaxation time. */
    const double taken = populations_relaxation_time(state, lattice);
    traction = vec3_scale(traction, 1 / fmin(1 - 1 / taken, -0.25));

    const double speed = fmax(vec3_length(vec3_subtract(state->velocity, surface)), 1e-15);
    const double friction = friction_speed(speed, height, lattice->viscosity);
    const double length = karman * height * (1 - pow(distance / (double)NEAR_WALL_DEPTH, 2));
    const double eddy = damping(friction, height, lattice->viscosity) *
                        fmin(length * length * 3 * vec3_length(traction) / taken, length * friction);
    const double wanted = fmax(taken, 0.5 + 3 * (lattice->viscosity + eddy));
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            c[a][b] += (1 / taken - 1 / wanted) * (normal.v[a] * traction.v[b] + normal.v[b] * traction.v[a]);
}
