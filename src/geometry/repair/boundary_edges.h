/* Directed edges at which a surface ends. As many leave each point as reach it. */
#ifndef SQUALL_GEOMETRY_REPAIR_BOUNDARY_EDGES_H
#define SQUALL_GEOMETRY_REPAIR_BOUNDARY_EDGES_H

#include "base/sizes.h"
#include "base/triple_set.h"

/* What lies across one side of a facet. */
typedef enum {
    SIDE_OPEN,     /* nothing */
    SIDE_PAIRED,   /* one other facet */
    SIDE_CRACK,    /* one other facet, after a narrow gap */
    SIDE_JUNCTION, /* several, or one that cannot be oriented to match */
} SideKind;

typedef struct {
    int32_t from, to; /* points, in the direction that the facet runs */
    int32_t facet;
    int32_t group; /* edges cancel only within a group */
    SideKind kind;
} BoundaryEdge;

typedef struct {
    BoundaryEdge *edges;
    int64_t count;
} Boundary;

/* The same for both directions. */
static inline Triple edge_key(int32_t from, int32_t to, int32_t group)
{
    return (Triple){{size_min(from, to), size_max(from, to), group}};
}

/* Removes pairs of opposite edges, and edges from a point to itself. */
MUST_CHECK Status boundary_cancel(Boundary *boundary, Error *error);

#endif
