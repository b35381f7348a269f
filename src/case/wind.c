#include "case/wind.h"

#include <math.h>

#include "case/case.h"

static const double parabola_peak = 1.5; /* over its mean */

bool wind_is_curved(const Grid *grid, int axis)
{
    const FaceKind low = grid->faces[axis][0], high = grid->faces[axis][1];
    return (low == FACE_WALL && (high == FACE_WALL || face_is_mirror(high))) ||
           (high == FACE_WALL && face_is_mirror(low));
}

static double width(const Grid *grid, int axis)
{
    return (double)grid->cells[axis] * grid->cell;
}

/* A factor whose mean across the tunnel is 1. */
static double parabola(const Grid *grid, int axis, Vec3 point)
{
    if (!wind_is_curved(grid, axis))
        return 1;
    const double across = (point.v[axis] - grid->origin.v[axis]) / width(grid, axis);
    const double from_peak = face_is_mirror(grid->faces[axis][0])   ? across
                             : face_is_mirror(grid->faces[axis][1]) ? 1 - across
                                                                    : 2 * across - 1;
    return parabola_peak * fmax(1 - from_peak * from_peak, 0);
}

/* The logarithmic law is shifted by its roughness length, so that it starts from rest at the floor. */
static double wind_at_height(const Case *spec, double height)
{
    switch (spec->wind.profile) {
    case PROFILE_POWER:
        return spec->wind.speed * pow(height / spec->wind.height, spec->wind.power);
    case PROFILE_ROUGHNESS:
        return spec->wind.speed *
               (log1p(height / spec->wind.roughness) / log1p(spec->wind.height / spec->wind.roughness));
    default:
        return spec->wind.speed;
    }
}

double case_wind_factor(const Case *spec, int axis, Vec3 point)
{
    const Grid *grid = &spec->grid;
    const bool is_up = axis == spec->dimensions - 1;
    if (spec->wind.profile == PROFILE_PARABOLIC)
        return (is_up ? spec->wind.speed : 1) * parabola(grid, axis, point);
    return is_up ? wind_at_height(spec, fmax(point.v[axis] - grid->origin.v[axis], 0)) : 1;
}

double case_wind_at(const Case *spec, Vec3 point)
{
    return case_wind_factor(spec, 1, point) * case_wind_factor(spec, 2, point);
}

double case_wind_peak(const Case *spec)
{
    const Grid *grid = &spec->grid;
    if (spec->wind.profile == PROFILE_PARABOLIC)
        return spec->wind.speed * (wind_is_curved(grid, 1) ? parabola_peak : 1) *
               (wind_is_curved(grid, 2) ? parabola_peak : 1);
    return wind_at_height(spec, width(grid, spec->dimensions - 1));
}
