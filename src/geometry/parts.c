#include "geometry/parts.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Exporters put brackets and backslashes in names, so a name also matches itself. */
static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

static Status refuse_pattern(const Model *model, const char *pattern, Error *error)
{
    enum { MOST_LISTED = 5 };
    char names[MOST_LISTED * (MESH_MAX_NAME + sizeof ", ")] = "";
    int used = 0;
    for (int part = 0; part < model->mesh->part_count && part < MOST_LISTED; part++)
        used += snprintf(names + used, sizeof names - (size_t)used, "%s%s", part > 0 ? ", " : "",
                         mesh_part_name(model->mesh, part));
    return FAIL(error, STATUS_BAD_INPUT, "\"%s\" matches no part of %s, which has %s%s", pattern,
                model->body->mesh, names,
                model->mesh->part_count > MOST_LISTED ? " and more; `squall mesh` lists them" : "");
}

static bool is_taken_by_pattern(const Models *models, const Mesh *mesh, int64_t part)
{
    for (const Model *model = models->items; model < models->items + models->spec->body_count; model++)
        if (model->mesh == mesh && model->body->part_count > 0 && model->takes_part[part])
            return true;
    return false;
}

static Status take_matches(const Models *models, Model *model, const char *pattern, Error *error)
{
    bool matched = false;
    for (int64_t part = 0; part < model->mesh->part_count; part++) {
        if (!matches(pattern, mesh_part_name(model->mesh, part)))
            continue;
        matched = true;
        if (!is_taken_by_pattern(models, model->mesh, part))
            model->takes_part[part] = true;
    }
    return matched ? STATUS_OK : refuse_pattern(model, pattern, error);
}

static Status take_rest(const Models *models, Model *model, Error *error)
{
    bool takes_any = false;
    for (int64_t part = 0; part < model->mesh->part_count; part++) {
        if (model->body->part_count == 0)
            model->takes_part[part] = !is_taken_by_pattern(models, model->mesh, part);
        takes_any = takes_any || model->takes_part[part];
    }
    if (!takes_any)
        return FAIL(error, STATUS_BAD_INPUT, "other bodies' `parts` leave it nothing of %s",
                    model->body->mesh);
    return STATUS_OK;
}

Status parts_share_out(Models *models, Error *error)
{
    Model *const end = models->items + models->spec->body_count;
    for (Model *model = models->items; model < end; model++)
        for (int i = 0; model->mesh && i < model->body->part_count; i++)
            TRY(model_blame(model, take_matches(models, model, model->body->parts[i], error), error));
    for (Model *model = models->items; model < end; model++)
        if (model->mesh)
            TRY(model_blame(model, take_rest(models, model, error), error));
    return STATUS_OK;
}
