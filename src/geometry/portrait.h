/* Mesh files as they would stand in a tunnel, measured before there is any case. */
#ifndef SQUALL_GEOMETRY_PORTRAIT_H
#define SQUALL_GEOMETRY_PORTRAIT_H

#include "geometry/mesh.h"

/* Starts as {0}. Lengths are in metres, after the placement. */
typedef struct {
    Mesh *meshes;
    int count;
    Placement placement;
    Bounds bounds;
} Portrait;

/* Free it whatever the outcome. */
MUST_CHECK Status portrait_create(const char *const *paths, int count, Portrait *portrait, Error *error);
void portrait_free(Portrait *portrait);

/* Before it is measured, and as often as is wanted. */
void portrait_place(Portrait *portrait, Placement placement);

/* The area of what lies within a box, as seen along an axis. */
MUST_CHECK Status portrait_area(const Portrait *portrait, int axis, Bounds within, double *area,
                                Error *error);

/* Empty if nothing is. */
Bounds portrait_bounds_within(const Portrait *portrait, Bounds within);

/* Sums over the triangles, in square metres. */
typedef struct {
    double total;
    double upright; /* of those within 6 degrees of vertical */
    Vec3 projected; /* along each axis, with every layer counted */
    Vec3 sloping;   /* the same, without the upright ones */
    Vec3 net;       /* the same, with signs: zero for a closed surface or a tube */
} Slopes;

Slopes portrait_slopes(const Portrait *portrait);

/* Whether it is a tube along z without end caps: a section that is meant to pierce the tunnel. */
bool portrait_is_section(const Portrait *portrait);

#endif
