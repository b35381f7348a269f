/* Rules that need the fitted tunnel and its levels. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "case/in_tunnel.h"
#include "case/parse/read.h"

static Status check_level(Reader *reader, const Node *node, int64_t level)
{
    const int coarsest = nest_coarsest(&reader->spec->nest);
    if (level <= coarsest)
        return STATUS_OK;
    return REFUSE(reader->error, node, "with grid.levels %d the coarsest level is %d; use that or less",
                  coarsest + 1, coarsest);
}

static Status check_envelope(Reader *reader, const Node *node, const Body *body)
{
    for (int axis = 0; axis < reader->spec->dimensions && body->has_envelope; axis++)
        if (body->envelope.min.v[axis] > body->envelope.max.v[axis])
            return REFUSE(reader->error, node, "min is above max along %c", 'x' + axis);
    return STATUS_OK;
}

static Status check_objects(Reader *reader)
{
    static const char *const lists[] = {"bodies", "regions", "rotors"};
    for (int i = 0, object = 0; i < COUNT_OF(lists); i++) {
        const Node *list = node_member(reader->root, lists[i]);
        for (const Node *node = node_first(list); node; node = node->next, object++) {
            const Body *body = case_object(reader->spec, object);
            TRY(check_level(reader, node_member(node, "level"), body->level));
            TRY(check_envelope(reader, node_member(node, "envelope"), body));
        }
    }
    return check_level(reader, read_node(reader, "grid", "box_level"), reader->spec->refinement.box_level);
}

static Status refuse_unknown_body(Reader *reader, const Node *node)
{
    enum { MOST_LISTED = 8 };
    const Case *spec = reader->spec;
    Text names = {0};
    text_append(&names, "%s", spec->body_count > 0 ? "" : "none");
    for (int i = 0; i < spec->body_count && i < MOST_LISTED; i++)
        text_append(&names, "%s'%.80s'", i ? ", " : "", spec->bodies[i].name);
    Status status = text_check(&names, reader->error);
    if (status == STATUS_OK)
        status = REFUSE(reader->error, node, "there is no body '%.80s'; the case has %s%s", node->text,
                        names.data, spec->body_count > MOST_LISTED ? " and more" : "");
    text_free(&names);
    return status;
}

static Status find_body(Reader *reader, const Node *node, RefineEntry *entry)
{
    const Case *spec = reader->spec;
    while (entry->body < spec->body_count && strcmp(spec->bodies[entry->body].name, entry->body_name) != 0)
        entry->body++;
    if (entry->body == spec->body_count)
        return refuse_unknown_body(reader, node_member(node, "body"));
    if (entry->part_count > 0 &&
        (spec->bodies[entry->body].kind != BODY_MESH || case_is_terrain(spec, entry->body)))
        return REFUSE(reader->error, node_member(node, "parts"),
                      "body '%.80s' is %s, so it has no parts; refine some of it with min and max",
                      entry->body_name, case_is_terrain(spec, entry->body) ? "terrain" : "not a mesh");
    return STATUS_OK;
}

static Status resolve_refine_entries(Reader *reader)
{
    const Node *list = read_node(reader, "grid", "refine");
    RefineEntry *entry = reader->spec->refinement.entries;
    for (const Node *node = node_first(list); node; node = node->next, entry++) {
        TRY(check_level(reader, node_member(node, "level"), entry->level));
        if (!entry->is_box)
            TRY(find_body(reader, node, entry));
    }
    return STATUS_OK;
}

static int finest_level_asked(const Case *spec)
{
    int finest = case_has_turning_body(spec) ? 0 : nest_coarsest(&spec->nest);
    for (int i = 0; i < case_object_count(spec); i++)
        finest = (int)size_min(finest, case_object(spec, i)->level);
    for (int i = 0; i < spec->refinement.entry_count; i++)
        finest = (int)size_min(finest, spec->refinement.entries[i].level);
    return finest;
}

/* Like the floor, terrain has the cells that lie over it, unless nothing else would be refined. */
static void resolve_terrain_level(Reader *reader)
{
    Case *spec = reader->spec;
    if (spec->terrain_number == 0)
        return;
    Body *terrain = &spec->bodies[spec->terrain_number - 1];
    if (node_member(read_node(reader, "bodies", terrain->name), "level"))
        return;
    terrain->level = nest_coarsest(&spec->nest);
    if (finest_level_asked(spec) > 0)
        terrain->level = 0;
}

static Status check_finest_level_is_used(Reader *reader)
{
    const Case *spec = reader->spec;
    const int levels = nest_levels(&spec->nest), finest = finest_level_asked(spec);
    if (finest == 0)
        return STATUS_OK;
    char lowering[64] = "";
    if (case_object_count(spec) + spec->refinement.entry_count > 0)
        snprintf(lowering, sizeof lowering, ", with every level in the case lowered by %d,", finest);
    char cell[64] = "the same grid.cells";
    if (!read_node(reader, "grid", "cells"))
        snprintf(cell, sizeof cell, "grid.cell %.15g", spec->nest.grids[finest].cell);
    return REFUSE(reader->error, read_node(reader, "grid", "levels"),
                  "level 0 would be empty, since no body and no entry of grid.refine has that level; "
                  "grid.levels %d and %s%s give the same grid",
                  levels - finest, cell, lowering);
}

/* In two dimensions the disc is a strip. */
static void shape_rotor(const Case *spec, Rotor *rotor)
{
    Body *disc = &rotor->body;
    const double thickness = ROTOR_THICKNESS * spec->nest.grids[disc->level].cell;
    disc->scale = 1;
    disc->translate = rotor->centre;
    if (spec->dimensions == 3) {
        disc->kind = BODY_CYLINDER;
        disc->axis = rotor->axis;
        disc->diameter = rotor->diameter;
        disc->length = thickness;
        return;
    }
    disc->kind = BODY_BOX;
    disc->max = vec3(thickness / 2, rotor->diameter / 2, 0);
    disc->min = vec3_scale(disc->max, -1);
    disc->rotate.v[2] = atan2(rotor->axis.v[1], rotor->axis.v[0]) / PI * 180;
}

Status read_apply_level_rules(Reader *reader)
{
    TRY(check_objects(reader));
    for (int i = 0; i < reader->spec->rotor_count; i++)
        shape_rotor(reader->spec, &reader->spec->rotors[i]);
    TRY(resolve_refine_entries(reader));
    TRY(in_tunnel_check_all(reader->spec, NULL, reader->error));
    resolve_terrain_level(reader);
    return check_finest_level_is_used(reader);
}
