/* What a mesh file holds and what is wrong with it, apart from any case. */
#ifndef SQUALL_GEOMETRY_REPAIR_INSPECT_H
#define SQUALL_GEOMETRY_REPAIR_INSPECT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"
#include "geometry/mesh/mesh.h"

typedef struct {
    char *name; /* valid UTF-8 without control characters */
    int64_t triangles;
} PartReport;

/* Lengths are in the file's own units. */
typedef struct {
    int64_t triangles;
    Vec3 min, max;
    double volume;   /* the sum over shells, with small holes filled; 0 if there are only sheets */
    bool watertight; /* there is a shell, and no edge is open */
    PartReport *parts;
    int part_count;
    Text other_names; /* that pick triangles too, each with its final zero */
    Text remarks;

    int64_t open_edges;           /* with one triangle */
    int64_t non_manifold_edges;   /* with three or more */
    int64_t duplicate_triangles;  /* repeats of an earlier one, facing either way */
    int64_t degenerate_triangles; /* of no area */
    int64_t reversed_triangles;   /* facing inwards, or against the rest of their sheet */
    int64_t shells;               /* pieces that enclose a solid */
    int64_t sheets;               /* pieces that are thin walls in free air, with the wind along x */
    int64_t closable_sheets;      /* those that are solid once faces of a tunnel cover their bottom or ends */
} MeshReport;

/* On failure nothing is left to free. */
MUST_CHECK Status mesh_inspect(const char *path, MeshReport *report, Error *error);
MUST_CHECK Status mesh_describe(const Mesh *mesh, MeshReport *report, Error *error);
void mesh_report_free(MeshReport *report);

#endif
