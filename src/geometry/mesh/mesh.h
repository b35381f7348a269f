/* Triangles as a file gives them. */
#ifndef SQUALL_GEOMETRY_MESH_MESH_H
#define SQUALL_GEOMETRY_MESH_MESH_H

#include <string.h>

#include "base/text.h"
#include "base/triple_set.h"
#include "geometry/mesh/placement.h"
#include "grid/bounds.h"

#define MESH_MAX_BYTES (INT64_C(1) << 32) /* also after unpacking */
#define MESH_MAX_COORDINATE 1e30
enum {
    MESH_MAX_TRIANGLES = 50000000, /* leaves 32-bit indices room for their sides and for repairs */
    MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES,
    MESH_MAX_PARTS = 1000000,
    MESH_MAX_GROUPS = 1000, /* names on one `g` line */
    MESH_MAX_NAME = 255,    /* bytes; the rest is dropped */
};

typedef struct {
    int32_t vertex[3];
    int32_t part;
} Triangle;

typedef struct {
    int64_t name; /* an offset into Mesh.names */
    int64_t triangle_count;
} MeshPart;

/* Triangles that follow each other under the same `g` and `o` lines of OBJ, or in one instance. Each member
 * is the offset in Mesh.other_names of a list of names, which an empty name ends. */
typedef struct {
    int64_t group, object;
    int64_t triangle_count;
} Span;

/* Starts as {0}. */
typedef struct {
    Vec3 *vertices;
    int64_t vertex_count, vertex_capacity;
    Triangle *triangles;
    int64_t triangle_count, triangle_capacity;
    MeshPart *parts; /* in order of appearance; none is empty */
    int64_t part_count, part_capacity;
    Text names;
    uint32_t digest; /* the CRC-32 of the file, unpacked, and then of any buffers that it refers to */
    char unit[4];    /* one of case_units, or empty if the file gives none */

    /* A part has the name of the last `g` or `o` line. These hold every name, for all triangles or none. */
    Span *spans;
    int64_t span_count, span_capacity;
    Text other_names;

    Text remarks; /* what the file holds besides its surface, or lacks, to tell the user; may be empty */

    /* While reading: the part that the next triangle joins, and the parts by the hash of their names. */
    char next_name[MESH_MAX_NAME + 1];
    bool next_is_known;
    int32_t next_part;
    TripleSet part_index;
} Mesh;

/* A position's bits, for a TripleSet. Adding zero gives -0 those of 0. */
static inline Triple position_key(Vec3 position)
{
    const Vec3 plain = vec3_add(position, vec3(0, 0, 0));
    Triple bits;
    memcpy(&bits, &plain, sizeof bits);
    return bits;
}

static inline const char *mesh_part_name(const Mesh *mesh, int64_t part)
{
    return mesh->names.data + mesh->parts[part].name;
}

static inline const char *mesh_next_name(const char *name)
{
    return name + strlen(name) + 1;
}

static inline void mesh_corners(const Mesh *mesh, int64_t triangle, const Placement *placement,
                                Vec3 corner[3])
{
    for (int i = 0; i < 3; i++)
        corner[i] = placement_point(placement, mesh->vertices[mesh->triangles[triangle].vertex[i]]);
}

/* Of the parts that are taken, or of the whole file if `takes_part` is NULL. */
Bounds mesh_bounds(const Mesh *mesh, const bool *takes_part, const Placement *placement);

/* Appends each name that picks triangles and is not a part's, once and with its final zero, in order of
 * appearance. */
MUST_CHECK Status mesh_list_other_names(const Mesh *mesh, Text *names, Error *error);

void mesh_free(Mesh *mesh);

/* For the readers, which add the file and the place to these messages. */
MUST_CHECK Status mesh_add_vertex(Mesh *mesh, Vec3 vertex, Error *error);
MUST_CHECK Status mesh_add_triangle(Mesh *mesh, int32_t a, int32_t b, int32_t c, Error *error);

/* Names the triangles that follow; an empty name means "default". Bytes that are not UTF-8 are read as
 * Latin-1. The name is part of a text that ends in a zero byte. */
void mesh_begin_part(Mesh *mesh, const char *name, size_t length);

/* Appends a name to the list at the end of `other_names`, cleaned as a part's is. An empty one ends the list.
 */
void mesh_add_other_name(Mesh *mesh, const char *name, size_t length);

#define MESH_WITHOUT_AREA "left out points, lines and curves, which have no area"

/* Gives `remarks`, ready for one more. */
Text *mesh_next_remark(Mesh *mesh);

#endif
