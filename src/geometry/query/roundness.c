#include "geometry/query/roundness.h"

#include "geometry/query/nearest.h"
#include "geometry/scene/body_polygons.h"

enum { SAMPLES = 512, OUTERMOST_SAMPLES = 8 };
static const double golden_ratio = 1.618033988749895;

/* A turned point may miss the surface by half a cell, or by what the flats of a 16-sided wheel give. */
static const double cell_tolerance = 0.5, radius_tolerance = 0.02;

/* This share of the points may miss it, but none by more than so many cells. */
static const double most_misses = 0.02, gross_miss = 2;

typedef struct {
    const Scene *scene;
    int level;
    Vec3 centre, axis;
    double area, spacing; /* so far, and between samples */
    int taken, tested, misses;
    bool has_gross_miss;
    Vec3 outermost;
} RoundnessTest;

static Vec3 from_axis(const RoundnessTest *test, Vec3 point)
{
    const Vec3 arm = vec3_subtract(point, test->centre);
    return vec3_subtract(arm, vec3_scale(test->axis, vec3_dot(test->axis, arm)));
}

/* Each sample turns by another angle, so that no count of blades or spokes goes unseen. */
static void test_sample(RoundnessTest *test, Vec3 point)
{
    const Grid *grid = &test->scene->spec->nest.grids[test->level];
    const double angle = 2 * PI * golden_ratio * test->taken;
    const Vec3 arm = from_axis(test, point);
    const Vec3 turned = vec3_add(vec3_add(point, vec3_scale(arm, cos(angle) - 1)),
                                 vec3_scale(vec3_cross(test->axis, arm), sin(angle)));
    Vec3 cells = vec3_scale(vec3_subtract(turned, grid->origin), 1 / grid->cell);
    cells.v[2] = test->scene->spec->dimensions == 2 ? 0.5 : cells.v[2];
    /* The ends of a shape that runs right through the tunnel are no part of its surface. */
    const Vec3 margin = vec3(0.25, 0.25, 0.25);
    if (!bounds_enclose(bounds_of_cells(grid),
                        (Bounds){vec3_subtract(cells, margin), vec3_add(cells, margin)}))
        return;
    const double reach = fmax(cell_tolerance, radius_tolerance * vec3_length(arm) / grid->cell);
    test->tested++;
    const Nearest wall = nearest_wall(test->scene, test->level, cells, reach + gross_miss);
    test->misses += wall.distance >= reach;
    test->has_gross_miss |= wall.surface == NO_SURFACE;
}

/* In two dimensions a polygon is a piece of the outline, and its length counts. */
static Status sample_polygon(void *context, const Polygon *polygon, Error *error)
{
    (void)error;
    RoundnessTest *test = context;
    test->area += test->scene->spec->dimensions == 2 ? vec3_length(bounds_size(polygon_bounds(polygon)))
                                                     : polygon_area(polygon);
    for (int i = 0; i < polygon->count && test->spacing == 0; i++)
        if (vec3_length(from_axis(test, polygon->corner[i])) > vec3_length(from_axis(test, test->outermost)))
            test->outermost = polygon->corner[i];
    while (test->spacing > 0 && (test->taken + 0.5) * test->spacing < test->area) {
        const int first = test->taken++ % polygon->count;
        const Vec3 from = polygon->corner[first], to = polygon->corner[(first + 1) % polygon->count];
        const double along = fmod(sqrt(2) * test->taken, 1);
        test_sample(test, vec3_add(from, vec3_scale(vec3_subtract(to, from), along)));
    }
    return STATUS_OK;
}

static Status test_roundness(const Scene *scene, int body, bool *is_round, Error *error)
{
    const Case *spec = scene->spec;
    const PlacedBody *placed_body = &scene->placed_bodies.items[body];
    const BodyPose pose = scene->bodies[body].pose;
    RoundnessTest test = {scene, scene->bodies[body].level, pose.centre, vec3_unit(pose.angular_velocity),
                          .outermost = pose.centre};
    if (placed_body->body->kind == BODY_SPHERE || placed_body->body->kind == BODY_CYLINDER) {
        const Shape shape = shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed);
        const bool is_coaxial = placed_body->body->kind == BODY_SPHERE ||
                                vec3_length(vec3_cross(shape.axes[2], test.axis)) < radius_tolerance;
        *is_round = is_coaxial && vec3_length(from_axis(&test, shape.centre)) <
                                      cell_tolerance * spec->nest.grids[test.level].cell;
        return STATUS_OK;
    }
    for (int pass = 0; pass < 2; pass++) {
        test.spacing = test.area / SAMPLES;
        test.area = 0;
        TRY(body_polygons_visit(placed_body, spec->dimensions, &placed_body->placed,
                                body_polygons_region(spec), sample_polygon, &test, error));
    }
    *is_round = test.misses <= most_misses * test.tested;
    /* Small blades on a large drum may have had no sample. */
    for (const int last = test.taken + OUTERMOST_SAMPLES; test.taken < last; test.taken++)
        test_sample(&test, test.outermost);
    *is_round = *is_round && !test.has_gross_miss;
    return STATUS_OK;
}

/* A wheel's drag is mostly its tyre's, so its spokes do not spoil a vehicle's answer. */
static bool rolls(const Scene *scene, int body)
{
    const Case *spec = scene->spec;
    const SweptVolume *swept = &scene->bodies[body].swept;
    const double most_clearance = 0.03;
    const int up = spec->dimensions - 1;
    const Vec3 axis = vec3_unit(scene->bodies[body].pose.angular_velocity);
    return face_is_wall(spec->grid.faces[up][0]) && fabs(axis.v[0]) + fabs(axis.v[up]) < 0.5 &&
           swept->bounds.min.v[up] < spec->grid.origin.v[up] + most_clearance * swept->radius;
}

Status roundness_choose_motion(const Scene *scene, int body, SpinMotion *moves, Error *error)
{
    bool is_round = true;
    if (vec3_length(scene->bodies[body].pose.angular_velocity) > 0 && !rolls(scene, body))
        TRY(test_roundness(scene, body, &is_round, error));
    *moves = is_round ? MOVES_SURFACE : MOVES_BODY;
    return STATUS_OK;
}

Status check_roundness(const Scene *scene, int body, Notes *notes, Error *error)
{
    const Body *given = &scene->spec->bodies[body];
    bool is_round = true;
    if (vec3_length(scene->bodies[body].pose.angular_velocity) > 0 && !case_body_turns(scene->spec, body))
        TRY(test_roundness(scene, body, &is_round, error));
    if (!is_round)
        notes_add(notes, rolls(scene, body) ? NOTE_WARNING : NOTE_DOUBT,
                  "%s: body \"%s\" is not round about its spin axis, but only its surface moves: blades, "
                  "spokes and corners stay where they are, and their forces are wrong. `moves: body` in its "
                  "spin turns them",
                  given->place, given->name);
    return STATUS_OK;
}
