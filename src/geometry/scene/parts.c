#include "geometry/scene/parts.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { UNASSIGNED = -1 };

/* The least that a pattern can pick: a span, or a part of a file that has no spans. */
typedef struct {
    int32_t part, body;
} Share;

typedef struct {
    PlacedBodies *placed_bodies;
    Mesh *mesh;
    Share *shares;
    int64_t count;
    Error *error;
} Sharing;

/* Exporters put brackets and backslashes in names, so a name also matches itself. */
static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

static bool matches_list(const char *pattern, const Mesh *mesh, int64_t list)
{
    for (const char *name = mesh->other_names.data + list; *name; name = mesh_next_name(name))
        if (matches(pattern, name))
            return true;
    return false;
}

static Status refuse_pattern(const PlacedBody *placed_body, const char *pattern, Error *error)
{
    enum { MOST_LISTED = 5 };
    const Mesh *mesh = placed_body->mesh;
    Text others = {0}, listed = {0};
    Status status = mesh_list_other_names(mesh, &others, error);
    int count = 0;
    for (; count < mesh->part_count && count < MOST_LISTED; count++)
        text_append(&listed, "%s%s", count > 0 ? ", " : "", mesh_part_name(mesh, count));
    int64_t at = 0;
    for (; at < others.length && count < MOST_LISTED; count++, at += (int64_t)strlen(others.data + at) + 1)
        text_append(&listed, ", %s", others.data + at);
    if (status == STATUS_OK)
        status = text_check(&listed, error);
    if (status == STATUS_OK)
        status =
            FAIL(error, STATUS_BAD_INPUT, "\"%s\" matches no part of %s, which has %s%s", pattern,
                 placed_body->body->mesh, listed.data,
                 mesh->part_count > MOST_LISTED || at < others.length ? " and more; `squall mesh` lists them"
                                                                      : "");
    text_free(&others);
    text_free(&listed);
    return status;
}

static void take(Share *share, int body)
{
    if (share->body == UNASSIGNED)
        share->body = body;
}

static bool take_by_part_name(const Sharing *sharing, int body, const char *pattern)
{
    bool matched = false;
    for (Share *share = sharing->shares; share < sharing->shares + sharing->count; share++) {
        if (matches(pattern, mesh_part_name(sharing->mesh, share->part))) {
            take(share, body);
            matched = true;
        }
    }
    return matched;
}

/* A line that covers the whole file is its title, as `o car` is above `g car_body` and `g wheels`. */
static bool take_by_other_names(const Sharing *sharing, int body, const char *pattern, bool with_titles)
{
    const Mesh *mesh = sharing->mesh;
    bool groups_count = with_titles, objects_count = with_titles, matched = false;
    for (int64_t i = 1; i < mesh->span_count; i++) {
        groups_count |= mesh->spans[i].group != mesh->spans[0].group;
        objects_count |= mesh->spans[i].object != mesh->spans[0].object;
    }
    for (int64_t i = 0; i < mesh->span_count; i++) {
        if ((groups_count && matches_list(pattern, mesh, mesh->spans[i].group)) ||
            (objects_count && matches_list(pattern, mesh, mesh->spans[i].object))) {
            take(&sharing->shares[i], body);
            matched = true;
        }
    }
    return matched;
}

static int pattern_count(const Sharing *sharing, int body)
{
    const PlacedBody *placed_body = &sharing->placed_bodies->items[body];
    return placed_body->mesh == sharing->mesh ? placed_body->body->part_count : 0;
}

/* A pattern that names parts takes more by other names only once every body has had its turn. */
static Status match_patterns(const Sharing *sharing)
{
    const PlacedBodies *placed_bodies = sharing->placed_bodies;
    for (int body = 0; body < placed_bodies->count; body++) {
        const PlacedBody *placed_body = &placed_bodies->items[body];
        for (int i = 0; i < pattern_count(sharing, body); i++) {
            const char *pattern = placed_body->body->parts[i];
            if (!take_by_part_name(sharing, body, pattern) &&
                !take_by_other_names(sharing, body, pattern, true))
                return placed_body_blame(placed_body, refuse_pattern(placed_body, pattern, sharing->error),
                                         sharing->error);
        }
    }
    for (int body = 0; body < placed_bodies->count; body++)
        for (int i = 0; i < pattern_count(sharing, body); i++)
            take_by_other_names(sharing, body, placed_bodies->items[body].body->parts[i], false);
    return STATUS_OK;
}

/* Makes a part, of the same name, of each body's share of a part. They stay in order of appearance. */
static Status divide_parts(const Sharing *sharing, TripleSet *pairs, MeshPart *parts)
{
    Mesh *mesh = sharing->mesh;
    TRY(triple_set_reserve(pairs, mesh->span_count, sharing->error));
    Triangle *triangle = mesh->triangles;
    for (int64_t i = 0; i < mesh->span_count; i++) {
        Share *share = &sharing->shares[i];
        const int32_t part = triple_set_add(pairs, (Triple){{share->part, share->body, 0}});
        parts[part].name = mesh->parts[share->part].name;
        parts[part].triangle_count += mesh->spans[i].triangle_count;
        share->part = part;
        for (int64_t left = mesh->spans[i].triangle_count; left > 0; left--)
            triangle++->part = part;
    }
    TRY(RESERVE(mesh->parts, mesh->part_capacity, pairs->count, sharing->error));
    memcpy(mesh->parts, parts, (size_t)pairs->count * sizeof *parts);
    mesh->part_count = pairs->count;
    return STATUS_OK;
}

static Status give_parts(const Sharing *sharing, int body)
{
    PlacedBody *placed_body = &sharing->placed_bodies->items[body];
    TRY(ALLOCATE(placed_body->takes_part, sharing->mesh->part_count, sharing->error));
    bool takes_any = false;
    for (const Share *share = sharing->shares; share < sharing->shares + sharing->count; share++) {
        if (share->body == (placed_body->body->part_count > 0 ? body : UNASSIGNED))
            takes_any = placed_body->takes_part[share->part] = true;
    }
    if (!takes_any)
        return FAIL(sharing->error, STATUS_BAD_INPUT, "other bodies' `parts` leave it nothing of %s",
                    placed_body->body->mesh);
    return STATUS_OK;
}

static void begin_shares(const Sharing *sharing)
{
    const Mesh *mesh = sharing->mesh;
    for (int64_t i = 0, first = 0; i < sharing->count; i++) {
        sharing->shares[i] = (Share){mesh->span_count ? mesh->triangles[first].part : (int32_t)i, UNASSIGNED};
        first += mesh->span_count ? mesh->spans[i].triangle_count : 0;
    }
}

static Status share_mesh(const Sharing *sharing, TripleSet *pairs, MeshPart *parts)
{
    const Mesh *mesh = sharing->mesh;
    begin_shares(sharing);
    TRY(match_patterns(sharing));
    if (mesh->span_count > 0)
        TRY(divide_parts(sharing, pairs, parts));
    for (int body = 0; body < sharing->placed_bodies->count; body++) {
        const PlacedBody *placed_body = &sharing->placed_bodies->items[body];
        if (placed_body->mesh == mesh)
            TRY(placed_body_blame(placed_body, give_parts(sharing, body), sharing->error));
    }
    return STATUS_OK;
}

Status parts_share_out(PlacedBodies *placed_bodies, Error *error)
{
    Status status = STATUS_OK;
    for (Mesh *mesh = placed_bodies->meshes;
         status == STATUS_OK && mesh < placed_bodies->meshes + placed_bodies->mesh_count; mesh++) {
        Sharing sharing = {placed_bodies, mesh, NULL, mesh->span_count ? mesh->span_count : mesh->part_count,
                           error};
        TripleSet pairs = {0};
        MeshPart *parts = NULL;
        status = ALLOCATE(sharing.shares, sharing.count, error);
        if (status == STATUS_OK)
            status = ALLOCATE(parts, mesh->span_count, error);
        if (status == STATUS_OK)
            status = share_mesh(&sharing, &pairs, parts);
        free(sharing.shares);
        free(parts);
        triple_set_free(&pairs);
    }
    return status;
}

/* As a body's own pattern would take them. Returns whether any is the body's. */
static bool choose_triangles(const Sharing *sharing, const PlacedBody *placed_body, const char *pattern,
                             bool *is_chosen)
{
    const Mesh *mesh = sharing->mesh;
    begin_shares(sharing);
    take_by_other_names(sharing, 0, pattern, !take_by_part_name(sharing, 0, pattern));
    bool chooses_any = false;
    for (int64_t i = 0, span = -1, span_end = 0; i < mesh->triangle_count; i++) {
        while (mesh->span_count > 0 && i == span_end)
            span_end += mesh->spans[++span].triangle_count;
        const Share *share = &sharing->shares[mesh->span_count > 0 ? span : mesh->triangles[i].part];
        if (share->body != UNASSIGNED && placed_body->takes_part[share->part])
            chooses_any = is_chosen[i] = true;
    }
    return chooses_any;
}

Status parts_choose(const PlacedBody *placed_body, char *const *patterns, int count, bool **is_chosen,
                    Error *error)
{
    Mesh mesh = *placed_body->mesh;
    Sharing sharing = {NULL, &mesh, NULL, mesh.span_count ? mesh.span_count : mesh.part_count, error};
    TRY(ALLOCATE(*is_chosen, mesh.triangle_count, error));
    Status status = ALLOCATE(sharing.shares, sharing.count, error);
    for (int i = 0; i < count && status == STATUS_OK; i++) {
        if (choose_triangles(&sharing, placed_body, patterns[i], *is_chosen))
            continue;
        bool matches_others = false;
        for (int64_t k = 0; k < sharing.count; k++)
            matches_others |= sharing.shares[k].body != UNASSIGNED;
        status = matches_others ? FAIL(error, STATUS_BAD_INPUT,
                                       "\"%s\" matches only parts of %s that are not in body \"%s\"",
                                       patterns[i], placed_body->body->mesh, placed_body->body->name)
                                : refuse_pattern(placed_body, patterns[i], error);
    }
    free(sharing.shares);
    return status;
}
