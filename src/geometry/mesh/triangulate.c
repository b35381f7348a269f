#include "geometry/mesh/triangulate.h"

#include <string.h>

#include "geometry/mesh/clip.h"

typedef struct {
    const Vec3 *vertices;
    int32_t *corners;
    int count;
    Vec3 normal;
} Face;

static Vec3 corner_at(const Face *face, int corner)
{
    return face->vertices[face->corners[corner % face->count]];
}

/* Positive if the three points go round the way the face does. */
static double turn(const Face *face, Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_dot(triangle_normal(a, b, c), face->normal);
}

static bool coincide(Vec3 a, Vec3 b)
{
    return a.v[0] == b.v[0] && a.v[1] == b.v[1] && a.v[2] == b.v[2];
}

/* Whether the three corners from `first` on turn the right way and hold no other. A face with a hole
 * visits some points twice, and those do not count. */
static bool is_ear(const Face *face, int first)
{
    const Vec3 a = corner_at(face, first), b = corner_at(face, first + 1), c = corner_at(face, first + 2);
    if (turn(face, a, b, c) <= 0)
        return false;
    for (int other = 3; other < face->count; other++) {
        const Vec3 p = corner_at(face, first + other);
        if (turn(face, c, a, p) >= 0 && turn(face, a, b, p) >= 0 && turn(face, b, c, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

Status triangulate_add_face(Mesh *mesh, int32_t *corners, int count, Error *error)
{
    Face face = {mesh->vertices, corners, count, {{0}}};
    for (int i = 1; i + 1 < count; i++)
        face.normal = vec3_add(
            face.normal, triangle_normal(corner_at(&face, 0), corner_at(&face, i), corner_at(&face, i + 1)));
    for (int first = 0, misses = 0; face.count > 3 && misses < face.count; first = (first + 1) % face.count) {
        if (!is_ear(&face, first)) {
            misses++;
            continue;
        }
        const int tip = (first + 1) % face.count;
        TRY(mesh_add_triangle(mesh, corners[first], corners[tip], corners[(tip + 1) % face.count], error));
        face.count--;
        memmove(corners + tip, corners + tip + 1, (size_t)(face.count - tip) * sizeof *corners);
        misses = 0;
    }
    /* One triangle is left, or else a tangle without ears, for which a fan at least keeps the edges. */
    for (int i = 1; i + 1 < face.count; i++)
        TRY(mesh_add_triangle(mesh, corners[0], corners[i], corners[i + 1], error));
    return STATUS_OK;
}
