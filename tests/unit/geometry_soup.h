/* Meshes for the geometry tests, as loose triangles. */
#ifndef SQUALL_TESTS_GEOMETRY_SOUP_H
#define SQUALL_TESTS_GEOMETRY_SOUP_H

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    Vec3 corner[3];
} SoupTriangle;

/* Starts as {0}. Whatever is added faces outwards. */
typedef struct {
    SoupTriangle *triangles;
    int64_t count, capacity;
} Soup;

void soup_free(Soup *soup);

void soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c);
void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d);

/* Side 2 * axis + end of a box, cut into `cuts` x `cuts` squares. */
void soup_add_side(Soup *soup, Vec3 min, Vec3 max, int side, int cuts);
void soup_add_box(Soup *soup, Vec3 min, Vec3 max);

/* From the lower pole upwards: `rings` rings, each of 4 * `rings` triangles. Those at the poles that have
 * no area are included. */
void soup_add_sphere(Soup *soup, Vec3 centre, double radius, int rings);

/* A share of a tube round the z axis, without ends. */
void soup_add_tube(Soup *soup, double radius, double length, double share);

void soup_reverse(Soup *soup, int64_t triangle);
void soup_remove(Soup *soup, int64_t triangle);

/* Append one ASCII solid with every digit, or a binary file. */
void soup_print_ascii(const Soup *soup, const char *name, Text *text);
void soup_print_binary(const Soup *soup, Text *text);

/* Evenly spread between -1 and 1, and the same on every machine. */
double random_signed(uint64_t *seed);
Vec3 random_vector(uint64_t *seed, double size);

#endif
