#include "plan/init/init_infer.h"

#include "plan/init/chord.h"

/* In metres: few things that go in a wind tunnel are smaller, or larger unless they are sites. */
static const double least_size = 0.005, largest_vehicle = 30, largest_building = 500;

/* Leaves room for the tunnel and the cells within the limits of a case. */
static const double size_limit = 1e6;

static const int fewest_in_town = 3;
static const double least_street = 0.1; /* of a building's size; a narrower gap is a joint between two */

static void note_kind(const Inference *inference, Notes *notes)
{
    static const char *const names[KIND_COUNT] = {[KIND_CAR] = "a vehicle",
                                                  [KIND_WING] = "a wing",
                                                  [KIND_SITE] = "a site",
                                                  [KIND_BLUFF] = "a bluff body"};
    if (inference->request.kind == KIND_AUTO)
        notes_add(notes, NOTE_NOTICE,
                  "the mesh is taken for %s (--kind %s); if it is not one, give another --kind",
                  names[inference->kind], classify_words[inference->kind]);
    else
        notes_add(notes, NOTE_NOTICE, "the mesh is taken for %s, as --kind says", names[inference->kind]);
    if (inference->dimensions == 2)
        notes_add(notes, NOTE_NOTICE,
                  "the mesh is a tube along z without ends, so the case is its section in two dimensions, "
                  "with forces per metre");
}

/* A little below z = 0 are tyres or foundations, and a little above it a car's body without its wheels. */
static double floor_height(Bounds bounds, bool stands_by_itself)
{
    const Vec3 size = bounds_size(bounds);
    const double low = bounds.min.v[2];
    const bool has_clearance = low > 0.01 * size.v[2] && low < fmax(size.v[2], size.v[0]) / 2;
    const bool reaches_zero = low < 1e-4 * size.v[2] && low >= -0.1 * size.v[2];
    return reaches_zero || (has_clearance && !stands_by_itself) ? 0 : low;
}

static FloorChoice usual_floor(const Inference *inference, const Features *features)
{
    if (inference->dimensions == 2 || inference->kind == KIND_WING)
        return FLOOR_NONE;
    if (inference->kind == KIND_BLUFF)
        return classify_is_drawn_on_floor(features) ? FLOOR_WALL : FLOOR_NONE;
    return inference->kind == KIND_CAR ? FLOOR_MOVING : FLOOR_WALL;
}

static void note_floor(const Inference *inference, const Features *features, Notes *notes)
{
    const Vec3 size = bounds_size(inference->bounds), low = inference->bounds.min;
    const bool is_free_body =
        inference->dimensions == 3 && (inference->kind == KIND_BLUFF || inference->lift_axis == 1);
    if (inference->floor != FLOOR_NONE)
        notes_add(notes, NOTE_NOTICE, "it stands on %s at z = %.6g m; for free air, give --floor none",
                  inference->floor == FLOOR_MOVING ? "a rolling road" : "a floor", inference->floor_height);
    else if (is_free_body && fabs(low.v[1]) <= 0.01 * size.v[1] && low.v[2] < -0.01 * size.v[2])
        notes_add(notes, NOTE_NOTICE,
                  "the mesh starts at y = 0, so it may be drawn with y upwards; --rotate 90,0,0 stands it on "
                  "a floor");
    else if (is_free_body)
        notes_add(notes, NOTE_NOTICE, "it is in free air; to stand it on a floor, give --floor %s",
                  features->has_base ? "wall" : "wall or moving");
}

static Status choose_floor(Inference *inference, const MeshSet *mesh_set, const Features *features,
                           Notes *notes, Error *error)
{
    const InitRequest *request = &inference->request;
    const bool is_vehicle = inference->kind == KIND_CAR || request->floor == FLOOR_MOVING;
    inference->floor_height =
        floor_height(inference->bounds, (features->has_base && !is_vehicle) || features->has_wheels ||
                                            inference->kind == KIND_SITE);
    inference->floor = request->floor == FLOOR_AUTO ? usual_floor(inference, features) : request->floor;
    if (inference->floor != FLOOR_NONE && inference->bounds.max.v[2] <= inference->floor_height)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the mesh has no height, so it would lie in the floor; give --floor none",
                    request->paths[0]);
    inference->is_outdoors = inference->kind == KIND_SITE && inference->floor == FLOOR_WALL;
    if (inference->is_outdoors) {
        TRY(init_site_survey(mesh_set, request->paths, features, inference->is_town, inference->floor_height,
                             &inference->site, notes, error));
        inference->floor_height = inference->site.floor;
    }
    if (request->floor == FLOOR_AUTO)
        note_floor(inference, features, notes);
    return STATUS_OK;
}

static void warn_of_unit(const Inference *inference, double metres_a_unit, Notes *notes)
{
    const double size = bounds_longest_side(inference->bounds), units = size / metres_a_unit;
    const bool is_site = inference->kind == KIND_SITE;
    const bool is_building = is_site && size <= largest_building;
    if (is_site && inference->request.unit && size >= least_size)
        return;
    if (size > (inference->request.unit ? largest_building : largest_vehicle) && metres_a_unit > 0.001)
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
    else if (size < least_size && !inference->request.unit)
        notes_add(notes, NOTE_WARNING, "the mesh is only %.4g mm across, so check its unit", 1000 * size);
}

/* Moves distant bodies by a round distance, so that the tunnel's coordinates stay readable. */
static void move_near_origin(Inference *inference)
{
    const Bounds given = inference->bounds;
    const double step = pow(10, floor(log10(bounds_longest_side(given))));
    for (int axis = 0; axis < inference->dimensions; axis++)
        if (classify_is_far_along(given, axis))
            inference->translate.v[axis] = -step * round(bounds_middle(given).v[axis] / step);
    inference->bounds =
        (Bounds){vec3_add(given.min, inference->translate), vec3_add(given.max, inference->translate)};
    inference->centre = vec3_add(inference->centre, inference->translate);
    inference->floor_height += inference->translate.v[2];
}

static Status check_size(const MeshSet *mesh_set, const char *path, Error *error)
{
    const Vec3 size = bounds_size(mesh_set->bounds);
    const double longest = bounds_longest_side(mesh_set->bounds);
    if (!(size.v[0] * size.v[1] + size.v[1] * size.v[2] + size.v[2] * size.v[0] > 0))
        return FAIL(error, STATUS_BAD_INPUT, "%s: the mesh has no area", path);
    if (longest < 1 / size_limit || longest > size_limit)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the mesh is %g m across, and a case needs %g to %g m; check --unit", path, longest,
                    1 / size_limit, size_limit);
    return STATUS_OK;
}

/* Call it while the meshes stand upright. `turn` is the placement that the case will have. */
static void choose_reference(Inference *inference, const MeshSet *mesh_set, const Features *features,
                             Placement turn)
{
    inference->lift_axis = inference->kind == KIND_WING ? classify_lift_axis(features) : 0;
    inference->reference_length = features->size.v[0];
    inference->reference_area = inference->dimensions == 2 ? features->size.v[!inference->lift_axis]
                                                           : features->area.v[inference->lift_axis];
    const double opening = M_PI / 4 * features->size.v[1] * features->size.v[2];
    inference->is_tube =
        inference->dimensions == 3 && !inference->lift_axis && inference->reference_area < 1e-3 * opening;
    if (inference->is_tube)
        inference->reference_area = opening;
    if (!inference->lift_axis)
        return;
    const Chord chord = chord_measure(mesh_set, inference->lift_axis);
    Vec3 in_mesh;
    for (int axis = 0; axis < 3; axis++)
        in_mesh.v[axis] = vec3_dot(mesh_set->placement.axes[axis], chord.quarter);
    inference->reference_length = chord.length;
    inference->is_aircraft = inference->lift_axis == 2 && chord.wing_area > 0;
    if (chord.wing_area > 0 && inference->dimensions == 3)
        inference->reference_area = fmin(inference->reference_area, chord.wing_area);
    inference->centre = placement_direction(&turn, in_mesh);
}

/* Call it once the floor is chosen. */
static void find_wheels(MeshSet *mesh_set, Placement upright, Inference *inference, Notes *notes)
{
    if (inference->floor != FLOOR_MOVING)
        return;
    mesh_set_place(mesh_set, upright);
    inference->wheel_count = init_wheels_find(mesh_set, inference->wheels);
    for (int i = 0; i < mesh_set->count && inference->wheel_count > 0; i++)
        notes_add(notes, NOTE_NOTICE,
                  inference->wheels[i].radius > 0
                      ? "%s is taken for wheels, which roll; to stop them, delete its spin"
                      : "%s is not taken for wheels, and stands still",
                  inference->request.paths[i]);
}

static double width_of(Bounds bounds, int dimensions)
{
    const Vec3 size = bounds_size(bounds);
    return fmax(fmin(size.v[1], dimensions == 3 ? size.v[2] : HUGE_VAL), size.v[0] / 4);
}

/* Call it once the bodies are in their place. */
static Status measure_surface(MeshSet *mesh_set, Placement turn, Inference *inference, Error *error)
{
    turn.shift = vec3_add(turn.shift, inference->translate);
    mesh_set_place(mesh_set, turn);
    inference->width = width_of(inference->bounds, inference->dimensions);
    for (int i = 0; i < mesh_set->count; i++)
        inference->box_width =
            fmax(inference->box_width,
                 width_of(mesh_bounds(&mesh_set->meshes[i], NULL, &turn), inference->dimensions));
    if (inference->site.has_buildings && inference->site.terrain != SITE_NO_TERRAIN)
        inference->box_width = width_of(inference->site.buildings, 3);
    TRY(wetted_surface_create(mesh_set, inference->dimensions,
                              inference->floor == FLOOR_NONE ? -HUGE_VAL : inference->floor_height,
                              inference->is_aircraft, &inference->surface, error));
    if (!inference->is_town)
        return STATUS_OK;
    return wetted_surface_street(&inference->surface, least_street * inference->building_size,
                                 &inference->street_width, error);
}

static Status measure(MeshSet *mesh_set, Inference *inference, Notes *notes, Error *error)
{
    const InitRequest *request = &inference->request;
    const double scale = mesh_set_unify(mesh_set, request->paths, request->unit, inference->units, notes);
    const Placement turn = placement_turned(scale, request->rotate);
    const Placement upright = placement_turned(scale, placement_quarter_turns(request->rotate));
    Features features;
    mesh_set_place(mesh_set, upright);
    TRY(check_size(mesh_set, request->paths[0], error));
    TRY(classify_measure(mesh_set, request->unit != NULL, &features, error));
    features.is_section &= request->floor <= FLOOR_NONE && request->rotate.v[0] == 0 &&
                           request->rotate.v[1] == 0 && request->kind != KIND_CAR &&
                           request->kind != KIND_SITE;
    inference->dimensions = features.is_section ? 2 : 3;
    inference->kind = request->kind == KIND_AUTO ? classify_guess(&features) : request->kind;
    if (inference->kind == KIND_SITE && features.objects > 0 && features.object_size > 0)
        inference->building_size = features.object_size;
    inference->is_town = inference->building_size > 0 && features.objects >= fewest_in_town;
    choose_reference(inference, mesh_set, &features, turn);

    mesh_set_place(mesh_set, turn);
    inference->bounds = mesh_set->bounds;
    if (!inference->lift_axis)
        inference->centre = bounds_middle(inference->bounds);
    if (inference->dimensions == 2)
        inference->frontal_area = bounds_size(inference->bounds).v[1];
    else
        TRY(mesh_set_area(mesh_set, 0, bounds_everywhere(), &inference->frontal_area, error));
    note_kind(inference, notes);
    TRY(choose_floor(inference, mesh_set, &features, notes, error));
    find_wheels(mesh_set, upright, inference, notes);
    warn_of_unit(inference, scale, notes);
    if (!inference->is_outdoors) /* a site keeps its map coordinates */
        move_near_origin(inference);
    for (int i = 0; i < mesh_set->count; i++)
        if (mesh_set->meshes[i].remarks.length > 0)
            notes_add(notes, NOTE_NOTICE, "%s: %s", request->paths[i], mesh_set->meshes[i].remarks.data);
    return measure_surface(mesh_set, turn, inference, error);
}

Status inference_create(const InitRequest *request, Inference *inference, Notes *notes, Error *error)
{
    *inference = (Inference){.request = *request};
    MeshSet mesh_set;
    Status status = mesh_set_create(request->paths, request->count, &mesh_set, error);
    if (status == STATUS_OK)
        status = measure(&mesh_set, inference, notes, error);
    mesh_set_free(&mesh_set);
    return status;
}

void inference_free(Inference *inference)
{
    wetted_surface_free(&inference->surface);
}
