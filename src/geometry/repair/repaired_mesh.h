/* A mesh made fit for deciding inside and outside: welded, oriented outwards, and sorted into shells, whose
 * holes are filled, and sheets. No triangle of the file is moved. */
#ifndef SQUALL_GEOMETRY_REPAIR_REPAIRED_MESH_H
#define SQUALL_GEOMETRY_REPAIR_REPAIRED_MESH_H

#include "geometry/mesh/mesh.h"
#include "geometry/mesh/point.h"

enum { NO_BODY = UINT16_MAX };

/* Together, the facets that are not sheets are closed: each edge is run as often one way as the other. */
typedef enum {
    FACET_SHELL,  /* cuts links and bounds a solid */
    FACET_SHEET,  /* only cuts links */
    FACET_FILLER, /* only bounds a solid, across a hole or crack */
} FacetRole;

typedef struct {
    int32_t corner[3];
    int32_t piece;    /* its patch, and later its shell or sheet */
    int32_t triangle; /* of the mesh; a filler has none */
    int32_t twin;     /* the first of its body's that repeats that one, or 0 */
    uint16_t body;
    uint8_t role;         /* a FacetRole */
    bool two_sided : 1;   /* the file has it facing both ways */
    bool bridges : 1;     /* a filler across a crack, not a hole */
    bool begins_hole : 1; /* the first of one hole's fillers, which follow each other */
    bool reversed : 1;    /* it now faces against the file */
} Facet;

typedef struct {
    int64_t open_edges;           /* with one triangle */
    int64_t non_manifold_edges;   /* with three or more */
    int64_t duplicate_triangles;  /* repeats of an earlier one, facing either way */
    int64_t degenerate_triangles; /* of no area */
    int64_t reversed_triangles;   /* facing inwards, or against the rest of their sheet */
    int64_t shells, sheets;       /* pieces that enclose a solid, and those that are thin walls */
    int64_t filled_shells;        /* those with holes in the flow */
    int64_t ducts;                /* the sheets that are tubes along the wind, with both ends in the flow */
    double volume;                /* in cubed point units */
} RepairCounts;

typedef struct {
    Point *points;
    int64_t point_count;
    Facet *facets;
    int64_t facet_count, facet_capacity;
    RepairCounts counts;
} RepairedMesh;

/* What decides whether a piece with holes is closed. */
typedef struct {
    const Body *bodies; /* as facets number them */
    Vec3 stream; /* the wind's direction if the body had no incidence or yaw, so that a sweep is judged alike
                  */
} HoleRules;

/* Takes each part whose entry in `body_of_part` is not NO_BODY. The placement gives point units, and must
 * keep those parts within POINT_MAX_CELLS. Only holes within `flow` count against a shell.
 * The surface starts as {0}, and the caller frees it whatever the outcome. */
MUST_CHECK Status repaired_mesh_create(const Mesh *mesh, const uint16_t *body_of_part, HoleRules rules,
                                       const Placement *placement, Bounds flow, RepairedMesh *surface,
                                       Error *error);
void repaired_mesh_free(RepairedMesh *surface);

static inline void facet_corners(const RepairedMesh *surface, const Facet *facet, Point corner[3])
{
    for (int i = 0; i < 3; i++)
        corner[i] = surface->points[facet->corner[i]];
}

/* The same in floating point, with `scale` for each point unit. */
static inline void facet_positions(const RepairedMesh *surface, const Facet *facet, double scale,
                                   Vec3 corner[3])
{
    for (int i = 0; i < 3; i++)
        corner[i] = vec3_scale(point_position(surface->points[facet->corner[i]]), scale);
}

/* The area of the facet's part within `bounds`, in squared point units. */
double facet_area_within(const RepairedMesh *surface, const Facet *facet, Bounds bounds);

#endif
