#include "geometry/model.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "geometry/outline.h"
#include "geometry/parts.h"
#include "geometry/read.h"
#include "geometry/shape.h"

Status model_blame(const Model *model, Status status, Error *error)
{
    if (status != STATUS_OK)
        error_prefix(error, "%s: body \"%s\": ", model->body->place, model->body->name);
    return status;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static Status load_mesh(Models *models, Model *model, Notes *notes, Error *error)
{
    for (const Model *earlier = models->items; earlier < model && !model->mesh; earlier++)
        if (earlier->mesh && same_file(earlier->body->mesh, model->body->mesh))
            model->mesh = earlier->mesh;
    if (!model->mesh) {
        Mesh *mesh = &models->meshes[models->mesh_count++];
        TRY(mesh_read(model->body->mesh, mesh, error));
        model->mesh = mesh;
        if (mesh->remarks.length > 0)
            notes_add(notes, NOTE_NOTICE, "%s: %s", model->body->mesh, mesh->remarks.data);
    }
    return STATUS_OK;
}

static Placement placement_with(const Case *spec, const Model *model, Vec3 rotate, bool has_turntable)
{
    Body body = *model->body;
    body.rotate = rotate;
    Placement placement = placement_of_body(has_turntable ? spec : &(Case){0}, &body);
    if (model->mesh)
        placement.scale *= body.unit;
    if (model->mesh && spec->dimensions == 2)
        placement.shift.v[2] -= bounds_middle(mesh_bounds(model->mesh, NULL, &placement)).v[2];
    return placement;
}

Bounds model_bounds(const Model *model, int dimensions, const Placement *placement)
{
    if (model->mesh)
        return mesh_bounds(model->mesh, model->takes_part, placement);
    const Shape shape = shape_of_body(model->body, dimensions, placement);
    return shape_bounds(&shape);
}

static void place(const Case *spec, Model *model)
{
    model->placed = placement_with(spec, model, model->body->rotate, true);
    model->aligned = placement_with(spec, model, placement_quarter_turns(model->body->rotate), false);
    model->bounds = model_bounds(model, spec->dimensions, &model->placed);
}

void models_find_measured_regions(Models *models)
{
    const Case *spec = models->spec;
    for (Model *model = models->items; model < models->items + models->count; model++) {
        Bounds unyawed = model->bounds, *region = &model->measured_region;
        if (spec->tunnel.turntable != 0) {
            const Placement placement = placement_with(spec, model, model->body->rotate, false);
            unyawed = model_bounds(model, spec->dimensions, &placement);
        }
        const Bounds aligned = model_bounds(model, spec->dimensions, &model->aligned);
        const double cell = spec->grid.cell;
        *region = outline_region(spec);
        for (int axis = 0; axis < spec->dimensions; axis++) {
            if (unyawed.min.v[axis] > region->min.v[axis] + cell && isfinite(aligned.min.v[axis]))
                region->min.v[axis] = fmin(region->min.v[axis], aligned.min.v[axis] - cell);
            if (unyawed.max.v[axis] < region->max.v[axis] - cell && isfinite(aligned.max.v[axis]))
                region->max.v[axis] = fmax(region->max.v[axis], aligned.max.v[axis] + cell);
        }
    }
}

Status models_create(const Case *spec, Models *models, Notes *notes, Error *error)
{
    *models = (Models){.spec = spec};
    TRY(ALLOCATE(models->items, spec->body_count, error));
    models->count = spec->body_count;
    TRY(ALLOCATE(models->meshes, spec->body_count, error));
    for (int i = 0; i < spec->body_count; i++) {
        Model *model = &models->items[i];
        model->body = &spec->bodies[i];
        if (model->body->kind == BODY_MESH)
            TRY(model_blame(model, load_mesh(models, model, notes, error), error));
    }
    TRY(parts_share_out(models, error));
    for (int i = 0; i < spec->body_count; i++)
        place(spec, &models->items[i]);
    return STATUS_OK;
}

void models_free(Models *models)
{
    for (int i = 0; i < models->count; i++)
        free(models->items[i].takes_part);
    for (int i = 0; i < models->mesh_count; i++)
        mesh_free(&models->meshes[i]);
    free(models->items);
    free(models->meshes);
    *models = (Models){0};
}
