/* Rules that involve several keys. Entries are in the tree's order, so loops walk entries and nodes
 * together. */
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "case/parse/read.h"

static const char *const axis_names[3] = {"x", "y", "z"};
static const char *const face_names[3][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};

static const Node *faces_node(const Reader *reader)
{
    return read_nearest_node(reader, "tunnel", "faces");
}

static const Node *face_node(const Reader *reader, int axis, int side)
{
    const Node *own = node_member(faces_node(reader), face_names[axis][side]);
    return own ? own : node_nearest(faces_node(reader), axis_names[axis]);
}

static Status check_speeds(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *node = read_node(reader, "wind", "speed");
    if (case_is_still(spec) && spec->reference.speed == 0)
        return REFUSE(reader->error, node,
                      "still air needs reference.speed; give the speed that the flow will have, such as a "
                      "rotor's slipstream");
    if (case_flow_speed(spec) < 1 / CASE_MAX_MAGNITUDE)
        return REFUSE(reader->error, node, "this must be 0, or at least %g", 1 / CASE_MAX_MAGNITUDE);
    return STATUS_OK;
}

/* Still air has nothing to blow in, and no way to flow that the sides could follow. */
static void open_faces(Reader *reader)
{
    const Node *faces = read_node(reader, "tunnel", "faces");
    for (int face = 0; face < 2 * reader->spec->dimensions; face++) {
        const char *name = face_names[face / 2][face % 2];
        const bool is_given = node_member(faces, name) || node_member(faces, axis_names[face / 2]);
        FaceKind *kind = &reader->spec->grid.faces[face / 2][face % 2];
        if (is_given && *kind == FACE_INLET)
            notes_add(reader->notes, NOTE_NOTICE, "the air is still, so the inlet %s is an open face", name);
        if (!is_given || *kind == FACE_INLET)
            *kind = FACE_OUTLET;
    }
}

static void add_default_floor(Reader *reader)
{
    Case *spec = reader->spec;
    const int up = spec->dimensions - 1;
    const Node *faces = read_node(reader, "tunnel", "faces");
    if (case_needs_floor(spec) && !node_member(faces, face_names[up][0]) &&
        !node_member(faces, axis_names[up]))
        spec->grid.faces[up][0] = FACE_WALL;
}

/* It turns with the turntable, unless it was stored going with the wind. */
static Vec3 belt_velocity(const Reader *reader)
{
    const Case *spec = reader->spec, *stored = reader->stored;
    const Vec3 straight = vec3(case_flow_speed(spec), 0, 0);
    if (stored && vec3_length(vec3_subtract(stored->tunnel.face_velocity[2][0], straight)) == 0)
        return straight;
    return vec3_turned(straight, 2, spec->tunnel.turntable);
}

static Status resolve_face(Reader *reader, int axis, int side)
{
    Case *spec = reader->spec;
    const Node *node = face_node(reader, axis, side);
    const FaceKind kind = spec->grid.faces[axis][side];
    if (kind == FACE_PERIODIC && spec->grid.faces[axis][!side] != FACE_PERIODIC)
        return REFUSE(reader->error, node, "a periodic face needs its opposite, %s, to be periodic too",
                      face_names[axis][!side]);
    if (axis == 0 && !case_is_still(spec) && kind == (side ? FACE_INLET : FACE_OUTLET))
        return REFUSE(reader->error, node, "the wind blows along +x, so %s cannot be an %s",
                      face_names[axis][side], side ? "inlet" : "outlet");
    Vec3 *velocity = &spec->tunnel.face_velocity[axis][side];
    if (kind == FACE_MOVING && node->kind == NODE_SCALAR)
        *velocity = axis == 2 && side == 0 ? belt_velocity(reader) : vec3(case_flow_speed(spec), 0, 0);
    if (velocity->v[axis] != 0)
        return REFUSE(reader->error, node,
                      "a face can move only in its own plane; give {moving: [...]} a velocity whose %s is 0",
                      axis_names[axis]);
    return STATUS_OK;
}

/* Overriding both ends of a pair in turn is no mistake. */
static bool is_displaced(const Node *both, const Node *end)
{
    return end != both && !end->place.is_override;
}

static Status resolve_faces(Reader *reader)
{
    Grid *grid = &reader->spec->grid;
    const Node *faces = faces_node(reader);
    if (case_is_still(reader->spec))
        open_faces(reader);
    add_default_floor(reader);
    for (int axis = 0; axis < 3; axis++) {
        const Node *both = node_member(faces, axis_names[axis]);
        if (both && is_displaced(both, face_node(reader, axis, 0)) &&
            is_displaced(both, face_node(reader, axis, 1)))
            return REFUSE(reader->error, both, "this has no effect, since %s and %s are both given",
                          face_names[axis][0], face_names[axis][1]);
        TRY(resolve_face(reader, axis, 0));
        TRY(resolve_face(reader, axis, 1));
    }
    if (reader->spec->dimensions == 2)
        grid->faces[2][0] = grid->faces[2][1] = FACE_PERIODIC;
    const int up = reader->spec->dimensions - 1;
    if (reader->spec->terrain_number > 0 && grid->faces[up][0] != FACE_WALL)
        return REFUSE(reader->error, face_node(reader, up, 0), "terrain lies on the floor; make %s a 'wall'",
                      face_names[up][0]);
    if (grid_has_face(grid, FACE_INLET) && !grid_has_face(grid, FACE_OUTLET))
        return REFUSE(reader->error, faces,
                      "there is an inlet (xmin, by default) but no outlet, so the air could not leave");
    return STATUS_OK;
}

static Status resolve_viscosity(Reader *reader)
{
    Case *spec = reader->spec;
    if (spec->fluid.reynolds == 0)
        return STATUS_OK;
    if (spec->reference.length == 0)
        return REFUSE(reader->error, read_nearest_node(reader, "fluid", "reynolds"),
                      "a Reynolds number needs an explicit reference.length");
    spec->fluid.kinematic_viscosity = case_flow_speed(spec) * spec->reference.length / spec->fluid.reynolds;
    return STATUS_OK;
}

static Status check_direction(Vec3 direction, const Node *node, Error *error)
{
    if (vec3_length(direction) < 1 / CASE_MAX_MAGNITUDE)
        return REFUSE(error, node, "a direction cannot be zero");
    return STATUS_OK;
}

static Status resolve_lift(Reader *reader)
{
    Vec3 *lift = &reader->spec->reference.lift;
    const Node *node = read_node(reader, "reference", "lift");
    if (!node) {
        lift->v[reader->spec->dimensions - 1] = 1;
        return STATUS_OK;
    }
    TRY(check_direction(*lift, node, reader->error));
    if (lift->v[0] != 0)
        return REFUSE(reader->error, node, "lift is square to the wind, so its x must be 0");
    /* Normalising twice could change the last bit of a resolved case. */
    if (fabs(vec3_length(*lift) - 1) > 1e-15)
        *lift = vec3_unit(*lift);
    return STATUS_OK;
}

static Status check_axles(Reader *reader)
{
    const double *axles = reader->spec->reference.axles.v;
    if (reader->spec->reference.has_axles && axles[1] - axles[0] < 1 / CASE_MAX_MAGNITUDE)
        return REFUSE(reader->error, read_node(reader, "reference", "axles"),
                      "the wind blows along +x, so the front axle comes first and has the lower x");
    return STATUS_OK;
}

static Status resolve_spin(Reader *reader, const Node *node, Spin *spin)
{
    if (isnan(spin->surface_speed))
        spin->surface_speed = case_flow_speed(reader->spec);
    const Node *axis = node_member(node, "axis");
    if (axis)
        return check_direction(spin->axis, axis, reader->error);
    if (reader->spec->dimensions == 3)
        return REFUSE(reader->error, node, "'axis' is required");
    spin->axis = vec3(0, 0, 1);
    return STATUS_OK;
}

/* A box may have zero thickness along one axis, as a sheet. */
static Status check_box(Reader *reader, const Node *node, const Body *body)
{
    int thin_axes = 0;
    for (int axis = 0; axis < reader->spec->dimensions; axis++) {
        thin_axes += body->max.v[axis] == body->min.v[axis];
        if (body->max.v[axis] < body->min.v[axis] || thin_axes > 1)
            return REFUSE(reader->error, node, "max must be above min along %c", 'x' + axis);
    }
    return STATUS_OK;
}

/* A mesh may have been drawn with its span along any axis. */
static Status check_2d_rotation(Reader *reader, const Node *node, const Body *body)
{
    if (reader->spec->dimensions == 3 || (body->rotate.v[0] == 0 && body->rotate.v[1] == 0) ||
        (body->kind == BODY_MESH && !body->spin.present))
        return STATUS_OK;
    return REFUSE(
        reader->error, node_nearest(node, "rotate"),
        "in two dimensions this must be along z, as in [0, 0, 1], except for a mesh without `spin`");
}

static Status check_shape(Reader *reader, const Node *node, const Body *body)
{
    TRY(check_2d_rotation(reader, node, body));
    if (body->kind == BODY_CYLINDER)
        return check_direction(body->axis, node_nearest(node_member(node, "cylinder"), "axis"),
                               reader->error);
    return body->kind == BODY_BOX ? check_box(reader, node_nearest(node, "box"), body) : STATUS_OK;
}

static Status find_terrain(Reader *reader)
{
    Case *spec = reader->spec;
    const Node *bodies = node_member(reader->root, "bodies");
    Body *body = spec->bodies;
    for (const Node *node = node_first(bodies); node; node = node->next, body++) {
        const char *fault = spec->terrain_number > 0
                                ? "only one body can be terrain; join the meshes in one file"
                            : body->spin.present ? "terrain cannot spin"
                            : body->kind == BODY_SPHERE && spec->dimensions == 3
                                ? "terrain must be a mesh, a box or a cylinder"
                                : NULL;
        if (body->is_terrain && fault)
            return REFUSE(reader->error, node_member(node, "terrain"), "%s", fault);
        if (body->is_terrain)
            spec->terrain_number = (int)(body - spec->bodies) + 1;
    }
    return STATUS_OK;
}

static Status resolve_bodies(Reader *reader)
{
    const Node *bodies = node_member(reader->root, "bodies");
    Body *body = reader->spec->bodies;
    for (const Node *node = node_first(bodies); node; node = node->next, body++) {
        TRY(check_shape(reader, node, body));
        if (body->spin.present)
            TRY(resolve_spin(reader, node_nearest(node, "spin"), &body->spin));
    }
    return STATUS_OK;
}

/* The results list all objects by name alone. */
static Status check_name_is_free(Reader *reader, const Node *node, int object)
{
    for (int other = 0; other < object; other++)
        if (strcmp(case_object(reader->spec, other)->name, node->name) == 0)
            return REFUSE(reader->error, node, "a %s has this name too; choose another",
                          case_object_word(reader->spec, other));
    return STATUS_OK;
}

/* For a shape or a mesh that stands for its volume. `word` says what it is, for messages. */
static Status check_volume(Reader *reader, const Node *node, const char *word, Body *body)
{
    for (int axis = 0; axis < reader->spec->dimensions && body->kind == BODY_BOX; axis++)
        if (body->max.v[axis] <= body->min.v[axis])
            return REFUSE(reader->error, node_member(node, "box"),
                          "max must be above min along %c, since a %s has a volume", 'x' + axis, word);
    body->holes = HOLES_CLOSE;
    return check_shape(reader, node, body);
}

static Status resolve_region(Reader *reader, const Node *node, PorousRegion *region)
{
    const Node *porous = node_member(node, "porous"), *canopy = node_member(node, "canopy");
    if (porous && canopy)
        return REFUSE(reader->error, canopy, "'porous' is given too; keep one of them");
    if (!porous && !canopy)
        return REFUSE(reader->error, node, "'porous' or 'canopy' is required");
    if (porous && !node_member(porous, "viscous") && !node_member(porous, "inertial"))
        return REFUSE(reader->error, porous, "'viscous' or 'inertial' is required");
    TRY(check_volume(reader, node, "region", &region->body));
    return region->has_axis ? check_direction(region->axis, node_member(porous, "axis"), reader->error)
                            : STATUS_OK;
}

static Status resolve_zones(Reader *reader)
{
    Case *spec = reader->spec;
    const Node *regions = node_member(reader->root, "regions"), *rotors = node_member(reader->root, "rotors");
    int object = spec->body_count;
    for (const Node *node = node_first(regions); node; node = node->next, object++) {
        TRY(check_name_is_free(reader, node, object));
        TRY(resolve_region(reader, node, &spec->regions[object - spec->body_count]));
    }
    const Rotor *rotor = spec->rotors;
    for (const Node *node = node_first(rotors); node; node = node->next, object++, rotor++) {
        TRY(check_name_is_free(reader, node, object));
        TRY(check_direction(rotor->axis, node_member(node, "axis"), reader->error));
        if (rotor->has_blades && rotor->rpm == 0)
            return REFUSE(reader->error, node_member(node, "rpm"),
                          "blades at rest are no disc; give them as a body");
    }
    return STATUS_OK;
}

static Status resolve_scalars(Reader *reader)
{
    const Node *scalars = node_member(reader->root, "scalars");
    Scalar *scalar = reader->spec->scalars;
    for (const Node *node = node_first(scalars); node; node = node->next, scalar++) {
        const Node *sources = node_member(node, "sources");
        if (scalar->source_count == 0)
            return REFUSE(reader->error, sources,
                          "a scalar needs a source, such as stack: {point: [0, 0, 10], rate: 1}");
        if (isnan(scalar->diffusivity))
            scalar->diffusivity = reader->spec->fluid.kinematic_viscosity;
        ScalarSource *source = scalar->sources;
        for (const Node *entry = sources->first; entry; entry = entry->next, source++)
            TRY(check_volume(reader, entry, "source", &source->body));
    }
    return STATUS_OK;
}

static bool give_attitude(Case *spec, const char *pattern)
{
    bool matches_any = false;
    for (int i = 0; i < case_object_count(spec); i++) {
        Body *body = case_object(spec, i);
        if ((!pattern && !body->is_terrain) ||
            (pattern && (strcmp(pattern, body->name) == 0 || fnmatch(pattern, body->name, 0) == 0)))
            matches_any = body->takes_attitude = true;
    }
    return matches_any;
}

static Status resolve_attitude(Reader *reader)
{
    Case *spec = reader->spec;
    if (spec->attitude.name_count == 0)
        give_attitude(spec, NULL);
    for (int i = 0; i < spec->attitude.name_count; i++)
        if (!give_attitude(spec, spec->attitude.names[i]))
            return REFUSE(reader->error, read_node(reader, "attitude", "bodies"),
                          "\"%.80s\" matches no body, region or rotor", spec->attitude.names[i]);
    return STATUS_OK;
}

/* A start.from that is given with --set replaces the start that the file gives. */
static bool yields_to_from(const Node *node)
{
    return !node->place.is_override && node_member(node->parent, "from")->place.is_override;
}

/* The earlier flow is added to a fluid at rest, so that noise works as it does with any other start. */
static Status resolve_start(Reader *reader)
{
    Case *spec = reader->spec;
    const Node *flow = read_node(reader, "start", "flow"),
               *grids = read_node(reader, "start", "coarse_grids");
    if (spec->start.from && flow && !spec->is_resumed && spec->start.flow != START_REST &&
        !yields_to_from(flow))
        return REFUSE(reader->error, flow, "'from' is given too; keep one of them");
    if (spec->start.from && grids && yields_to_from(grids))
        spec->start.coarse_grids = 0;
    if (spec->start.coarse_grids > 0 &&
        (spec->start.from || spec->start.flow == START_TAYLOR_GREEN || case_object_count(spec) == 0))
        return REFUSE(reader->error, grids, "%s; leave this out",
                      spec->start.from               ? "'from' gives the flow already"
                      : case_object_count(spec) == 0 ? "the case has no bodies, and so no wake to form"
                                                     : "a Taylor-Green vortex is given at time 0");
    if (spec->start.from)
        spec->start.flow = START_REST;
    return STATUS_OK;
}

/* Cutting a run short with --set is no mistake; case_resolve() then moves the window. */
static Status check_window(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *run = node_member(reader->root, "run");
    const Node *time = node_member(run, "time"), *from = node_member(run, "average_from");
    if (!time || !from || spec->is_resumed || spec->run.finds_start ||
        spec->run.average_from < spec->run.time || (time->place.is_override && !from->place.is_override))
        return STATUS_OK;
    return REFUSE(reader->error, from, "%g s leaves nothing to average, since run.time is %g s",
                  spec->run.average_from, spec->run.time);
}

static Status resolve_tolerance(Reader *reader)
{
    Case *spec = reader->spec;
    const Node *from = read_node(reader, "run", "average_from");
    if (case_obstacle_count(spec) == 0 && (spec->run.tolerance > 0 || spec->run.finds_start))
        return REFUSE(reader->error, spec->run.tolerance > 0 ? read_node(reader, "run", "tolerance") : from,
                      "this goes by the drag, and the case has no bodies or regions; leave it out");
    spec->run.finds_start |= spec->run.tolerance > 0 && !from;
    return STATUS_OK;
}

static Status check_storage(Reader *reader)
{
    const Case *spec = reader->spec;
    if (spec->model.precision != 16 || spec->model.mach == 0 || spec->model.mach >= CASE_LEAST_16_BIT_MACH)
        return STATUS_OK;
    return REFUSE(reader->error, read_node(reader, "model", "mach"),
                  "%g is too low for 16-bit storage; use at least %g, or model.precision 32",
                  spec->model.mach, CASE_LEAST_16_BIT_MACH);
}

static Status resolve_contents(Reader *reader, const Node *node, FieldEntry *entry)
{
    const Node *variables = node_member(node, "variables");
    entry->is_mean |= strcmp(entry->name, "mean") == 0 && !node_member(node, "mean");
    if (entry->is_mean && entry->every > 0)
        return REFUSE(reader->error, node_member(node, "every"),
                      "a mean has one record, and is sampled with output.every; leave this out, or give "
                      "`mean: false` for a time series");
    if (entry->is_mean && entry->variables & FIELD_SET_OF_GRADIENTS)
        return REFUSE(reader->error, variables,
                      "a mean has no vorticity or q_criterion; ask for them in an entry that is not a mean");
    if (!entry->is_mean && entry->variables & FIELD_SET_OF_FLUCTUATIONS)
        return REFUSE(reader->error, variables, "speed_rms and the Reynolds stresses need `mean: true`");
    return STATUS_OK;
}

static Status resolve_fields(Reader *reader)
{
    Case *spec = reader->spec;
    const Node *list = read_node(reader, "output", "fields");
    FieldEntry *entry = spec->output.fields;
    for (const Node *node = node_first(list); node; node = node->next, entry++)
        TRY(resolve_contents(reader, node, entry));
    if (list)
        return STATUS_OK;
    TRY(ALLOCATE(spec->output.fields, 1, reader->error));
    spec->output.field_count = 1;
    spec->output.has_default_fields = true;
    TRY(memory_copy_string(&spec->output.fields->place, spec->path, reader->error));
    return memory_copy_string(&spec->output.fields->name, "fields", reader->error);
}

Status read_apply_rules(Reader *reader)
{
    TRY(check_speeds(reader));
    TRY(find_terrain(reader));
    TRY(resolve_faces(reader));
    TRY(read_apply_wind_rules(reader));
    TRY(resolve_viscosity(reader));
    TRY(resolve_lift(reader));
    TRY(check_axles(reader));
    TRY(check_storage(reader));
    TRY(resolve_bodies(reader));
    TRY(resolve_zones(reader));
    TRY(resolve_scalars(reader));
    TRY(resolve_attitude(reader));
    TRY(read_apply_roughness_rules(reader));
    TRY(resolve_start(reader));
    TRY(resolve_tolerance(reader));
    TRY(check_window(reader));
    return resolve_fields(reader);
}
