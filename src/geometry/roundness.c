#include "geometry/roundness.h"

#include "geometry/nearest.h"
#include "geometry/outline.h"

enum { SAMPLES = 512 };
static const double golden_ratio = 1.618033988749895;

/* A turned point may miss the surface by half a cell, or by what the flats of a 16-sided wheel give. */
static const double cell_tolerance = 0.5, radius_tolerance = 0.02;
static const double most_misses = 0.02;

typedef struct {
    const Scene *scene;
    Vec3 centre, axis;
    double area, spacing; /* so far, and between samples */
    int taken, tested, misses;
} Survey;

static Vec3 from_axis(const Survey *survey, Vec3 point)
{
    const Vec3 arm = vec3_subtract(point, survey->centre);
    return vec3_subtract(arm, vec3_scale(survey->axis, vec3_dot(survey->axis, arm)));
}

/* Each sample turns by another angle, so that no count of blades or spokes goes unseen. */
static void test_sample(Survey *survey, Vec3 point)
{
    const Grid *grid = &survey->scene->spec->grid;
    const double angle = 2 * PI * golden_ratio * survey->taken;
    const Vec3 arm = from_axis(survey, point);
    const Vec3 turned = vec3_add(vec3_add(point, vec3_scale(arm, cos(angle) - 1)),
                                 vec3_scale(vec3_cross(survey->axis, arm), sin(angle)));
    Vec3 cells = vec3_scale(vec3_subtract(turned, grid->origin), 1 / grid->cell);
    cells.v[2] = survey->scene->spec->dimensions == 2 ? 0.5 : cells.v[2];
    /* The ends of a shape that runs right through the tunnel are no part of its surface. */
    const Vec3 rim = vec3(0.25, 0.25, 0.25);
    if (!bounds_enclose(bounds_of_cells(grid), (Bounds){vec3_subtract(cells, rim), vec3_add(cells, rim)}))
        return;
    const double reach = fmax(cell_tolerance, radius_tolerance * vec3_length(arm) / grid->cell);
    survey->tested++;
    survey->misses += nearest_wall(survey->scene, 0, cells, reach).surface == NO_SURFACE;
}

/* In two dimensions a polygon is a piece of the outline, and its length counts. */
static Status sample_polygon(void *context, const Polygon *polygon, Error *error)
{
    (void)error;
    Survey *survey = context;
    survey->area += survey->scene->spec->dimensions == 2 ? vec3_length(bounds_size(polygon_bounds(polygon)))
                                                         : polygon_area(polygon);
    while (survey->spacing > 0 && (survey->taken + 0.5) * survey->spacing < survey->area) {
        const int first = survey->taken++ % polygon->count;
        const Vec3 from = polygon->corner[first], to = polygon->corner[(first + 1) % polygon->count];
        const double along = fmod(sqrt(2) * survey->taken, 1);
        test_sample(survey, vec3_add(from, vec3_scale(vec3_subtract(to, from), along)));
    }
    return STATUS_OK;
}

static Status test_roundness(const Scene *scene, int body, bool *is_round, Error *error)
{
    const Case *spec = scene->spec;
    const Model *model = &scene->models.items[body];
    const BodyPose pose = scene->bodies[body].pose;
    Survey survey = {scene, pose.centre, vec3_unit(pose.angular_velocity), .area = 0};
    if (model->body->kind == BODY_SPHERE || model->body->kind == BODY_CYLINDER) {
        const Shape shape = shape_of_body(model->body, spec->dimensions, &model->placed);
        const bool is_coaxial = model->body->kind == BODY_SPHERE ||
                                vec3_length(vec3_cross(shape.axes[2], survey.axis)) < radius_tolerance;
        *is_round =
            is_coaxial && vec3_length(from_axis(&survey, shape.centre)) < cell_tolerance * spec->grid.cell;
        return STATUS_OK;
    }
    for (int pass = 0; pass < 2; pass++) {
        survey.spacing = survey.area / SAMPLES;
        survey.area = 0;
        TRY(outline_visit(model, spec->dimensions, &model->placed, outline_region(spec), sample_polygon,
                          &survey, error));
    }
    *is_round = survey.misses <= most_misses * survey.tested;
    return STATUS_OK;
}

/* A wheel's drag is mostly its tyre's, so its spokes do not spoil a vehicle's answer. */
static bool rolls(const Scene *scene, int body)
{
    const Case *spec = scene->spec;
    const int up = spec->dimensions - 1;
    const Vec3 axis = vec3_unit(scene->bodies[body].pose.angular_velocity);
    return face_is_wall(spec->grid.faces[up][0]) && fabs(axis.v[0]) + fabs(axis.v[up]) < 0.5 &&
           scene->models.items[body].bounds.min.v[up] < spec->grid.origin.v[up] + spec->grid.cell;
}

Status check_roundness(const Scene *scene, int body, Notes *notes, Error *error)
{
    const Body *given = &scene->spec->bodies[body];
    bool is_round = true;
    if (vec3_length(scene->bodies[body].pose.angular_velocity) > 0)
        TRY(test_roundness(scene, body, &is_round, error));
    if (!is_round)
        notes_add(
            notes, rolls(scene, body) ? NOTE_WARNING : NOTE_DOUBT,
            "%s: body \"%s\" is not round about its spin axis, so its forces are wrong: `spin` moves the "
            "surface, but blades, spokes and corners stay where they are",
            given->place, given->name);
    return STATUS_OK;
}
