/* Small tunnels for the geometry tests, and what must hold of any voxels. */
#ifndef SQUALL_TESTS_GEOMETRY_TUNNEL_H
#define SQUALL_TESTS_GEOMETRY_TUNNEL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "geometry/voxel/voxels.h"
#include "geometry_soup.h"

#define CELL 0.1 /* m; not a binary fraction, as users' cells are not */

enum { TUNNEL_MAX_BODIES = 4 };

typedef struct {
    Case spec;
    Body bodies[TUNNEL_MAX_BODIES];
    char files[TUNNEL_MAX_BODIES][256];
    Notes notes;
    Error error;
    Scene *scene;
    Voxels voxels; /* of the whole grid */
} Tunnel;

/* Centred on the origin, with slip faces. Two-dimensional if `nz` is 0. */
Tunnel *tunnel_create(int nx, int ny, int nz);
void tunnel_destroy(Tunnel *tunnel);
void tunnel_set_faces(Tunnel *tunnel, int axis, FaceKind low, FaceKind high);

Body *tunnel_add_sphere(Tunnel *tunnel, Vec3 centre, double diameter);
Body *tunnel_add_cylinder(Tunnel *tunnel, Vec3 centre, Vec3 axis, double diameter, double length);
Body *tunnel_add_box(Tunnel *tunnel, Vec3 min, Vec3 max);
Body *tunnel_add_file(Tunnel *tunnel, char *path);
Body *tunnel_add_text(Tunnel *tunnel, Text *contents); /* frees the contents */
Body *tunnel_add_soup(Tunnel *tunnel, Soup *soup);     /* frees the soup */

/* Afresh if called again. */
Status tunnel_make_scene(Tunnel *tunnel, int levels);

/* Makes the scene and the voxels, afresh if called again, and checks the rules of voxels.h. */
void tunnel_build(Tunnel *tunnel);

Vec3 tunnel_centre(const Tunnel *tunnel, const int64_t cell[3]);
double tunnel_solid_volume(const Tunnel *tunnel);
bool tunnel_has_note(const Tunnel *tunnel, const char *words);

/* All zero if none of the cell's links is cut. */
CutCell tunnel_cut_cell(const Tunnel *tunnel, const int64_t cell[3]);

static inline bool is_cut(const CutCell *cell, int link)
{
    return cell->cut >> link & 1;
}

static inline int link_along(int x, int y, int z)
{
    return 9 * (x + 1) + 3 * (y + 1) + z + 1;
}

static inline Vec3 link_in_metres(int link)
{
    return vec3_scale(vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2)), CELL);
}

#define assert_near(value, expected, tolerance)                                                              \
    do {                                                                                                     \
        if (!(fabs((value) - (expected)) <= (tolerance)))                                                    \
            fail_msg("%s is %.15g, not %.15g", #value, (double)(value), (double)(expected));                 \
    } while (0)

void assert_contains(const char *text, const char *words);
void assert_refused(Tunnel *tunnel, const char *words);
void assert_same_solids(const Tunnel *a, const Tunnel *b);

/* The same solids and cut links, with fractions that differ by at most `slack`. */
void assert_same_voxels(const Tunnel *a, const Tunnel *b, int slack);
void assert_mirrored(const Tunnel *a, const Tunnel *b, int axis);

/* Uneven boxes, one of them a cell thick, give the whole grid's answers. */
void assert_splits_agree(const Tunnel *tunnel);

#endif
