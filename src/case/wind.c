#include "case/wind.h"

#include <math.h>

#include "kernels/abi/wall_frame.h"

static const double parabola_peak = 1.5; /* over its mean */

/* Close to the ground, the log law's gusts would often blow backwards through the inlet. */
static const double greatest_intensity = 0.4;

/* The integral length over the height, in the surface layer, from the spectrum of Kaimal et al. (1972). */
static const double length_over_height = 5;

/* The most that it tends to, and its default in a uniform wind. */
static const double length_over_depth = 2, uniform_length_over_width = 0.1;

bool wind_is_curved(const Grid *grid, int axis)
{
    const FaceKind low = grid->faces[axis][0], high = grid->faces[axis][1];
    return (low == FACE_WALL && (high == FACE_WALL || face_is_mirror(high))) ||
           (high == FACE_WALL && face_is_mirror(low));
}

/* A factor whose mean across the tunnel is 1. */
static double parabola(const Grid *grid, int axis, Vec3 point)
{
    if (!wind_is_curved(grid, axis))
        return 1;
    const double across = (point.v[axis] - grid->origin.v[axis]) / grid_side(grid, axis);
    const double from_peak = face_is_mirror(grid->faces[axis][0])   ? across
                             : face_is_mirror(grid->faces[axis][1]) ? 1 - across
                                                                    : 2 * across - 1;
    return parabola_peak * fmax(1 - from_peak * from_peak, 0);
}

/* Below its first row a table goes on as the power law through its first two. */
static double tabulated_wind(const Table *table, double height)
{
    const double *first = table->rows[0].values, *second = table->rows[1].values;
    if (height >= first[WIND_Z] || first[WIND_U] == 0)
        return table_at(table, WIND_U, height);
    const double power = log(fmax(second[WIND_U] / first[WIND_U], 1)) / log(second[WIND_Z] / first[WIND_Z]);
    return first[WIND_U] * pow(height / first[WIND_Z], fmin(power, 1));
}

/* The logarithmic law is shifted by its roughness length, so that it starts from rest at the floor. */
double wind_at_height(const Case *spec, double height)
{
    switch (spec->wind.profile) {
    case PROFILE_POWER:
        return spec->wind.speed * pow(height / spec->wind.height, spec->wind.power);
    case PROFILE_ROUGHNESS:
        return spec->wind.speed *
               (log1p(height / spec->wind.roughness) / log1p(spec->wind.height / spec->wind.roughness));
    case PROFILE_TABLE:
        return tabulated_wind(&spec->wind.table, height);
    default:
        return spec->wind.speed;
    }
}

double wind_in_cell(const Case *spec, double height, double cell)
{
    const double matching = WALL_MATCHING_CELLS * cell, step = matching / 64;
    if (height >= matching || case_ground_roughness(spec) == 0)
        return wind_at_height(spec, height);
    const double slope =
        (wind_at_height(spec, matching + step) - wind_at_height(spec, matching - step)) / (2 * step);
    return fmax(wind_at_height(spec, matching) - slope * (matching - height), 0);
}

Vec3 wind_gusts_at_height(const Case *spec, double height)
{
    const Vec3 ratios =
        case_wind_is_sheared(spec) ? vec3(1, WIND_V_RMS_RATIO, WIND_W_RMS_RATIO) : vec3(1, 1, 1);
    Vec3 rms = vec3_scale(ratios, spec->wind.intensity * spec->wind.speed);
    if (spec->wind.intensity == 0 && spec->wind.profile == PROFILE_ROUGHNESS)
        rms = vec3_scale(ratios, wind_friction_speed(spec) / WIND_KARMAN);
    for (int k = 0; k < 3 && spec->wind.intensity == 0 && spec->wind.profile == PROFILE_TABLE; k++)
        rms.v[k] = table_at(&spec->wind.table, WIND_U_RMS + k, height);
    const double greatest = fmax(greatest_intensity, spec->wind.intensity) * wind_at_height(spec, height);
    return rms.v[0] > greatest ? vec3_scale(rms, greatest / rms.v[0]) : rms;
}

WindDrive wind_drive(const Case *spec)
{
    if (spec->wind.profile != PROFILE_ROUGHNESS || !case_has_gusts(spec) || case_ground_roughness(spec) == 0)
        return (WindDrive){0};
    const int coarsest = nest_coarsest(&spec->nest);
    const double cell = spec->nest.grids[coarsest].cell,
                 depth = grid_side(&spec->grid, 2) - spec->wind.ground.mean;
    const double layers = fmax(round(WIND_DRIVEN_SHARE * depth / cell), 1),
                 friction = wind_friction_speed(spec);
    return (WindDrive){friction * friction / (layers * cell),
                       spec->grid.cells[2] - ((int64_t)layers << coarsest)};
}

double wind_gust_length(const Case *spec, double height, double depth)
{
    if (spec->wind.gust_length > 0)
        return spec->wind.gust_length;
    return case_wind_is_sheared(spec)
               ? 1 / (1 / (length_over_height * height) + 1 / (length_over_depth * depth))
               : uniform_length_over_width * fmin(depth, grid_side(&spec->grid, 1));
}

double case_wind_factor(const Case *spec, int axis, Vec3 point)
{
    const Grid *grid = &spec->grid;
    const bool is_up = axis == spec->dimensions - 1;
    if (spec->wind.profile == PROFILE_PARABOLIC)
        return (is_up ? spec->wind.speed : 1) * parabola(grid, axis, point);
    return is_up
               ? wind_at_height(spec, fmax(point.v[axis] - grid->origin.v[axis] - spec->wind.ground.mean, 0))
               : 1;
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
    const double depth = grid_side(grid, spec->dimensions - 1) - spec->wind.ground.lowest;
    const Table *table = &spec->wind.table;
    if (spec->wind.profile == PROFILE_TABLE && table->count == 0)
        return spec->wind.speed;
    double peak = wind_at_height(spec, depth);
    for (int64_t i = 0; i < table->count && table->rows[i].values[WIND_Z] < depth; i++)
        peak = fmax(peak, table->rows[i].values[WIND_U]);
    return peak;
}

/* The eddies that bring the wind's momentum down are as wide as they are high. */
void wind_check_width(Case *spec, Notes *notes)
{
    const double least_share = 0.5;
    const Vec3 size = vec3_subtract(spec->tunnel.max, spec->tunnel.min);
    if (!case_has_gusts(spec) || !case_wind_is_sheared(spec) || size.v[1] >= least_share * size.v[2])
        return;
    const bool is_modelled =
        spec->wind.turbulence == TURBULENCE_AUTO && spec->wind.profile == PROFILE_ROUGHNESS;
    notes_add(notes, NOTE_WARNING,
              "the tunnel is too narrow for the atmosphere's eddies, so %s; make it at least %g m wide",
              is_modelled ? "the wind has no gusts" : "gusts fade, and the wind slows near the ground",
              least_share * size.v[2]);
    if (is_modelled)
        spec->wind.turbulence = TURBULENCE_NONE;
}
