#include "geometry/scene_private.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/face_moves.h"
#include "geometry/checks.h"
#include "geometry/extent.h"
#include "geometry/face_checks.h"
#include "geometry/measures.h"
#include "geometry/roundness.h"

_Static_assert((int)CASE_MAX_BODIES + SURFACE_FIRST_BODY < NO_BODY, "surfaces are numbered in 16 bits");

static BodyPose pose_of(const Case *spec, const Model *model)
{
    BodyPose pose = {.centre = bounds_middle(bounds_within(bounds_of_grid(&spec->grid), model->bounds))};
    const Spin *spin = &model->body->spin;
    if (!spin->present)
        return pose;
    const Placement placement = placement_of_body(spec, model->body);
    const Vec3 axis = placement_direction(&placement, vec3_unit(spin->axis));
    const Vec3 on_axis = placement_point(&placement, spin->centre);
    pose.centre = vec3_add(on_axis, vec3_scale(axis, vec3_dot(axis, vec3_subtract(pose.centre, on_axis))));
    pose.angular_velocity = vec3_scale(axis, spin->surface_speed / (spin->radius * placement.scale));
    return pose;
}

static void note_repairs(const Body *body, const SurfaceCensus *census, Notes *notes)
{
    if (census->filled_shells > 0)
        notes_add(notes, NOTE_NOTICE,
                  "%s: body \"%s\": closed the holes or cracks in %" PRId64 " shell%s; "
                  "`holes: open` lets the wind through, as a nacelle needs",
                  body->place, body->name, census->filled_shells, census->filled_shells > 1 ? "s" : "");
    if (census->sheets > 0)
        notes_add(notes, NOTE_NOTICE, "%s: body \"%s\": %" PRId64 " open sheet%s%s", body->place, body->name,
                  census->sheets, census->sheets > 1 ? "s are thin walls" : " is a thin wall",
                  census->ducts > 0 ? "; the wind blows through a tube, unless `holes` is `close`" : "");
}

/* Of the body `first` and all later ones that have its mesh in the same place. */
static Status add_assembly(Scene *scene, int first, Notes *notes, Error *error)
{
    const Model *leader = &scene->models.items[first];
    uint16_t *body_of_part;
    TRY(ALLOCATE(body_of_part, leader->mesh->part_count, error));
    for (int64_t part = 0; part < leader->mesh->part_count; part++)
        body_of_part[part] = NO_BODY;
    Assembly *assembly = &scene->assemblies[scene->assembly_count++];
    for (int body = scene->spec->body_count - 1; body >= first; body--) {
        const Model *model = &scene->models.items[body];
        if (model->mesh != leader->mesh || !placement_equal(&model->placed, &leader->placed))
            continue;
        scene->bodies[body].assembly = assembly;
        for (int64_t part = 0; part < model->mesh->part_count; part++)
            if (model->takes_part[part])
                body_of_part[part] = (uint16_t)body;
    }
    const Vec3 *axes = leader->aligned.axes;
    const HoleRules rules = {
        scene->spec->bodies,
        placement_direction(&leader->placed, vec3(axes[0].v[0], axes[1].v[0], axes[2].v[0]))};
    const Status status = assembly_create(leader->mesh, body_of_part, rules, leader->placed,
                                          &scene->spec->grid, assembly, error);
    free(body_of_part);
    note_repairs(leader->body, &assembly->surface.census, notes);
    return status;
}

static Bounds bounds_of_box(Box box)
{
    return (Bounds){vec3((double)box.lo[0], (double)box.lo[1], (double)box.lo[2]),
                    vec3((double)box.hi[0], (double)box.hi[1], (double)box.hi[2])};
}

static Status add_body(Scene *scene, int index, Notes *notes, Error *error)
{
    const Case *spec = scene->spec;
    const Model *model = &scene->models.items[index];
    SceneBody *body = &scene->bodies[index];
    body->pose = pose_of(spec, model);
    if (!model->mesh)
        body->shape =
            shape_in_grid(shape_of_body(model->body, spec->dimensions, &model->placed), &spec->grid);
    else if (!body->assembly)
        TRY(add_assembly(scene, index, notes, error));
    if (!body->assembly || body->assembly->first_body == index)
        broad_phase_add(&scene->broad_phase, &spec->grid, index,
                        body->assembly ? bounds_of_box(assembly_cells(body->assembly))
                                       : shape_bounds(&body->shape));
    return check_on_grid(scene, model, notes, error);
}

static Status build(Scene *scene, Case *spec, Notes *notes, Error *error)
{
    TRY(models_create(spec, &scene->models, notes, error));
    TRY(ALLOCATE(scene->scales, spec->body_count, error));
    TRY(ALLOCATE(scene->bodies, spec->body_count, error));
    TRY(ALLOCATE(scene->body_bounds, spec->body_count, error));
    TRY(ALLOCATE(scene->assemblies, spec->body_count, error));
    const Model *models = scene->models.items;
    for (int i = 0; i < spec->body_count; i++)
        scene->body_bounds[i] = models[i].bounds;
    TRY(face_moves_settle(spec, scene->body_bounds, notes, error));
    models_find_measured_regions(&scene->models);
    for (int i = 0; i < spec->body_count; i++) {
        TRY(model_blame(&models[i], check_bounds(spec, &models[i], error), error));
        TRY(model_blame(&models[i], check_faces(spec, &models[i], notes, error), error));
    }
    for (int i = 0; i < spec->body_count; i++)
        TRY(model_blame(&models[i], add_body(scene, i, notes, error), error));
    extents_find(scene, scene->body_bounds);
    for (int i = 0; i < spec->body_count; i++)
        TRY(check_roundness(scene, i, notes, error));
    return measures_take(scene, error);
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

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    for (int i = 0; i < scene->assembly_count; i++)
        assembly_free(&scene->assemblies[i]);
    models_free(&scene->models);
    free(scene->assemblies);
    components_free(&scene->components);
    free(scene->scales);
    free(scene->body_bounds);
    free(scene->bodies);
    free(scene);
}

BodyMeasures scene_measures(const Scene *scene)
{
    return scene->measures;
}

BodyPose scene_body_pose(const Scene *scene, int body)
{
    return scene->bodies[body].pose;
}

const Components *scene_components(const Scene *scene)
{
    return &scene->components;
}

int scene_mirror_planes(const Scene *scene, int axis)
{
    bool cuts[2] = {false, false};
    for (int side = 0; side < 2; side++)
        for (int body = 0; body < scene->models.count; body++)
            cuts[side] |= face_halves_body(scene->spec, &scene->models.items[body], axis, side);
    return cuts[0] + cuts[1];
}

bool scene_spin_breaks_mirror(const Scene *scene, int body)
{
    const Vec3 spin = scene->bodies[body].pose.angular_velocity;
    for (int face = 0; face < 6; face++)
        if (fabs(spin.v[face / 2]) < 0.999 * vec3_length(spin) &&
            face_halves_body(scene->spec, &scene->models.items[body], face / 2, face % 2))
            return true;
    return false;
}

uint32_t scene_mesh_digest(const Scene *scene, int body)
{
    const Mesh *mesh = scene->models.items[body].mesh;
    return mesh ? mesh->digest : 0;
}
