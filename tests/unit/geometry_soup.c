#include "geometry_soup.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void soup_free(Soup *soup)
{
    free(soup->triangles);
    *soup = (Soup){0};
}

void soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c)
{
    Error error;
    if (RESERVE(soup->triangles, soup->capacity, soup->count + 1, &error) != STATUS_OK)
        abort();
    soup->triangles[soup->count++] = (SoupTriangle){{a, b, c}};
}

void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    soup_add(soup, a, b, c);
    soup_add(soup, a, c, d);
}

void soup_add_side(Soup *soup, Vec3 min, Vec3 max, int side, int cuts)
{
    const int axis = side / 2, u = (axis + 2 - side % 2) % 3, v = (axis + 1 + side % 2) % 3;
    for (int square = 0; square < cuts * cuts; square++) {
        Vec3 corner[4];
        for (int k = 0; k < 4; k++) {
            const int i = square % cuts + (k == 1 || k == 2), j = square / cuts + (k >= 2);
            corner[k].v[axis] = (side % 2 ? max : min).v[axis];
            corner[k].v[u] = i == cuts ? max.v[u] : min.v[u] + (max.v[u] - min.v[u]) * i / cuts;
            corner[k].v[v] = j == cuts ? max.v[v] : min.v[v] + (max.v[v] - min.v[v]) * j / cuts;
        }
        soup_add_quad(soup, corner[0], corner[1], corner[2], corner[3]);
    }
}

void soup_add_box(Soup *soup, Vec3 min, Vec3 max)
{
    for (int side = 0; side < 6; side++)
        soup_add_side(soup, min, max, side, 1);
}

static Vec3 on_sphere(Vec3 centre, double radius, int rings, int ring, int meridian)
{
    const double polar = PI * ring / rings, azimuth = PI * (meridian % (2 * rings)) / rings;
    const double across = ring == rings ? 0 : sin(polar);
    return vec3_add(centre,
                    vec3_scale(vec3(across * cos(azimuth), across * sin(azimuth), -cos(polar)), radius));
}

void soup_add_sphere(Soup *soup, Vec3 centre, double radius, int rings)
{
    for (int i = 0; i < rings; i++)
        for (int j = 0; j < 2 * rings; j++)
            soup_add_quad(
                soup, on_sphere(centre, radius, rings, i, j), on_sphere(centre, radius, rings, i, j + 1),
                on_sphere(centre, radius, rings, i + 1, j + 1), on_sphere(centre, radius, rings, i + 1, j));
}

void soup_add_tube(Soup *soup, double radius, double length, double share)
{
    enum { STAVES = 128 };
    for (int i = 0; i < share * STAVES; i++) {
        const double from = 2 * PI * i / STAVES, to = 2 * PI * ((i + 1) % STAVES) / STAVES, end = length / 2;
        const double x[2] = {radius * cos(from), radius * cos(to)},
                     y[2] = {radius * sin(from), radius * sin(to)};
        soup_add_quad(soup, vec3(x[0], y[0], -end), vec3(x[1], y[1], -end), vec3(x[1], y[1], end),
                      vec3(x[0], y[0], end));
    }
}

void soup_reverse(Soup *soup, int64_t triangle)
{
    const Vec3 *corner = soup->triangles[triangle].corner;
    soup->triangles[triangle] = (SoupTriangle){{corner[1], corner[0], corner[2]}};
}

void soup_remove(Soup *soup, int64_t triangle)
{
    soup->triangles[triangle] = soup->triangles[--soup->count];
}

void soup_print_ascii(const Soup *soup, const char *name, Text *text)
{
    text_append(text, "solid %s\n", name);
    for (int64_t i = 0; i < soup->count; i++) {
        text_append(text, "facet normal 0 0 0\nouter loop\n");
        for (int k = 0; k < 3; k++) {
            const double *v = soup->triangles[i].corner[k].v;
            text_append(text, "vertex %.17g %.17g %.17g\n", v[0], v[1], v[2]);
        }
        text_append(text, "endloop\nendfacet\n");
    }
    text_append(text, "endsolid %s\n", name);
}

static void append_little_endian(Text *text, uint32_t value)
{
    const unsigned char bytes[4] = {value & 0xff, value >> 8 & 0xff, value >> 16 & 0xff, value >> 24};
    text_append_bytes(text, bytes, sizeof bytes);
}

void soup_print_binary(const Soup *soup, Text *text)
{
    const char zeros[12] = {0};
    text_append(text, "%-80s", "solid, as many binary files begin");
    append_little_endian(text, (uint32_t)soup->count);
    for (int64_t i = 0; i < soup->count; i++) {
        text_append_bytes(text, zeros, sizeof zeros);
        for (int k = 0; k < 9; k++) {
            const float value = (float)soup->triangles[i].corner[k / 3].v[k % 3];
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            append_little_endian(text, bits);
        }
        text_append_bytes(text, zeros, 2);
    }
}

/* Knuth's MMIX generator. */
double random_signed(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ldexp((double)(*seed >> 11), -52) - 1;
}

Vec3 random_vector(uint64_t *seed, double size)
{
    Vec3 vector;
    for (int axis = 0; axis < 3; axis++)
        vector.v[axis] = size * random_signed(seed);
    return vector;
}
