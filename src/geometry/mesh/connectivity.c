#include "geometry/mesh/connectivity.h"

#include <stdlib.h>

#include "base/union_find.h"

/* An STL file repeats a position for each of its triangles, so the set grows with the distinct ones. */
static Status number_positions(const Mesh *mesh, int32_t *position_of, int64_t *count, Error *error)
{
    TripleSet positions = {0};
    Status status = STATUS_OK;
    for (int64_t i = 0; i < mesh->vertex_count && status == STATUS_OK; i++) {
        status = triple_set_reserve(&positions, positions.count + 1, error);
        if (status == STATUS_OK)
            position_of[i] = triple_set_add(&positions, position_key(mesh->vertices[i]));
    }
    *count = positions.count;
    triple_set_free(&positions);
    return status;
}

/* `ordinal` is 0 until the component has been begun, and then its place counted from 1. */
static Status add_triangle(Components *components, int32_t *ordinal, const Vec3 corner[3], Error *error)
{
    if (*ordinal == 0) {
        TRY(components_add(components, (Component){.bounds = bounds_empty()}, error));
        *ordinal = (int32_t)components->count;
    }
    for (int k = 0; k < 3; k++)
        bounds_include(&components->items[*ordinal - 1].bounds, corner[k]);
    return STATUS_OK;
}

Status connectivity_find(const Mesh *mesh, const Placement *placement, Components *components, Error *error)
{
    int32_t *position_of, *sets = NULL, *ordinal_of_root = NULL;
    int64_t position_count;
    TRY(ALLOCATE(position_of, mesh->vertex_count, error));
    Status status = number_positions(mesh, position_of, &position_count, error);
    if (status == STATUS_OK)
        status = union_find_create(&sets, position_count, error);
    if (status == STATUS_OK)
        status = ALLOCATE(ordinal_of_root, position_count, error);
    for (int64_t i = 0; i < mesh->triangle_count && status == STATUS_OK; i++)
        for (int k = 1; k < 3; k++)
            union_find_unite(sets, position_of[mesh->triangles[i].vertex[0]],
                             position_of[mesh->triangles[i].vertex[k]]);
    for (int64_t i = 0; i < mesh->triangle_count && status == STATUS_OK; i++) {
        Vec3 corner[3];
        mesh_corners(mesh, i, placement, corner);
        const int32_t root = union_find_root(sets, position_of[mesh->triangles[i].vertex[0]]);
        status = add_triangle(components, &ordinal_of_root[root], corner, error);
    }
    free(position_of);
    free(sets);
    free(ordinal_of_root);
    return status;
}
