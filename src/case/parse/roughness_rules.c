/* Rough walls: the floor's default, and what roughness cannot go with. */
#include "case/parse/read.h"
#include "case/roughness.h"

static bool may_be_rough(const Case *spec)
{
    return spec->model.walls == WALLS_AUTO || spec->model.walls == WALLS_MODELLED;
}

static Status check_walls(Reader *reader, const Node *roughness)
{
    if (may_be_rough(reader->spec))
        return STATUS_OK;
    return REFUSE(reader->error, roughness, "%s walls cannot be rough; make this 0, or model.walls 'auto'",
                  case_walls_word(reader->spec));
}

static bool has_floor(const Case *spec)
{
    return face_is_wall(spec->grid.faces[spec->dimensions - 1][0]);
}

static double inherited_roughness(Reader *reader)
{
    const Case *spec = reader->spec;
    if (spec->wind.profile != PROFILE_ROUGHNESS || !has_floor(spec))
        return 0;
    const int up = spec->dimensions - 1;
    const double height = spec->tunnel.max.v[up] - spec->tunnel.min.v[up];
    if (may_be_rough(spec))
        return height > 0 ? fmin(spec->wind.roughness, ROUGHNESS_LARGEST_SHARE * height)
                          : spec->wind.roughness;
    notes_add(reader->notes, NOTE_NOTICE,
              "the floor is smooth under the rough wind.profile, since walls are %s", case_walls_word(spec));
    return 0;
}

static Status resolve_floor(Reader *reader)
{
    Case *spec = reader->spec;
    const int up = spec->dimensions - 1;
    const Node *node = read_node(reader, "tunnel", "roughness");
    if (!node) {
        spec->tunnel.roughness = inherited_roughness(reader);
        node = node_nearest(read_nearest_node(reader, "wind", "profile"), "roughness");
    }
    if (spec->tunnel.roughness == 0)
        return STATUS_OK;
    if (!has_floor(spec))
        return REFUSE(reader->error, node, "there is no floor to be rough; make tunnel.faces.%cmin a 'wall'",
                      'x' + up);
    const double height = spec->tunnel.max.v[up] - spec->tunnel.min.v[up];
    if (height > 0 && spec->tunnel.roughness > ROUGHNESS_LARGEST_SHARE * height)
        return REFUSE(reader->error, node,
                      "%g m is over a tenth of the tunnel's height; the roughness length is about a tenth of "
                      "the obstacles' height",
                      spec->tunnel.roughness);
    return check_walls(reader, node);
}

static Status check_body(Reader *reader, const Node *node, const Body *body)
{
    if (body->roughness > 0)
        TRY(check_walls(reader, node_nearest(node, "roughness")));
    if (body->transition > 0 && (body->roughness > 0 || reader->spec->model.walls == WALLS_FRICTIONLESS))
        return REFUSE(reader->error, node_nearest(node, "transition"),
                      "a %s wall has no laminar part; make this 0 or 'auto'",
                      body->roughness > 0 ? "rough" : "frictionless");
    return STATUS_OK;
}

Status read_apply_roughness_rules(Reader *reader)
{
    TRY(resolve_floor(reader));
    const Node *bodies = node_member(reader->root, "bodies");
    Body *body = reader->spec->bodies;
    for (const Node *node = node_first(bodies); node; node = node->next, body++) {
        if (body->is_terrain && !node_member(node, "roughness"))
            body->roughness = reader->spec->tunnel.roughness;
        TRY(check_body(reader, node, body));
    }
    return STATUS_OK;
}
