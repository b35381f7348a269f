#include "geometry/repair/inspect.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/mesh/read.h"
#include "geometry/repair/repaired_mesh.h"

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

static void report_counts(const RepairCounts *counts, double scale, MeshReport *report)
{
    report->volume = counts->volume / (scale * scale * scale);
    report->watertight = counts->open_edges == 0 && counts->shells > 0;
    report->open_edges = counts->open_edges;
    report->non_manifold_edges = counts->non_manifold_edges;
    report->duplicate_triangles = counts->duplicate_triangles;
    report->degenerate_triangles = counts->degenerate_triangles;
    report->reversed_triangles = counts->reversed_triangles;
    report->shells = counts->shells;
    report->sheets = counts->sheets;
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

static Status report_surface(const Mesh *mesh, MeshReport *report, Error *error)
{
    Bounds bounds = bounds_empty();
    for (int64_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            bounds_include(&bounds, mesh->vertices[mesh->triangles[i].vertex[corner]]);
    report->triangles = mesh->triangle_count;
    report->min = bounds.min;
    report->max = bounds.max;

    const Placement placement = fit_to_points(bounds);
    RepairCounts counts;
    TRY(count_repairs(mesh, &placement, bounds_everywhere(), &counts, error));
    report_counts(&counts, placement.scale, report);
    if (report->sheets > 0)
        TRY(count_repairs(mesh, &placement, flow_between_ends(bounds, placement.scale), &counts, error));
    report->closable_sheets = size_max(report->sheets - counts.sheets, 0);
    return STATUS_OK;
}

static Status report_parts(const Mesh *mesh, MeshReport *report, Error *error)
{
    TRY(ALLOCATE(report->parts, mesh->part_count, error));
    report->part_count = (int)mesh->part_count;
    for (int part = 0; part < report->part_count; part++) {
        report->parts[part].triangles = mesh->parts[part].triangle_count;
        TRY(memory_copy_string(&report->parts[part].name, mesh_part_name(mesh, part), error));
    }
    text_append(&report->remarks, "%s", mesh->remarks.length > 0 ? mesh->remarks.data : "");
    TRY(text_check(&report->remarks, error));
    return mesh_list_other_names(mesh, &report->other_names, error);
}

Status mesh_describe(const Mesh *mesh, MeshReport *report, Error *error)
{
    *report = (MeshReport){0};
    Status status = report_surface(mesh, report, error);
    if (status == STATUS_OK)
        status = report_parts(mesh, report, error);
    if (status != STATUS_OK)
        mesh_report_free(report);
    return status;
}

Status mesh_inspect(const char *path, MeshReport *report, Error *error)
{
    *report = (MeshReport){0};
    Mesh mesh = {0};
    Status status = mesh_read(path, &mesh, error);
    if (status == STATUS_OK)
        status = mesh_describe(&mesh, report, error);
    mesh_free(&mesh);
    return status;
}

void mesh_report_free(MeshReport *report)
{
    for (int part = 0; part < report->part_count; part++)
        free(report->parts[part].name);
    free(report->parts);
    text_free(&report->other_names);
    text_free(&report->remarks);
    *report = (MeshReport){0};
}
