/* An even sample of the surface that the wind can reach, with its curvature and its gaps. Lengths are in
 * metres. Nothing here is collective, and every rank gets the same. */
#ifndef SQUALL_PLAN_INIT_SURFACE_H
#define SQUALL_PLAN_INIT_SURFACE_H

#include "geometry/scene/mesh_set.h"

typedef struct {
    Vec3 position, normal; /* into the fluid */
    double radius;         /* of curvature along the wind, where it is convex and in the open; or infinite */
    double gap;            /* to a wall that faces it; or infinite */
    double chord;          /* the surface's length along the wind; infinite unless it was asked for */
    bool faces_floor;
    int32_t part;
    int32_t opposite; /* the part at its mirror image in y, or -1 if no surface is there */
} WettedPoint;

typedef struct {
    int body;
    int64_t name; /* an offset into the names; -1 if it is the whole body */
} WettedPart;

/* Starts as {0}. */
typedef struct {
    WettedPoint *points;
    int count;
    double point_area; /* that each stands for; in two dimensions, per metre */
    bool is_symmetric; /* about the middle of its bounds in y */
    WettedPart *parts;
    int32_t part_count;
    Text names;
} WettedSurface;

/* Without a floor its height is -HUGE_VAL. Free it whatever the outcome. */
MUST_CHECK Status wetted_surface_create(const MeshSet *mesh_set, int dimensions, double floor_height,
                                        bool wants_chords, WettedSurface *surface, Error *error);
void wetted_surface_free(WettedSurface *surface);

/* The median gap between walls that face each other and are over `least` apart, or 0 if few do. */
MUST_CHECK Status wetted_surface_street(const WettedSurface *surface, double least, double *width,
                                        Error *error);

#endif
