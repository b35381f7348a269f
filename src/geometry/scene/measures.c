#include "geometry/scene/measures.h"

#include "case/model_defaults.h"
#include "case/refinement.h"
#include "geometry/scene/body_polygons.h"
#include "geometry/scene/scales.h"
#include "geometry/scene/silhouette.h"
#include "geometry/zones/estimates.h"

typedef struct {
    int dimensions;
    Bounds extent;
    Silhouette silhouette;
    double from, to; /* in two dimensions: an interval of y that is covered, but not yet in the silhouette */
} Measurement;

typedef struct {
    BodyPose pose;
    double fastest;
} SpinMeasurement;

static Status add_interval(Measurement *measurement, Error *error)
{
    const double from = measurement->from, to = measurement->to;
    const Polygon metre_of_span = {{vec3(0, from, 0), vec3(0, to, 0), vec3(0, to, 1), vec3(0, from, 1)}, 4};
    return silhouette_add(&measurement->silhouette, &metre_of_span, error);
}

static Status measure_polygon(void *context, const Polygon *polygon, Error *error)
{
    Measurement *measurement = context;
    const Bounds bounds = polygon_bounds(polygon);
    measurement->extent = bounds_hull(measurement->extent, bounds);
    if (measurement->dimensions == 3)
        return silhouette_add(&measurement->silhouette, polygon, error);
    /* An outline's segments mostly follow on, and joining them spares the silhouette a triangle for each. */
    if (bounds.min.v[1] > measurement->to || bounds.max.v[1] < measurement->from) {
        TRY(add_interval(measurement, error));
        measurement->from = measurement->to = bounds.min.v[1];
    }
    measurement->from = fmin(measurement->from, bounds.min.v[1]);
    measurement->to = fmax(measurement->to, bounds.max.v[1]);
    return STATUS_OK;
}

/* The first so many obstacles give the length and the frontal area. */
static int count_measured(const Case *spec)
{
    return case_loaded_body_count(spec) > 0 ? case_loaded_body_count(spec) : spec->region_count;
}

/* The area of a lone sphere that is wholly in the tunnel, which polygons would only approach; or 0. */
static double exact_area(const PlacedBodies *placed_bodies)
{
    const Case *spec = placed_bodies->spec;
    const int first = case_object_of_obstacle(spec, 0);
    if (count_measured(spec) != 1 || spec->dimensions != 3 || case_object(spec, first)->kind != BODY_SPHERE)
        return 0;
    const Shape sphere = shape_of_body(case_object(spec, first), 3, &placed_bodies->items[first].aligned);
    const bool whole = bounds_enclose(body_polygons_region(spec), shape_bounds(&sphere));
    return whole ? PI * sphere.radius * sphere.radius : 0;
}

static Status measure_outlines(const PlacedBodies *placed_bodies, bool is_turned, BodyMeasures *measures,
                               Error *error)
{
    const Case *spec = placed_bodies->spec;
    Measurement measurement = {.dimensions = spec->dimensions, .extent = bounds_empty()};
    Status status = STATUS_OK;
    for (int i = 0; i < count_measured(spec) && status == STATUS_OK; i++) {
        const PlacedBody *placed_body = &placed_bodies->items[case_object_of_obstacle(spec, i)];
        status = body_polygons_visit(placed_body, spec->dimensions,
                                     is_turned ? &placed_body->placed : &placed_body->aligned,
                                     is_turned ? body_polygons_region(spec) : placed_body->measured_region,
                                     measure_polygon, &measurement, error);
    }
    if (status == STATUS_OK && spec->dimensions == 2)
        status = add_interval(&measurement, error);
    measures->length = fmax(bounds_size(measurement.extent).v[0], 0);
    measures->frontal_area = exact_area(placed_bodies);
    if (status == STATUS_OK && measures->frontal_area == 0)
        status = silhouette_area(&measurement.silhouette, &measures->frontal_area, error);
    silhouette_free(&measurement.silhouette);
    return status;
}

static double speed_at(BodyPose pose, Vec3 point)
{
    return vec3_length(vec3_cross(pose.angular_velocity, vec3_subtract(point, pose.centre)));
}

/* Speed is convex in position, so it peaks at a corner. */
static Status measure_speed(void *context, const Polygon *polygon, Error *error)
{
    (void)error;
    SpinMeasurement *measurement = context;
    for (int i = 0; i < polygon->count; i++)
        measurement->fastest = fmax(measurement->fastest, speed_at(measurement->pose, polygon->corner[i]));
    return STATUS_OK;
}

static Status measure_spin(const Case *spec, const PlacedBody *placed_body, BodyPose pose, double *fastest,
                           Error *error)
{
    SpinMeasurement measurement = {pose, 0};
    if (placed_body->body->kind == BODY_SPHERE) {
        const Shape sphere = shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed);
        measurement.fastest =
            speed_at(pose, sphere.centre) + sphere.radius * vec3_length(pose.angular_velocity);
    } else {
        TRY(body_polygons_visit(placed_body, spec->dimensions, &placed_body->placed,
                                body_polygons_region(spec), measure_speed, &measurement, error));
    }
    *fastest = measurement.fastest;
    return STATUS_OK;
}

/* Drops the rounding errors of measuring, so that a body 0.1 m long is reported as just that. */
static double tidy(double figure)
{
    return text_rounded(figure, 12);
}

static bool any_is_turned(const PlacedBodies *placed_bodies)
{
    for (int i = 0; i < placed_bodies->spec->body_count; i++)
        if (!placement_equal(&placed_bodies->items[i].placed, &placed_bodies->items[i].aligned))
            return true;
    return false;
}

static void measure_zones(Scene *scene)
{
    const Case *spec = scene->spec;
    const Vec3 tunnel = bounds_size(bounds_of_grid(&spec->grid));
    BodyMeasures *measures = &scene->measures;
    if (case_loaded_body_count(spec) == 0)
        measures->blocking_area = 0;
    const double blockage =
        measures->blocking_area / (tunnel.v[1] * (spec->dimensions == 3 ? tunnel.v[2] : 1));
    for (int object = spec->body_count; object < case_object_count(spec); object++) {
        const Zone *zone = scene_zone(scene, object - spec->body_count);
        const double speed = zone->rotor ? tidy(estimate_slipstream(zone, spec).speed) : 0;
        const double length =
            zone->rotor ? zone->rotor->diameter : tidy(scales_length_of(spec, zone->bounds));
        scene->scales[object] = (FlowScales){length, model_fastest_speed(spec, speed),
                                             refinement_body_level(spec, object, zone->bounds)};
        measures->fastest_surface = fmax(measures->fastest_surface, speed);
        measures->region_loss += zone->region ? estimate_loss(zone, spec, blockage) : 0;
    }
    if (case_obstacle_count(spec) == 0 && spec->rotor_count > 0) {
        const double diameter = measures->length = spec->rotors->diameter;
        measures->frontal_area = spec->dimensions == 3 ? PI / 4 * diameter * diameter : diameter;
    }
}

Status measures_compute(Scene *scene, Error *error)
{
    const Case *spec = scene->spec;
    const PlacedBodies *placed_bodies = &scene->placed_bodies;
    BodyMeasures raw = {0};
    TRY(measure_outlines(placed_bodies, false, &raw, error));
    BodyMeasures turned = raw;
    if (any_is_turned(placed_bodies))
        TRY(measure_outlines(placed_bodies, true, &turned, error));
    TRY(scales_measure(scene, error));
    for (int i = 0; i < spec->body_count; i++) {
        double fastest = 0;
        if (case_body_turns(spec, i))
            fastest = vec3_length(scene->bodies[i].pose.angular_velocity) * scene->bodies[i].swept.radius;
        else if (spec->bodies[i].spin.present)
            TRY(measure_spin(spec, &placed_bodies->items[i], scene->bodies[i].pose, &fastest, error));
        raw.fastest_surface = fmax(raw.fastest_surface, fastest);
        scene->scales[i] =
            (FlowScales){tidy(scene->scales[i].length), model_fastest_speed(spec, tidy(fastest)),
                         refinement_body_level(spec, i, scene->body_bounds[i])};
    }
    scene->measures = (BodyMeasures){tidy(raw.length),
                                     tidy(raw.frontal_area),
                                     tidy(raw.fastest_surface),
                                     scene->body_bounds,
                                     tidy(turned.frontal_area),
                                     scene->scales,
                                     NULL,
                                     0};
    measure_zones(scene);
    return STATUS_OK;
}
