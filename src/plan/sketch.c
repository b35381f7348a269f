#include "plan/sketch.h"

#include "case/keys.h"
#include "geometry/portrait.h"

/* In metres: few things that go in a wind tunnel are smaller, or larger unless they are buildings. */
static const double least_size = 0.005, largest_vehicle = 30, largest_building = 500;

/* Leaves room for the tunnel and the cells within the limits of a case. */
static const double size_limit = 1e6;

static const double touching = 0.01;      /* of the height */
static const double most_sunk = 0.1;      /* of the height: tyres, stilts or footings that pierce the floor */
static const double most_clearance = 0.2; /* of the height: a car's body without its wheels */
static const double wing_thickness = 0.3, wing_span = 0.8; /* of the chord, at the most and at the least */
static const double aerofoil_fill = 0.75;                  /* of the rectangle round it, at the most */
static const double scattered_fill = 0.05; /* of the bounds' largest face; a glider has twice that */
static const double far_away = 100;        /* sizes from the origin */

static double longest_side(Bounds bounds)
{
    const Vec3 size = bounds_size(bounds);
    return fmax(fmax(size.v[0], size.v[1]), size.v[2]);
}

static bool is_far_along(Bounds bounds, int axis)
{
    return fabs(bounds_middle(bounds).v[axis]) > far_away * longest_side(bounds);
}

static bool is_wing(Vec3 size, int thin_axis)
{
    return size.v[thin_axis] < wing_thickness * size.v[0] && size.v[3 - thin_axis] > wing_span * size.v[0];
}

static bool is_vehicle(Vec3 size)
{
    return size.v[0] > 1.2 * fmax(size.v[1], size.v[2]) && size.v[2] > 0.1 * size.v[0];
}

/* Its lowest slice is most of its width from the front and from the side, whether or not it has a bottom. The
 * width of scattered parts leaves out the air between them. */
static Status find_base(const Portrait *portrait, bool is_scattered, bool *has_base, Error *error)
{
    const Vec3 size = bounds_size(portrait->bounds);
    const double depth = 2 * touching * size.v[2];
    Bounds slice = bounds_everywhere();
    slice.max.v[2] = portrait->bounds.min.v[2] + depth;
    *has_base = depth > 0;
    for (int axis = 0; axis < 2 && *has_base; axis++) {
        double area = 0, whole = size.v[1 - axis] * size.v[2];
        TRY(portrait_area(portrait, axis, slice, &area, error));
        if (is_scattered)
            TRY(portrait_area(portrait, axis, bounds_everywhere(), &whole, error));
        *has_base = area >= 0.5 * depth * whole / size.v[2];
    }
    return STATUS_OK;
}

/* From above it fills its bounds, or a disc in them, and under half of that is more than a plinth. A foil on
 * a strut does too, but is taller than it is long. */
static Status find_ground(const Portrait *portrait, double planform, bool *has_ground, Error *error)
{
    const Vec3 size = bounds_size(portrait->bounds);
    if (planform < 0.7 * size.v[0] * size.v[1] || size.v[2] > fmin(size.v[0], size.v[1]) ||
        size.v[2] <= touching * longest_side(portrait->bounds))
        return STATUS_OK;
    Bounds above = bounds_everywhere();
    above.min.v[2] = portrait->bounds.min.v[2] + most_sunk * size.v[2];
    double standing = 0;
    TRY(portrait_area(portrait, 2, above, &standing, error));
    *has_ground = standing > 0 && standing < 0.5 * planform;
    return STATUS_OK;
}

/* Cells are sized for the bounds, so what is small beside them is lost. */
static void doubt_bounds(const Sketch *sketch, Notes *notes)
{
    const double size = longest_side(sketch->bounds);
    if (sketch->has_ground)
        notes_add(
            notes, NOTE_WARNING,
            "the mesh seems to include its ground, %.4g m across, so the cells and the forces are not those "
            "of what stands on it; remove the ground from the mesh, since the tunnel has a floor of its own",
            size);
    else if (sketch->is_scattered)
        notes_add(notes, NOTE_WARNING,
                  "the mesh's parts are small beside the %.4g m that it spans, and the cells are sized for "
                  "that span; check that grid.cell is under a twentieth of the parts that matter",
                  size);
}

static bool may_be_wing(const Sketch *sketch, Vec3 size, int thin_axis)
{
    return !sketch->has_ground && !sketch->is_scattered && is_wing(size, thin_axis);
}

/* Many programs move whatever they export into the corner of the axes, so there z = 0 says little. */
static bool is_made_for_floor(const Sketch *sketch)
{
    const Vec3 size = bounds_size(sketch->bounds), low = sketch->bounds.min;
    const bool touches = low.v[2] <= touching * size.v[2] && low.v[2] >= -most_sunk * size.v[2];
    const bool is_cornered = fmax(fabs(low.v[0]), fabs(low.v[1])) <= touching * size.v[2];
    const bool is_on_map = is_far_along(sketch->bounds, 0) || is_far_along(sketch->bounds, 1);
    const double one_storey = 3;
    if (sketch->has_ground)
        return true;
    if (sketch->stands_on_base)
        return size.v[2] >= one_storey ? touches || is_on_map : touches && !may_be_wing(sketch, size, 2);
    if (is_vehicle(size))
        return touches || (low.v[2] > 0 && low.v[2] < most_clearance * size.v[2]);
    return touches && !is_cornered && !may_be_wing(sketch, size, 2);
}

static Status choose_floor(Sketch *sketch, bool has_aerofoil, Notes *notes, Error *error)
{
    const Vec3 size = bounds_size(sketch->bounds), low = sketch->bounds.min;
    const FloorChoice likely = is_vehicle(size) && !sketch->stands_on_base ? FLOOR_MOVING : FLOOR_WALL;
    const bool is_flat = size.v[2] <= touching * longest_side(sketch->bounds);
    const bool has_clearance = low.v[2] > touching * size.v[2] && low.v[2] < fmax(size.v[2], size.v[0]) / 2;
    const bool reaches_zero = low.v[2] < 1e-4 * size.v[2] && low.v[2] >= -most_sunk * size.v[2];
    sketch->floor_height = reaches_zero || (has_clearance && !sketch->stands_on_base) ? 0 : low.v[2];
    if (sketch->request.floor != FLOOR_AUTO) {
        sketch->floor = sketch->request.floor;
        if (sketch->floor != FLOOR_NONE && size.v[2] == 0 && !has_clearance)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: the mesh has no height, so it would lie in the floor; give --floor none",
                        sketch->request.paths[0]);
        return STATUS_OK;
    }
    sketch->floor = sketch->dimensions == 3 && !is_flat && !has_aerofoil && is_made_for_floor(sketch)
                        ? likely
                        : FLOOR_NONE;
    if (sketch->floor != FLOOR_NONE)
        notes_add(
            notes, NOTE_NOTICE,
            "the mesh looks made for a floor at z = %.6g m, so it has %s; for free air, give --floor none",
            sketch->floor_height, likely == FLOOR_MOVING ? "a rolling road" : "one");
    else if (fabs(low.v[1]) <= touching * size.v[1] && low.v[2] < -touching * size.v[2] &&
             sketch->dimensions == 3 && !is_wing(size, 2))
        notes_add(notes, NOTE_NOTICE,
                  "the mesh starts at y = 0, so it may be drawn with y upwards; --rotate 90,0,0 stands it on "
                  "a floor");
    else if (sketch->dimensions == 3 && !is_flat && (sketch->stands_on_base || is_vehicle(size)))
        notes_add(notes, NOTE_NOTICE, "the mesh is in free air; to stand it on a floor, give --floor %s",
                  likely == FLOOR_MOVING ? "moving" : "wall");
    return STATUS_OK;
}

static void doubt_unit(const Sketch *sketch, double metres_a_unit, Notes *notes)
{
    const double size = longest_side(sketch->bounds), units = size / metres_a_unit;
    const bool is_building =
        sketch->stands_on_base && sketch->floor != FLOOR_NONE && size <= largest_building;
    if (size > (sketch->request.unit ? largest_building : largest_vehicle) && metres_a_unit > 0.001)
        notes_add(notes, is_building ? NOTE_NOTICE : NOTE_WARNING,
                  "the mesh is %.4g m across%s; if it is in millimetres, and so %.4g m, give --unit mm", size,
                  is_building ? ", like a building" : ", so check its unit", 0.001 * units);
    else if (size > largest_building)
        notes_add(notes, NOTE_WARNING, "the mesh is %.4g m across, so check its unit", size);
    else if (size < least_size && metres_a_unit < 1)
        notes_add(notes, NOTE_WARNING,
                  "the mesh is only %.4g mm across, so check its unit; if it is in metres, and so %.4g m, "
                  "give --unit m",
                  1000 * size, units);
    else if (size < least_size && !sketch->request.unit)
        notes_add(notes, NOTE_WARNING, "the mesh is only %.4g mm across, so check its unit", 1000 * size);
}

/* By a round distance, since a tunnel far away has corners that nobody can read. */
static void bring_near(Sketch *sketch)
{
    const Bounds given = sketch->bounds;
    const double step = pow(10, floor(log10(longest_side(given))));
    for (int axis = 0; axis < sketch->dimensions; axis++)
        if (is_far_along(given, axis))
            sketch->translate.v[axis] = -step * round(bounds_middle(given).v[axis] / step);
    sketch->bounds = (Bounds){vec3_add(given.min, sketch->translate), vec3_add(given.max, sketch->translate)};
    sketch->floor_height += sketch->translate.v[2];
}

static Status check_size(const Portrait *portrait, const char *path, Error *error)
{
    const Vec3 size = bounds_size(portrait->bounds);
    const double longest = longest_side(portrait->bounds);
    if (!(size.v[0] * size.v[1] + size.v[1] * size.v[2] + size.v[2] * size.v[0] > 0))
        return FAIL(error, STATUS_BAD_INPUT, "%s: the mesh has no area", path);
    if (longest < 1 / size_limit || longest > size_limit)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the mesh is %g m across, and a case needs %g to %g m; check --unit", path, longest,
                    1 / size_limit, size_limit);
    return STATUS_OK;
}

/* The mesh as it is seen along each axis, after the nearest whole quarter turns. */
typedef struct {
    Vec3 size, area;
} Upright;

static Status measure_upright(Portrait *portrait, const Request *request, double scale, Upright *upright,
                              Error *error)
{
    Vec3 quarters;
    for (int axis = 0; axis < 3; axis++)
        quarters.v[axis] = request->rotate.v[axis] - remainder(request->rotate.v[axis], 90);
    portrait_place(portrait, placement_turned(scale, quarters));
    TRY(check_size(portrait, request->paths[0], error));
    upright->size = bounds_size(portrait->bounds);
    for (int axis = 0; axis < 3; axis++)
        TRY(portrait_area(portrait, axis, bounds_everywhere(), &upright->area.v[axis], error));
    return STATUS_OK;
}

static bool is_scattered(Upright upright)
{
    double covered = 0, face = 0;
    for (int axis = 0; axis < 3; axis++) {
        covered = fmax(covered, upright.area.v[axis]);
        face = fmax(face, upright.size.v[(axis + 1) % 3] * upright.size.v[(axis + 2) % 3]);
    }
    return covered < scattered_fill * face;
}

/* A wing with its span along z. A slab of a building is as thin, but has corners. */
static bool is_fin(const Sketch *sketch, Upright upright)
{
    return may_be_wing(sketch, upright.size, 1) &&
           upright.area.v[2] < aerofoil_fill * upright.size.v[0] * upright.size.v[1];
}

static void choose_reference(Sketch *sketch, Upright upright)
{
    const Vec3 size = upright.size;
    sketch->reference_length = size.v[0];
    if (sketch->dimensions == 2) {
        sketch->lift_axis = size.v[1] < wing_thickness * size.v[0];
        sketch->reference_area = size.v[!sketch->lift_axis];
        return;
    }
    const bool is_free = sketch->floor == FLOOR_NONE;
    sketch->lift_axis = is_free && may_be_wing(sketch, size, 2)
                            ? 2
                            : is_fin(sketch, upright) || (is_free && may_be_wing(sketch, size, 1));
    sketch->reference_area = upright.area.v[sketch->lift_axis];
}

static Status measure(Portrait *portrait, Sketch *sketch, Notes *notes, Error *error)
{
    const Request *request = &sketch->request;
    const double scale = request->unit ? key_choice(case_units, request->unit)->value : 1;
    Upright upright;
    TRY(measure_upright(portrait, request, scale, &upright, error));
    if (request->floor != FLOOR_NONE)
        TRY(find_ground(portrait, upright.area.v[2], &sketch->has_ground, error));
    portrait_place(portrait, placement_turned(scale, request->rotate));
    sketch->bounds = portrait->bounds;

    const bool may_be_section =
        request->floor <= FLOOR_NONE && request->rotate.v[0] == 0 && request->rotate.v[1] == 0;
    sketch->dimensions = may_be_section && portrait_is_section(portrait) ? 2 : 3;
    TRY(portrait_area(portrait, 0, bounds_everywhere(), &sketch->frontal_area, error));
    sketch->is_scattered = sketch->dimensions == 3 && is_scattered(upright);
    TRY(find_base(portrait, sketch->is_scattered, &sketch->stands_on_base, error));
    sketch->stands_on_base |= sketch->has_ground;
    TRY(choose_floor(sketch, is_fin(sketch, upright), notes, error));
    if (sketch->dimensions == 2) {
        notes_add(notes, NOTE_NOTICE,
                  "the mesh is a tube along z without ends, so the case is its section in two dimensions, "
                  "with forces per metre");
        sketch->frontal_area = bounds_size(sketch->bounds).v[1];
    }
    choose_reference(sketch, upright);
    doubt_unit(sketch, scale, notes);
    doubt_bounds(sketch, notes);
    bring_near(sketch);
    return STATUS_OK;
}

Status sketch_create(const Request *request, Sketch *sketch, Notes *notes, Error *error)
{
    *sketch = (Sketch){.request = *request};
    Portrait portrait;
    Status status = portrait_create(request->paths, request->count, &portrait, error);
    if (status == STATUS_OK)
        status = measure(&portrait, sketch, notes, error);
    portrait_free(&portrait);
    return status;
}
