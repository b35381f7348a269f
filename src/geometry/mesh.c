#include "geometry/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "case/names.h"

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
    triples_free(&mesh->part_index);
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

void mesh_begin_part(Mesh *mesh, const char *name, size_t length)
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
            mesh->next_name[used++] = '?';
        } else {
            memcpy(mesh->next_name + used, is_utf8 ? at : (const char *)latin1, size);
            used += size;
        }
        at = is_utf8 ? after : at + 1;
    }
    mesh->next_name[used] = '\0';
    mesh->next_is_known = false;
}

/* FNV-1a. */
static int64_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash;
}

static Status add_part(Mesh *mesh, const char *name, Error *error)
{
    if (mesh->part_count == MESH_MAX_PARTS)
        return FAIL(error, STATUS_BAD_INPUT, "more than the limit of %d parts", MESH_MAX_PARTS);
    TRY(RESERVE(mesh->parts, mesh->part_capacity, mesh->part_count + 1, error));
    mesh->parts[mesh->part_count++] = (Part){.name = mesh->names.length};
    text_append_bytes(&mesh->names, name, strlen(name) + 1);
    return text_check(&mesh->names, error);
}

/* A name that comes back continues its part. */
static Status find_next_part(Mesh *mesh, Error *error)
{
    const char *name = mesh->next_name[0] ? mesh->next_name : "default";
    TRY(triples_reserve(&mesh->part_index, mesh->part_count + 1, error));
    for (int64_t collisions = 0; !mesh->next_is_known; collisions++) {
        mesh->next_part = triples_add(&mesh->part_index, (Triple){{hash_name(name), collisions, 0}});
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
