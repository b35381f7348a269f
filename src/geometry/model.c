#include "geometry/model.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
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

static Status load_mesh(Models *models, Model *model, Error *error)
{
    for (const Model *earlier = models->items; earlier < model && !model->mesh; earlier++)
        if (earlier->mesh && same_file(earlier->body->mesh, model->body->mesh))
            model->mesh = earlier->mesh;
    if (!model->mesh) {
        Mesh *mesh = &models->meshes[models->mesh_count++];
        TRY(mesh_read(model->body->mesh, mesh, error));
        model->mesh = mesh;
    }
    return ALLOCATE(model->takes_part, model->mesh->part_count, error);
}

static void fit_to_mesh(const Model *model, int dimensions, Placement *placement)
{
    placement->scale *= model->body->unit;
    if (dimensions == 2)
        placement->shift.v[2] -= bounds_middle(mesh_bounds(model->mesh, NULL, placement)).v[2];
}

static void place(const Case *spec, Model *model)
{
    model->placed = placement_of_body(spec, model->body);
    model->unturned = placement_unturned(model->body->scale, model->body->translate);
    if (model->mesh) {
        fit_to_mesh(model, spec->dimensions, &model->placed);
        fit_to_mesh(model, spec->dimensions, &model->unturned);
        model->bounds = mesh_bounds(model->mesh, model->takes_part, &model->placed);
    } else {
        const Shape shape = shape_of_body(model->body, spec->dimensions, &model->placed);
        model->bounds = shape_bounds(&shape);
    }
}

Status models_create(const Case *spec, Models *models, Error *error)
{
    *models = (Models){.spec = spec};
    TRY(ALLOCATE(models->items, spec->body_count, error));
    models->count = spec->body_count;
    TRY(ALLOCATE(models->meshes, spec->body_count, error));
    for (int i = 0; i < spec->body_count; i++) {
        Model *model = &models->items[i];
        model->body = &spec->bodies[i];
        if (model->body->kind == BODY_MESH)
            TRY(model_blame(model, load_mesh(models, model, error), error));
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
