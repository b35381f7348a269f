#include "geometry/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "case/yaml/names.h"

Bounds mesh_bounds(const Mesh *mesh, const bool *takes_part, const Placement *placement)
{
    Bounds bounds = bounds_empty();
    for (const Triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++)
        if (!takes_part || takes_part[triangle->part])
            for (int corner = 0; corner < 3; corner++)
                bounds_include(&bounds, placement_point(placement, mesh->vertices[triangle->vertex[corner]]));
    return bounds;
}

void mesh_free(Mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->parts);
    text_free(&mesh->names);
    free(mesh->spans);
    text_free(&mesh->other_names);
    text_free(&mesh->remarks);
    triple_set_free(&mesh->part_index);
    *mesh = (Mesh){0};
}

Status mesh_add_vertex(Mesh *mesh, Vec3 vertex, Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        if (isnan(vertex.v[axis]))
            return FAIL(error, STATUS_BAD_INPUT, "a coordinate is not a number (NaN)");
        if (fabs(vertex.v[axis]) > MESH_MAX_COORDINATE)
            return FAIL(error, STATUS_BAD_INPUT, "the coordinate %g is beyond the limit of %g",
                        vertex.v[axis], MESH_MAX_COORDINATE);
    }
    if (mesh->vertex_count == MESH_MAX_VERTICES)
        return FAIL(error, STATUS_BAD_INPUT, "more than the limit of %d vertices", MESH_MAX_VERTICES);
    TRY(RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + 1, error));
    mesh->vertices[mesh->vertex_count++] = vertex;
    return STATUS_OK;
}

static void clean_name(const char *name, size_t length, char clean[MESH_MAX_NAME + 1])
{
    size_t used = 0;
    for (const char *at = name, *end = name + length; at < end;) {
        const char *after = at;
        const int32_t code = name_next_character(&after);
        const bool is_utf8 = code >= 0 && after <= end;
        const unsigned char byte = (unsigned char)*at, latin1[2] = {0xc0 | byte >> 6, 0x80 | (byte & 0x3f)};
        const size_t size = is_utf8 ? (size_t)(after - at) : sizeof latin1;
        if (used + size > MESH_MAX_NAME)
            break;
        if (name_is_control(is_utf8 ? code : byte)) {
            clean[used++] = '?';
        } else {
            memcpy(clean + used, is_utf8 ? at : (const char *)latin1, size);
            used += size;
        }
        at = is_utf8 ? after : at + 1;
    }
    clean[used] = '\0';
}

void mesh_begin_part(Mesh *mesh, const char *name, size_t length)
{
    clean_name(name, length, mesh->next_name);
    mesh->next_is_known = false;
}

void mesh_add_other_name(Mesh *mesh, const char *name, size_t length)
{
    char clean[MESH_MAX_NAME + 1];
    clean_name(name, length, clean);
    text_append_bytes(&mesh->other_names, clean, strlen(clean) + 1);
}

Text *mesh_next_remark(Mesh *mesh)
{
    text_append(&mesh->remarks, "%s", mesh->remarks.length ? "; " : "");
    return &mesh->remarks;
}

static int64_t hash_name(const char *name)
{
    return (int64_t)crc32_z(0, (const Bytef *)name, strlen(name));
}

/* Two hashes and the length stand for the name, since a collision would only shorten a listing. */
static Status is_first_use(TripleSet *seen, const char *name, bool *is_first, Error *error)
{
    const int64_t count = seen->count, length = (int64_t)strlen(name);
    TRY(triple_set_reserve(seen, count + 1, error));
    *is_first =
        triple_set_add(seen, (Triple){{hash_name(name), hash_name(name + length / 2), length}}) == count;
    return STATUS_OK;
}

static Status list_other_names(const Mesh *mesh, TripleSet *seen, Text *names, Error *error)
{
    bool is_first;
    for (int64_t part = 0; part < mesh->part_count; part++)
        TRY(is_first_use(seen, mesh_part_name(mesh, part), &is_first, error));
    for (const Span *span = mesh->spans; span < mesh->spans + mesh->span_count; span++) {
        const int64_t lists[] = {span->object, span->group};
        for (int i = 0; i < COUNT_OF(lists); i++) {
            for (const char *name = mesh->other_names.data + lists[i]; *name; name = mesh_next_name(name)) {
                TRY(is_first_use(seen, name, &is_first, error));
                if (is_first)
                    text_append_bytes(names, name, strlen(name) + 1);
            }
        }
    }
    return text_check(names, error);
}

Status mesh_list_other_names(const Mesh *mesh, Text *names, Error *error)
{
    TripleSet seen = {0};
    const Status status = mesh->span_count ? list_other_names(mesh, &seen, names, error) : STATUS_OK;
    triple_set_free(&seen);
    return status;
}

static Status add_part(Mesh *mesh, const char *name, Error *error)
{
    if (mesh->part_count == MESH_MAX_PARTS)
        return FAIL(error, STATUS_BAD_INPUT, "more than the limit of %d parts", MESH_MAX_PARTS);
    TRY(RESERVE(mesh->parts, mesh->part_capacity, mesh->part_count + 1, error));
    mesh->parts[mesh->part_count++] = (MeshPart){.name = mesh->names.length};
    text_append_bytes(&mesh->names, name, strlen(name) + 1);
    return text_check(&mesh->names, error);
}

/* A name that comes back continues its part. */
static Status find_next_part(Mesh *mesh, Error *error)
{
    const char *name = mesh->next_name[0] ? mesh->next_name : "default";
    TRY(triple_set_reserve(&mesh->part_index, mesh->part_count + 1, error));
    for (int64_t collisions = 0; !mesh->next_is_known; collisions++) {
        mesh->next_part = triple_set_add(&mesh->part_index, (Triple){{hash_name(name), collisions, 0}});
        if (mesh->next_part == mesh->part_count)
            TRY(add_part(mesh, name, error));
        mesh->next_is_known = strcmp(mesh_part_name(mesh, mesh->next_part), name) == 0;
    }
    return STATUS_OK;
}

Status mesh_add_triangle(Mesh *mesh, int32_t a, int32_t b, int32_t c, Error *error)
{
    if (mesh->triangle_count == MESH_MAX_TRIANGLES)
        return FAIL(error, STATUS_BAD_INPUT, "more than the limit of %d triangles", MESH_MAX_TRIANGLES);
    if (!mesh->next_is_known)
        TRY(find_next_part(mesh, error));
    TRY(RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + 1, error));
    mesh->triangles[mesh->triangle_count++] = (Triangle){{a, b, c}, mesh->next_part};
    mesh->parts[mesh->next_part].triangle_count++;
    return STATUS_OK;
}
