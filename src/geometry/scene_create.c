/* Builds the scene: reads, places, repairs, checks and measures the bodies. */
#include "geometry/scene/scene_private.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/face_moves.h"
#include "case/refinement.h"
#include "case/wind_table.h"
#include "geometry/query/roundness.h"
#include "geometry/scene/checks.h"
#include "geometry/scene/extent.h"
#include "geometry/scene/face_checks.h"
#include "geometry/scene/measures.h"
#include "geometry/scene/site_fields.h"
#include "geometry/scene_sources.h"
#include "geometry/scene_zones.h"

_Static_assert((int)CASE_MAX_BODIES + SURFACE_FIRST_BODY < NO_BODY, "surfaces are numbered in 16 bits");

static BodyPose pose_of(const Case *spec, const PlacedBody *placed_body)
{
    BodyPose pose = {.centre =
                         bounds_middle(bounds_within(bounds_of_grid(&spec->grid), placed_body->bounds))};
    const Spin *spin = &placed_body->body->spin;
    if (!spin->present)
        return pose;
    const Placement placement = placement_of_body(spec, placed_body->body);
    const Vec3 axis = placement_spin_axis(spec, placed_body->body);
    const Vec3 on_axis = placement_point(&placement, spin->centre);
    pose.centre = vec3_add(on_axis, vec3_scale(axis, vec3_dot(axis, vec3_subtract(pose.centre, on_axis))));
    pose.axis = axis;
    pose.angular_velocity = vec3_scale(
        axis, spin->has_rpm ? spin->rpm * (PI / 30) : spin->surface_speed / (spin->radius * placement.scale));
    return pose;
}

static void note_repairs(const Body *body, const RepairCounts *counts, Notes *notes)
{
    if (counts->filled_shells > 0)
        notes_add(notes, NOTE_NOTICE,
                  "%s: body \"%s\": closed the holes or cracks in %" PRId64 " shell%s; "
                  "`holes: open` lets the wind through, as a nacelle needs",
                  body->place, body->name, counts->filled_shells, counts->filled_shells > 1 ? "s" : "");
    if (counts->sheets > 0)
        notes_add(notes, NOTE_NOTICE, "%s: body \"%s\": %" PRId64 " open sheet%s%s", body->place, body->name,
                  counts->sheets, counts->sheets > 1 ? "s are thin walls" : " is a thin wall",
                  counts->ducts > 0 ? "; the wind blows through a tube, unless `holes` is `close`" : "");
}

/* Of the body `first` and all later ones that have its mesh in the same place. One that turns is on its own.
 */
static Status add_assembly(Scene *scene, int first, Notes *notes, Error *error)
{
    const PlacedBody *leader = &scene->placed_bodies.items[first];
    uint16_t *body_of_part;
    TRY(ALLOCATE(body_of_part, leader->mesh->part_count, error));
    for (int64_t part = 0; part < leader->mesh->part_count; part++)
        body_of_part[part] = NO_BODY;
    Assembly *assembly = &scene->assemblies[scene->assembly_count++];
    for (int body = scene->spec->body_count - 1; body >= first; body--) {
        const PlacedBody *placed_body = &scene->placed_bodies.items[body];
        const bool either_turns = case_body_turns(scene->spec, body) || case_body_turns(scene->spec, first);
        if (placed_body->mesh != leader->mesh || !placement_equal(&placed_body->placed, &leader->placed) ||
            (either_turns && body != first))
            continue;
        scene->bodies[body].assembly = assembly;
        for (int64_t part = 0; part < placed_body->mesh->part_count; part++)
            if (placed_body->takes_part[part])
                body_of_part[part] = (uint16_t)body;
    }
    const Vec3 *axes = leader->aligned.axes;
    const HoleRules rules = {
        scene->spec->bodies,
        placement_direction(&leader->placed, vec3(axes[0].v[0], axes[1].v[0], axes[2].v[0]))};
    const Status status = assembly_create(leader->mesh, body_of_part, rules, leader->placed,
                                          &scene->spec->grid, assembly, error);
    free(body_of_part);
    note_repairs(leader->body, &assembly->surface.counts, notes);
    return status;
}

static Status add_body(Scene *scene, int index, Notes *notes, Error *error)
{
    const Case *spec = scene->spec;
    const PlacedBody *placed_body = &scene->placed_bodies.items[index];
    SceneBody *body = &scene->bodies[index];
    body->pose = pose_of(spec, placed_body);
    body->level =
        refinement_body_level(spec, index, bounds_within(bounds_of_grid(&spec->grid), placed_body->bounds));
    if (!placed_body->mesh)
        body->shape = shape_in_grid(shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed),
                                    &spec->grid);
    else if (!body->assembly)
        TRY(add_assembly(scene, index, notes, error));
    if (placed_body->body->spin.present)
        TRY(swept_volume_measure(spec, placed_body, body->pose, &body->swept, error));
    if (case_body_turns(spec, index))
        TRY(swept_volume_check_faces(spec, body->pose, &body->swept, error));
    else if (!body->assembly || body->assembly->first_body == index)
        broad_phase_add(&scene->broad_phase, &spec->grid, index,
                        body->assembly ? cells_bounds(assembly_cells(body->assembly, &POINT_GRID_FINEST))
                                       : shape_bounds(&body->shape));
    return case_is_terrain(spec, index) ? STATUS_OK : check_on_grid(scene, placed_body, notes, error);
}

static Status add_bodies(Scene *scene, Case *spec, Notes *notes, Error *error)
{
    for (int i = 0; i < spec->body_count; i++) {
        Body *body = &spec->bodies[i];
        if (case_body_turns(spec, i)) {
            notes_add(notes, NOTE_NOTICE, "%s: body \"%s\" turns through the grid, on level 0", body->place,
                      body->name);
            body->level = 0;
        }
        TRY(placed_body_blame(&scene->placed_bodies.items[i], add_body(scene, i, notes, error), error));
    }
    return STATUS_OK;
}

static void remove_bodies(Scene *scene)
{
    for (; scene->assembly_count > 0; scene->assembly_count--)
        assembly_free(&scene->assemblies[scene->assembly_count - 1]);
    memset(scene->assemblies, 0, (size_t)scene->spec->body_count * sizeof *scene->assemblies);
    memset(scene->bodies, 0, (size_t)scene->spec->body_count * sizeof *scene->bodies);
    scene->broad_phase = (BroadPhase){0};
}

/* A shape is judged as it stands on the grid. If it must turn, the scene is built again without it there. */
static Status add_bodies_and_choose_motions(Scene *scene, Case *spec, Notes *notes, Error *error)
{
    const int given_notes = notes->count;
    bool has_changed = false;
    TRY(add_bodies(scene, spec, notes, error));
    for (int i = 0; i < spec->body_count; i++) {
        Spin *spin = &spec->bodies[i].spin;
        if (!spin->present || spin->moves != MOVES_AUTO)
            continue;
        TRY(roundness_choose_motion(scene, i, &spin->moves, error));
        has_changed |= spin->moves == MOVES_BODY;
    }
    if (!has_changed)
        return STATUS_OK;
    notes->count = given_notes;
    remove_bodies(scene);
    return add_bodies(scene, spec, notes, error);
}

static Status build(Scene *scene, Case *spec, Notes *notes, Error *error)
{
    TRY(wind_table_read(spec, notes, error));
    TRY(placed_bodies_create(spec, &scene->placed_bodies, notes, error));
    TRY(ALLOCATE(scene->scales, case_object_count(spec), error));
    TRY(ALLOCATE(scene->bodies, spec->body_count, error));
    TRY(ALLOCATE(scene->body_bounds, case_object_count(spec), error));
    TRY(ALLOCATE(scene->assemblies, spec->body_count, error));
    const PlacedBody *placed_bodies = scene->placed_bodies.items;
    for (int i = 0; i < case_object_count(spec); i++) {
        scene->body_bounds[i] = placed_bodies[i].bounds;
        case_object(spec, i)->unit = placed_bodies[i].unit;
    }
    TRY(face_moves_settle(spec, scene->body_bounds, notes, error));
    if (spec->terrain_number > 0) {
        PlacedBody *ground = &scene->placed_bodies.items[spec->terrain_number - 1];
        TRY(placed_body_blame(ground, terrain_create(spec, ground, &scene->terrain, notes, error), error));
    }
    placed_bodies_find_measured_regions(&scene->placed_bodies);
    for (int i = 0; i < case_object_count(spec); i++) {
        if (case_is_terrain(spec, i))
            continue;
        TRY(placed_body_blame(&placed_bodies[i], check_bounds(spec, &placed_bodies[i], error), error));
        TRY(placed_body_blame(&placed_bodies[i], check_faces(spec, &placed_bodies[i], notes, error), error));
        terrain_check_above(&scene->terrain, &placed_bodies[i], notes);
    }
    TRY(add_bodies_and_choose_motions(scene, spec, notes, error));
    extents_find(scene, scene->body_bounds);
    for (int i = 0; i < spec->body_count; i++)
        TRY(check_roundness(scene, i, notes, error));
    TRY(scene_add_zones(scene, spec, notes, error));
    TRY(scene_add_sources(scene, spec, notes, error));
    TRY(site_fields_resolve(scene, spec, error));
    return measures_compute(scene, error);
}

Status scene_create(Case *spec, Scene **result, Notes *notes, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    (*result)->spec = spec;
    const Status status = build(*result, spec, notes, error);
    if (status != STATUS_OK) {
        scene_destroy(*result);
        *result = NULL;
    }
    return status;
}
