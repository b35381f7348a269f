#include "wall_model/run_length.h"

static const double min_stride = 1.5; /* cells; a finer walk would end at bumps that the grid cannot see */
static const double min_sine = 0.25;  /* of the angle between the wind and a wall's normal */

static Vec3 wind_along(Vec3 normal)
{
    return vec3_subtract(vec3(1, 0, 0), vec3_scale(normal, normal.v[0]));
}

/* Strides double while the wall stays near their ends, so a long plane wall takes few. */
static void walk(const Scene *scene, int level, Vec3 foot, Vec3 normal, double sense, double enough,
                 WallPath *path)
{
    double stride = min_stride;
    while (!path->is_open && vec3_length(wind_along(normal)) > min_sine) {
        const Vec3 aim = vec3_add(foot, vec3_scale(vec3_unit(wind_along(normal)), sense * stride));
        const Nearest wall =
            nearest_wall_guessed(scene, level, aim, min_stride / 4, min_stride + GRID_TOLERANCE);
        const Vec3 next = vec3_subtract(aim, vec3_scale(wall.away, wall.distance));
        const Vec3 step = vec3_subtract(next, foot);
        if (wall.surface == NO_SURFACE || sense * step.v[0] < min_sine * min_sine * stride) {
            if (stride == min_stride)
                break;
            stride = fmax(stride / 4, min_stride);
            continue;
        }
        *(sense > 0 ? &path->behind : &path->ahead) += vec3_length(step);
        path->rise += hypot(step.v[1], step.v[2]);
        path->is_open = wall.surface < SURFACE_FIRST_BODY || path->ahead + path->behind >= enough;
        foot = next;
        /* On the wall itself, rounding would decide the direction away from it. */
        if (wall.distance > GRID_TOLERANCE)
            normal = wall.away;
        if (wall.distance < min_stride / 4)
            stride *= 2;
    }
}

WallPath run_length_at(const Scene *scene, int level, Vec3 foot, Vec3 normal, double enough)
{
    WallPath path = {.is_open = vec3_length(wind_along(normal)) <= min_sine};
    walk(scene, level, foot, normal, 1, enough, &path);
    walk(scene, level, foot, normal, -1, enough, &path);
    return path;
}
