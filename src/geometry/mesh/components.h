/* The separate objects that bodies are made of, such as the buildings of a district. */
#ifndef SQUALL_GEOMETRY_MESH_COMPONENTS_H
#define SQUALL_GEOMETRY_MESH_COMPONENTS_H

#include "base/error.h"
#include "grid/bounds.h"

typedef struct {
    Bounds bounds;
    Vec3 shadow;       /* m2: a mesh's projected area along each axis, counting hidden layers too */
    int body;          /* a body that it is part of */
    bool is_ground;    /* others stand on it, so it joins no group */
    bool has_siblings; /* its mesh has other objects */
    int32_t group;     /* after components_group(): the index of its own */
} Component;

/* Starts as {0}. Free it whatever the outcome of what follows. */
typedef struct {
    Component *items;
    int64_t count, capacity;
} Components;

MUST_CHECK Status components_add(Components *components, Component component, Error *error);

/* Appends one component to `groups` for each set whose bounds overlap, or come within `gap` of that. One with
 * empty bounds gets the group -1. */
MUST_CHECK Status components_group(Components *components, double gap, Components *groups, Error *error);

void components_free(Components *components);

#endif
