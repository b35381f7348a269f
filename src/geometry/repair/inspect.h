/* What a mesh encloses and what is wrong with it, apart from any case. */
#ifndef SQUALL_GEOMETRY_REPAIR_INSPECT_H
#define SQUALL_GEOMETRY_REPAIR_INSPECT_H

#include "geometry/repair/repaired_mesh.h"

/* Lengths are in the file's own units. It owns no memory. */
typedef struct {
    Bounds bounds;
    double volume;           /* the sum over shells, with small holes filled; 0 if there are only sheets */
    bool watertight;         /* there is a shell, and no edge is open */
    RepairCounts counts;     /* in free air, with the wind along x */
    int64_t closable_sheets; /* those that are solid once faces of a tunnel cover their bottom or ends */
} MeshReport;

MUST_CHECK Status mesh_inspect(const Mesh *mesh, MeshReport *report, Error *error);

#endif
