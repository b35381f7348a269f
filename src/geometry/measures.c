#include "geometry/measures.h"

#include <stdio.h>
#include <stdlib.h>

#include "case/model_defaults.h"
#include "geometry/outline.h"
#include "geometry/scales.h"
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
    const Shape sphere = shape_of_body(&spec->bodies[0], 3, &models->items[0].aligned);
    const bool whole = bounds_enclose(outline_region(spec), shape_bounds(&sphere));
    return whole ? PI * sphere.radius * sphere.radius : 0;
}

static Status measure_outlines(const Models *models, bool is_turned, BodyMeasures *measures, Error *error)
{
    const Case *spec = models->spec;
    Survey survey = {.dimensions = spec->dimensions, .extent = bounds_empty()};
    Status status = STATUS_OK;
    for (const Model *model = models->items; model < models->items + models->count && status == STATUS_OK;
         model++)
        status = outline_visit(model, spec->dimensions, is_turned ? &model->placed : &model->aligned,
                               is_turned ? outline_region(spec) : model->measured_region, survey_polygon,
                               &survey, error);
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

static Status measure_spin(const Case *spec, const Model *model, BodyPose pose, double *fastest, Error *error)
{
    SpinSurvey survey = {pose, 0};
    if (model->body->kind == BODY_SPHERE) {
        const Shape sphere = shape_of_body(model->body, spec->dimensions, &model->placed);
        survey.fastest = speed_at(pose, sphere.centre) + sphere.radius * vec3_length(pose.angular_velocity);
    } else {
        TRY(outline_visit(model, spec->dimensions, &model->placed, outline_region(spec), survey_speed,
                          &survey, error));
    }
    *fastest = survey.fastest;
    return STATUS_OK;
}

/* Drops the rounding errors of measuring, so that a body 0.1 m long is reported as just that. */
static double tidy(double figure)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.11e", figure);
    return strtod(digits, NULL);
}

static bool any_is_turned(const Models *models)
{
    for (int i = 0; i < models->spec->body_count; i++)
        if (!placement_equal(&models->items[i].placed, &models->items[i].aligned))
            return true;
    return false;
}

Status measures_take(Scene *scene, Error *error)
{
    const Case *spec = scene->spec;
    const Models *models = &scene->models;
    BodyMeasures raw = {0};
    TRY(measure_outlines(models, false, &raw, error));
    BodyMeasures turned = raw;
    if (any_is_turned(models))
        TRY(measure_outlines(models, true, &turned, error));
    TRY(scales_measure(scene, error));
    for (int i = 0; i < spec->body_count; i++) {
        double fastest = 0;
        if (spec->bodies[i].spin.present)
            TRY(measure_spin(spec, &models->items[i], scene->bodies[i].pose, &fastest, error));
        raw.fastest_surface = fmax(raw.fastest_surface, fastest);
        scene->scales[i] =
            (FlowScales){tidy(scene->scales[i].length), model_fastest_speed(spec, tidy(fastest))};
    }
    scene->measures = (BodyMeasures){tidy(raw.length),   tidy(raw.frontal_area),    tidy(raw.fastest_surface),
                                     scene->body_bounds, tidy(turned.frontal_area), scene->scales};
    return STATUS_OK;
}
