#include "geometry/measures.h"

#include <stdio.h>
#include <stdlib.h>

#include "geometry/outline.h"
#include "geometry/silhouette.h"

typedef struct {
    int dimensions;
    Bounds extent;
    Silhouette silhouette;
    double from, to; /* in two dimensions: a stretch of y that is covered, but not yet in the silhouette */
} Survey;

typedef struct {
    BodyPose pose;
    double fastest;
} SpinSurvey;

/* In two dimensions, only the plane z = 0. */
static Bounds measured_region(const Case *spec)
{
    Bounds region = bounds_of_grid(&spec->grid);
    if (spec->dimensions == 2)
        region.min.v[2] = region.max.v[2] = 0;
    return region;
}

static Status add_stretch(Survey *survey, Error *error)
{
    const double from = survey->from, to = survey->to;
    const Polygon metre_of_span = {{vec3(0, from, 0), vec3(0, to, 0), vec3(0, to, 1), vec3(0, from, 1)}, 4};
    return silhouette_add(&survey->silhouette, &metre_of_span, error);
}

static Status survey_polygon(void *context, const Polygon *polygon, Error *error)
{
    Survey *survey = context;
    const Bounds bounds = polygon_bounds(polygon);
    bounds_include(&survey->extent, bounds.min);
    bounds_include(&survey->extent, bounds.max);
    if (survey->dimensions == 3)
        return silhouette_add(&survey->silhouette, polygon, error);
    /* An outline's segments mostly follow on, and joining them spares the silhouette a shade for each. */
    if (bounds.min.v[1] > survey->to || bounds.max.v[1] < survey->from) {
        TRY(add_stretch(survey, error));
        survey->from = survey->to = bounds.min.v[1];
    }
    survey->from = fmin(survey->from, bounds.min.v[1]);
    survey->to = fmax(survey->to, bounds.max.v[1]);
    return STATUS_OK;
}

/* The area of a lone sphere that is wholly in the tunnel, which polygons would only approach; or 0. */
static double exact_area(const Models *models)
{
    const Case *spec = models->spec;
    if (spec->body_count != 1 || spec->dimensions != 3 || spec->bodies[0].kind != BODY_SPHERE)
        return 0;
    const Shape sphere = shape_of_body(&spec->bodies[0], 3, &models->items[0].unturned);
    const bool whole = bounds_enclose(measured_region(spec), shape_bounds(&sphere));
    return whole ? PI * sphere.radius * sphere.radius : 0;
}

static Status measure_outlines(const Models *models, bool is_turned, BodyMeasures *measures, Error *error)
{
    const Case *spec = models->spec;
    Survey survey = {.dimensions = spec->dimensions, .extent = bounds_empty()};
    Status status = STATUS_OK;
    for (int i = 0; i < spec->body_count && status == STATUS_OK; i++)
        status = outline_visit(&models->items[i], spec->dimensions,
                               is_turned ? &models->items[i].placed : &models->items[i].unturned,
                               measured_region(spec), survey_polygon, &survey, error);
    if (status == STATUS_OK && spec->dimensions == 2)
        status = add_stretch(&survey, error);
    measures->length = fmax(bounds_size(survey.extent).v[0], 0);
    measures->frontal_area = exact_area(models);
    if (status == STATUS_OK && measures->frontal_area == 0)
        status = silhouette_area(&survey.silhouette, &measures->frontal_area, error);
    silhouette_free(&survey.silhouette);
    return status;
}

static double speed_at(BodyPose pose, Vec3 point)
{
    return vec3_length(vec3_cross(pose.angular_velocity, vec3_subtract(point, pose.centre)));
}

/* Speed is convex in position, so it peaks at a corner. */
static Status survey_speed(void *context, const Polygon *polygon, Error *error)
{
    (void)error;
    SpinSurvey *survey = context;
    for (int i = 0; i < polygon->count; i++)
        survey->fastest = fmax(survey->fastest, speed_at(survey->pose, polygon->corner[i]));
    return STATUS_OK;
}

static Status raise_to_fastest(const Case *spec, const Model *model, BodyPose pose, double *fastest,
                               Error *error)
{
    SpinSurvey survey = {pose, 0};
    if (model->body->kind == BODY_SPHERE) {
        const Shape sphere = shape_of_body(model->body, spec->dimensions, &model->placed);
        survey.fastest = speed_at(pose, sphere.centre) + sphere.radius * vec3_length(pose.angular_velocity);
    } else {
        TRY(outline_visit(model, spec->dimensions, &model->placed, measured_region(spec), survey_speed,
                          &survey, error));
    }
    *fastest = fmax(*fastest, survey.fastest);
    return STATUS_OK;
}

/* Drops the rounding errors of measuring, so that a body 0.1 m long is reported as just that. */
static double tidy(double figure)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.11e", figure);
    return strtod(digits, NULL);
}

static Status survey_extent(void *extent, const Polygon *polygon, Error *error)
{
    (void)error;
    for (int i = 0; i < polygon->count; i++)
        bounds_include(extent, polygon->corner[i]);
    return STATUS_OK;
}

/* A model that only its rotation stands on the floor is measured with part of it still below. */
static Status warn_if_clipped_unturned(const Case *spec, const Model *model, Notes *notes, Error *error)
{
    const bool is_endless = model->body->kind == BODY_CYLINDER && model->body->length == 0;
    if (is_endless || vec3_length(model->body->rotate) == 0 ||
        (spec->reference.area > 0 && spec->reference.length > 0))
        return STATUS_OK;
    Bounds unturned = bounds_empty(), region = bounds_everywhere();
    const Bounds tunnel = measured_region(spec);
    if (spec->dimensions == 2)
        region.min.v[2] = region.max.v[2] = 0;
    TRY(outline_visit(model, spec->dimensions, &model->unturned, region, survey_extent, &unturned, error));
    const double margin = spec->grid.cell;
    bool is_clipped = false;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double low = tunnel.min.v[axis] - margin, high = tunnel.max.v[axis] + margin;
        is_clipped |= unturned.min.v[axis] < low && model->bounds.min.v[axis] >= low;
        is_clipped |= unturned.max.v[axis] > high && model->bounds.max.v[axis] <= high;
    }
    if (is_clipped)
        notes_add(notes, NOTE_WARNING,
                  "%s: the default reference length and area are measured before `rotate`, "
                  "when part of body \"%s\" lies outside the tunnel; "
                  "set reference.length and reference.area",
                  model->body->place, model->body->name);
    return STATUS_OK;
}

static bool any_is_turned(const Models *models)
{
    for (int i = 0; i < models->spec->body_count; i++)
        if (!placement_equal(&models->items[i].placed, &models->items[i].unturned))
            return true;
    return false;
}

Status measures_take(const Scene *scene, BodyMeasures *measures, Notes *notes, Error *error)
{
    const Models *models = &scene->models;
    BodyMeasures raw = {0};
    TRY(measure_outlines(models, false, &raw, error));
    BodyMeasures turned = raw;
    if (any_is_turned(models))
        TRY(measure_outlines(models, true, &turned, error));
    for (int i = 0; i < scene->spec->body_count; i++)
        TRY(warn_if_clipped_unturned(scene->spec, &models->items[i], notes, error));
    for (int i = 0; i < scene->spec->body_count; i++)
        if (scene->spec->bodies[i].spin.present)
            TRY(raise_to_fastest(scene->spec, &models->items[i], scene->bodies[i].pose, &raw.fastest_surface,
                                 error));
    *measures = (BodyMeasures){tidy(raw.length), tidy(raw.frontal_area), tidy(raw.fastest_surface),
                               scene->body_bounds, tidy(turned.frontal_area)};
    return STATUS_OK;
}
