#include "geometry/scene/face_checks.h"

#include "geometry/scene/body_polygons.h"

/* Of a body's extent. A tyre or a building's foundation sinks in by less than the first, and a half model by
 * a half. */
static const double notable_cut = 0.05, suspect_cut = 0.55;

static double face_position(const Case *spec, int axis, int side)
{
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    return (side ? tunnel.max : tunnel.min).v[axis];
}

/* Negative if the body stops short of the face. */
static double overhang(const Case *spec, Bounds body, int axis, int side)
{
    return side ? body.max.v[axis] - face_position(spec, axis, 1)
                : face_position(spec, axis, 0) - body.min.v[axis];
}

static bool runs_through(const Case *spec, Bounds body, int axis)
{
    return fmin(overhang(spec, body, axis, 0), overhang(spec, body, axis, 1)) >=
           -FACE_TOUCHING * spec->grid.cell;
}

static void note_periodic_cut(const PlacedBody *placed_body, int axis, int side, Notes *notes)
{
    const bool spins = placed_body->body->spin.present;
    notes_add(notes, spins ? NOTE_WARNING : NOTE_NOTICE,
              "%s: %s \"%s\" is cut off at the periodic face %c%s; only a copy of it would come in at the "
              "other%s",
              placed_body->body->place, placed_body->word, placed_body->body->name, 'x' + axis,
              side ? "max" : "min",
              spins ? ". Its spin pumps fluid through the cut, and the run may diverge" : "");
}

/* What runs from end to end is the ground, or a duct, and is meant to be cut. */
static void note_cut(const Case *spec, const PlacedBody *placed_body, int axis, int side, Notes *notes)
{
    const FaceKind face = spec->grid.faces[axis][side];
    const double beyond = overhang(spec, placed_body->bounds, axis, side);
    const double share = beyond / bounds_size(placed_body->bounds).v[axis];
    if (beyond <= FACE_TOUCHING * spec->grid.cell || runs_through(spec, placed_body->bounds, axis))
        return;
    if (face == FACE_PERIODIC)
        note_periodic_cut(placed_body, axis, side, notes);
    else if (share > (face == FACE_SYMMETRY ? suspect_cut : notable_cut) &&
             !runs_through(spec, placed_body->bounds, 0))
        notes_add(
            notes, share > suspect_cut ? NOTE_WARNING : NOTE_NOTICE,
            "%s: %.0f%% of %s \"%s\" along %c, or %.3g m, lies outside the tunnel and is cut off by the "
            "face %c%s; forces are those of the rest",
            placed_body->body->place, 100 * share, placed_body->word, placed_body->body->name, 'x' + axis,
            beyond, 'x' + axis, side ? "max" : "min");
}

bool face_halves_body(const Case *spec, const PlacedBody *placed_body, int axis, int side)
{
    return spec->grid.faces[axis][side] == FACE_SYMMETRY &&
           overhang(spec, placed_body->bounds, axis, side) > -spec->grid.cell;
}

/* Of the body's own axes, the one that is most nearly normal to the plane. */
static Vec3 own_normal(const Placement *placement, int axis)
{
    int nearest = 0;
    for (int own = 1; own < 3; own++)
        if (fabs(placement->axes[own].v[axis]) > fabs(placement->axes[nearest].v[axis]))
            nearest = own;
    return placement->axes[nearest];
}

/* By the bounds of the two halves, which tell a square on its corner from one that is yawed. Bounds move in
 * proportion to the angle, so the tolerance is a small one. */
static Status test_mirror_symmetry(const Case *spec, const PlacedBody *placed_body, int axis, double plane,
                                   bool *is_symmetric, Error *error)
{
    const double tolerance = 0.01 * spec->grid.cell;
    Bounds halves[2];
    for (int side = 0; side < 2; side++) {
        Bounds region = body_polygons_region(spec);
        const double depth = bounds_size(region).v[axis];
        region.min.v[axis] = side ? plane : plane - depth;
        region.max.v[axis] = side ? plane + depth : plane;
        TRY(body_polygons_bounds(placed_body, spec->dimensions, &placed_body->placed, region, &halves[side],
                                 error));
    }
    const double near = 2 * plane - halves[0].max.v[axis];
    halves[0].max.v[axis] = 2 * plane - halves[0].min.v[axis];
    halves[0].min.v[axis] = near;
    *is_symmetric = vec3_length(vec3_subtract(halves[0].min, halves[1].min)) < tolerance &&
                    vec3_length(vec3_subtract(halves[0].max, halves[1].max)) < tolerance;
    return STATUS_OK;
}

/* Before it is tilted. A body that only stands on the plane may be a half wing with sweep or dihedral, or a
 * pitched car over its image. */
static bool is_centred_on_plane(const Case *spec, const PlacedBody *placed_body, int axis, double plane)
{
    const Bounds aligned = placed_body_bounds(placed_body, spec->dimensions, &placed_body->aligned);
    return fabs(bounds_middle(aligned).v[axis] - plane) < 0.05 * bounds_size(aligned).v[axis];
}

#define MIRRORED_V                                                                                           \
    "%s turns it out of the plane of symmetry %c%s, so the run would be of a V that it makes with its "      \
    "mirror image; yawed flow has no mirror plane, so simulate the whole body"

static Status check_mirror(const Case *spec, const PlacedBody *placed_body, int axis, int side, Notes *notes,
                           Error *error)
{
    const double plane = face_position(spec, axis, side);
    const bool is_yawed = axis != 2 && fmod(spec->tunnel.turntable, 90) != 0;
    const bool turns_about_plane = is_yawed && fabs(spec->reference.centre.v[axis] - plane) < spec->grid.cell;
    const bool is_halved = face_halves_body(spec, placed_body, axis, side);
    const Vec3 normal = own_normal(&placed_body->placed, axis);
    const bool is_tilted = fabs(normal.v[axis]) < 1 - 1e-12;
    if (!turns_about_plane && !(is_halved && (is_yawed || is_tilted)))
        return STATUS_OK;
    bool is_symmetric;
    TRY(test_mirror_symmetry(spec, placed_body, axis, plane, &is_symmetric, error));
    const bool is_mistake = is_yawed || is_centred_on_plane(spec, placed_body, axis, plane);
    const bool may_be_yaw = axis == 1 && spec->dimensions == 3 && fabs(normal.v[0]) > 1e-9;
    const char *cause = is_yawed ? "tunnel.turntable"
                        : placed_body->body->takes_attitude &&
                                (axis == 1 ? spec->attitude.roll : spec->attitude.pitch) != 0
                            ? "`attitude`"
                            : "`rotate`",
               *end = side ? "max" : "min";
    if (is_symmetric || !(is_mistake || may_be_yaw))
        return STATUS_OK;
    if (is_mistake && !spec->is_resumed)
        return FAIL(error, STATUS_BAD_INPUT, MIRRORED_V, cause, 'x' + axis, end);
    notes_add(notes, is_mistake ? NOTE_DOUBT : NOTE_WARNING, "%s: %s \"%s\": " MIRRORED_V,
              placed_body->body->place, placed_body->word, placed_body->body->name, cause, 'x' + axis, end);
    return STATUS_OK;
}

Status check_faces(const Case *spec, const PlacedBody *placed_body, Notes *notes, Error *error)
{
    for (int face = 0; face < 2 * spec->dimensions; face++) {
        note_cut(spec, placed_body, face / 2, face % 2, notes);
        if (spec->grid.faces[face / 2][face % 2] == FACE_SYMMETRY)
            TRY(check_mirror(spec, placed_body, face / 2, face % 2, notes, error));
    }
    return STATUS_OK;
}
