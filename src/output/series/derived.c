#include "output/series/derived.h"

#include <stdlib.h>

#include "case/site.h"
#include "io/json.h"
#include "output/series/series_window.h"

/* A force below this share of the other one is rounding, or the grid's want of symmetry. */
static const double negligible = 1e-3;

typedef struct {
    double mean, error;
} Estimate;

static Estimate estimate_at(const json_t *statistics, const char *key)
{
    return (Estimate){JSON_FIGURE_AT(statistics, key, "mean"), JSON_FIGURE_AT(statistics, key, "error")};
}

/* The rows of a + factor b, in `room`, which may be where those of `a` are. */
static Series combine(Series a, double factor, Series b, double *room)
{
    for (int64_t i = 0; i < a.count; i++)
        room[i] = series_at(a, i) + factor * series_at(b, i);
    return (Series){room, a.count, 1, a.last_weight};
}

/* The ratio r of two means. The rows of top - r bottom carry their correlation, and that series' interval
 * over the least size that the bottom may have bounds Fieller's. There is no ratio if the bottom may be 0.
 * A ripple in one force can hide the other's drift from that series, so its interval is held to the least
 * that any correlation allows: the difference of theirs. */
static Status find_ratio(Series top, Series bottom, Estimate of_bottom, double other_force, Estimate *ratio,
                         Error *error)
{
    const double least = fabs(of_bottom.mean) - fmax(of_bottom.error, 0);
    *ratio = (Estimate){nan(""), nan("")};
    if (top.count == 0 || !(least > negligible * fabs(other_force)))
        return STATUS_OK;
    Statistics of_top, of_rest;
    double *room;
    TRY(statistics_of(top, &of_top, error));
    ratio->mean = of_top.mean / of_bottom.mean;
    TRY(ALLOCATE(room, top.count, error));
    const Status status = statistics_of(combine(top, -ratio->mean, bottom, room), &of_rest, error);
    free(room);
    TRY(status);
    const double unshared = fabs(of_top.error - fabs(ratio->mean) * of_bottom.error);
    ratio->error = (of_rest.error < unshared ? unshared : of_rest.error) / least;
    return STATUS_OK;
}

static json_t *scaled(const json_t *statistics, double factor)
{
    static const char *const keys[] = {"last", "mean", "error", "min", "max"};
    json_t *result = json_object();
    for (int i = 0; i < COUNT_OF(keys); i++)
        result = json_with(result, keys[i], json_figure(factor * JSON_FIGURE_AT(statistics, keys[i])));
    return result;
}

Status derived_put_areas_and_ratio(const Case *spec, const CoefficientRows *rows, json_t *statistics,
                                   Error *error)
{
    Estimate ratio;
    TRY(json_put(statistics, "cda", scaled(JSON_AT(statistics, "cd"), spec->reference.area), error));
    TRY(json_put(statistics, "cla", scaled(JSON_AT(statistics, "cl"), spec->reference.area), error));
    TRY(find_ratio(rows->lift, rows->drag, estimate_at(statistics, "cd"), 0, &ratio, error));
    return json_put(statistics, "lift_over_drag", json_estimate(ratio.mean, ratio.error), error);
}

static double height_of_ground(const Case *spec)
{
    const int up = spec->dimensions - 1;
    const FaceKind floor = spec->grid.faces[up][0];
    const bool is_ground = face_is_wall(floor) || (floor == FACE_SLIP && spec->tunnel.is_held[up][0]);
    return (is_ground ? spec->tunnel.min : spec->reference.centre).v[up];
}

/* A wing's centre of pressure lies on its chord, even in ground effect. The default reference.centre may be
 * far from that. */
double derived_ground(const Case *spec, Bounds obstacles)
{
    const int up = spec->dimensions - 1;
    const double low = obstacles.min.v[up], high = obstacles.max.v[up], centre = spec->reference.centre.v[up];
    const bool touches_floor = low - spec->tunnel.min.v[up] < spec->grid.cell;
    if (spec->reference.has_axles || touches_floor || bounds_are_empty(obstacles))
        return height_of_ground(spec);
    return centre >= low && centre <= high ? centre : (low + high) / 2;
}

/* The lift times its distance in m behind the point with this x and height. Distances are along the x
 * axis of the turntable, and NaN if that lies along the lift. */
static double moment_of_lift(const Case *spec, const double coefficients[6], double x, double height)
{
    const int up = spec->dimensions - 1;
    const Vec3 wind = site_vector_from_tunnel(spec, vec3(1, 0, 0)),
               lift = site_vector_from_tunnel(spec, spec->reference.lift), side = vec3_cross(lift, wind);
    const Vec3 force =
        vec3_add(vec3_add(vec3_scale(wind, coefficients[0]), vec3_scale(side, coefficients[1])),
                 vec3_scale(lift, coefficients[2]));
    const Vec3 moment =
        vec3_scale(vec3(coefficients[3], coefficients[4], coefficients[5]), spec->reference.length);
    const Vec3 backwards = vec3_turned(vec3(1, 0, 0), 2, spec->tunnel.turntable),
               axle = vec3_cross(backwards, lift);
    Vec3 arm = vec3_scale(backwards, spec->reference.centre.v[0] - x); /* from that point to the centre */
    arm.v[up] += spec->reference.centre.v[up] - height;
    return vec3_dot(axle, vec3_add(moment, vec3_cross(arm, force))) / vec3_dot(axle, axle);
}

double derived_front_lift(const Case *spec, const double coefficients[6])
{
    const double *axles = spec->reference.axles.v;
    return moment_of_lift(spec, coefficients, axles[1], height_of_ground(spec)) / (axles[0] - axles[1]);
}

typedef struct {
    double values[6];
} Row;

static Row row_at(const CoefficientRows *rows, int64_t i)
{
    return (Row){{series_at(rows->drag, i), series_at(rows->side, i), series_at(rows->lift, i),
                  series_at(rows->moments[0], i), series_at(rows->moments[1], i),
                  series_at(rows->moments[2], i)}};
}

static Status over_lift(Series top, const CoefficientRows *rows, const json_t *statistics, Estimate *ratio,
                        Error *error)
{
    return find_ratio(top, rows->lift, estimate_at(statistics, "cl"), estimate_at(statistics, "cd").mean,
                      ratio, error);
}

static Status put_axles(const Case *spec, const CoefficientRows *rows, double *room, json_t *statistics,
                        Error *error)
{
    const Series front = {room, rows->lift.count, 1, rows->lift.last_weight};
    for (int64_t i = 0; i < front.count; i++)
        room[i] = derived_front_lift(spec, row_at(rows, i).values);
    Estimate share;
    TRY(series_put_statistics(statistics, "cl_front", front, error));
    TRY(over_lift(front, rows, statistics, &share, error));
    TRY(series_put_statistics(statistics, "cl_rear", combine(rows->lift, -1, front, room), error));
    return json_put(statistics, "front_share", json_estimate(share.mean, share.error), error);
}

static Status put_centre(const Case *spec, double ground, const CoefficientRows *rows, double *room,
                         json_t *statistics, Error *error)
{
    const double from = spec->reference.centre.v[0];
    const Series moment = {room, rows->lift.count, 1, rows->lift.last_weight};
    for (int64_t i = 0; i < moment.count; i++)
        room[i] = moment_of_lift(spec, row_at(rows, i).values, from, ground);
    Estimate centre;
    TRY(over_lift(moment, rows, statistics, &centre, error));
    return json_put(statistics, "centre_of_pressure", json_estimate(from + centre.mean, centre.error), error);
}

Status derived_put_balance(const Case *spec, double ground, const CoefficientRows *rows, json_t *statistics,
                           Error *error)
{
    double *room;
    TRY(ALLOCATE(room, rows->lift.count, error));
    Status status = put_centre(spec, ground, rows, room, statistics, error);
    if (status == STATUS_OK && spec->reference.has_axles)
        status = put_axles(spec, rows, room, statistics, error);
    free(room);
    return status;
}
