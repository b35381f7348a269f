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

/* Whether it is a tube along z without end caps: a section that is meant to pierce the tunnel. */
bool portrait_is_section(const Portrait *portrait);

#endif
