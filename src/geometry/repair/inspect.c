#include "geometry/repair/inspect.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Without a grid, the mesh spans up to 2^16 imaginary cells. So gaps of about 2e-5 of its size are closed,
 * which is what printing six digits leaves. The scale is a power of two, to keep round figures round. */
static Placement fit_to_points(Bounds bounds)
{
    const Vec3 size = bounds_size(bounds);
    int exponent;
    frexp(fmax(fmax(size.v[0], size.v[1]), fmax(size.v[2], 1 / MESH_MAX_COORDINATE)), &exponent);
    const double scale = ldexp(POINT_UNITS, 16 - exponent);
    return placement_unturned(scale, vec3_scale(bounds.min, -scale));
}

static Status count_repairs(const Mesh *mesh, const Placement *placement, Bounds flow, RepairCounts *counts,
                            Error *error)
{
    uint16_t *all_in_one_body;
    TRY(ALLOCATE(all_in_one_body, mesh->part_count, error));
    RepairedMesh surface = {0};
    const Status status =
        repaired_mesh_create(mesh, all_in_one_body, (HoleRules){&(Body){.holes = HOLES_AUTO}, vec3(1, 0, 0)},
                             placement, flow, &surface, error);
    *counts = surface.counts;
    repaired_mesh_free(&surface);
    free(all_in_one_body);
    return status;
}

/* In the tightest tunnel that the mesh could span, in point units. */
static Bounds flow_between_ends(Bounds bounds, double scale)
{
    Bounds flow = bounds_everywhere();
    for (int axis = 1; axis < 3; axis++) {
        const double size = scale * bounds_size(bounds).v[axis];
        if (size > 4 * POINT_UNITS) {
            flow.min.v[axis] = POINT_UNITS;
            flow.max.v[axis] = size - POINT_UNITS;
        }
    }
    return flow;
}

Status mesh_inspect(const Mesh *mesh, MeshReport *report, Error *error)
{
    const Placement unmoved = placement_unturned(1, vec3(0, 0, 0));
    const Bounds bounds = mesh_bounds(mesh, NULL, &unmoved);
    const Placement placement = fit_to_points(bounds);
    const double scale = placement.scale;
    RepairCounts counts;
    TRY(count_repairs(mesh, &placement, bounds_everywhere(), &counts, error));
    RepairCounts in_tunnel = counts;
    if (counts.sheets > 0)
        TRY(count_repairs(mesh, &placement, flow_between_ends(bounds, scale), &in_tunnel, error));
    *report = (MeshReport){.bounds = bounds,
                           .volume = counts.volume / (scale * scale * scale),
                           .watertight = counts.open_edges == 0 && counts.shells > 0,
                           .counts = counts,
                           .closable_sheets = size_max(counts.sheets - in_tunnel.sheets, 0)};
    return STATUS_OK;
}
