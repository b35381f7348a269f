/* libFuzzer's way into the mesh readers, and into the repairs that follow them. See mesh.sh. */
#include <stdlib.h>
#include <string.h>

#include "geometry/mesh/read.h"
#include "geometry/repair/inspect.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_mesh(const Mesh *mesh)
{
    int64_t in_parts = 0;
    for (int64_t part = 0; part < mesh->part_count; part++) {
        const size_t length = strlen(mesh_part_name(mesh, part));
        require(length > 0 && length <= MESH_MAX_NAME && mesh->parts[part].triangle_count > 0);
        in_parts += mesh->parts[part].triangle_count;
    }
    require(in_parts > 0 && in_parts == mesh->triangle_count);
    for (int64_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const int32_t vertex = mesh->triangles[i / 3].vertex[i % 3];
        require(vertex >= 0 && vertex < mesh->vertex_count && isfinite(vec3_length(mesh->vertices[vertex])));
    }
    MeshReport report;
    Error error;
    require(mesh_inspect(mesh, &report, &error) == STATUS_OK && isfinite(report.volume));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    /* With no spare capacity, so that the sanitizer sees any read past the final zero. */
    const Text contents = {.data = calloc(count + 1, 1), .length = (int64_t)count};
    require(contents.data != NULL);
    memcpy(contents.data, bytes, count);
    Mesh mesh = {0};
    Error error;
    const Status status = mesh_parse("input", &contents, &mesh, &error);
    if (status == STATUS_OK)
        check_mesh(&mesh);
    else
        require(status == STATUS_BAD_INPUT && strstr(error.message, "input:") == error.message);
    mesh_free(&mesh);
    free(contents.data);
    return 0;
}
