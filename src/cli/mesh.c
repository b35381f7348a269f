/* squall mesh: describes a mesh file and its defects. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "geometry/repair/inspect.h"
#include "io/json.h"

static const struct {
    const char *key, *label;
    size_t offset;
} defects[] = {
    {"open_edges", "open edges", offsetof(MeshReport, open_edges)},
    {"non_manifold_edges", "edges with three or more triangles", offsetof(MeshReport, non_manifold_edges)},
    {"duplicate_triangles", "duplicate triangles", offsetof(MeshReport, duplicate_triangles)},
    {"degenerate_triangles", "triangles of no area", offsetof(MeshReport, degenerate_triangles)},
    {"reversed_triangles", "reversed triangles", offsetof(MeshReport, reversed_triangles)},
};

static int64_t defect_count(const MeshReport *report, int defect)
{
    return *(const int64_t *)((const char *)report + defects[defect].offset);
}

static json_t *describe(const MeshReport *report)
{
    json_t *parts = json_array();
    for (int i = 0; i < report->part_count; i++)
        parts = json_with_item(parts, json_pack("{sssI}", "name", report->parts[i].name, "triangles",
                                                (json_int_t)report->parts[i].triangles));
    json_t *object = json_pack("{sIsosososbsosIsI}", "triangles", (json_int_t)report->triangles, "min",
                               json_point(report->min), "max", json_point(report->max), "volume",
                               json_figure(report->volume), "watertight", report->watertight, "parts", parts,
                               "shells", (json_int_t)report->shells, "sheets", (json_int_t)report->sheets);
    json_t *others = json_array();
    for (int64_t at = 0; at < report->other_names.length;
         at += (int64_t)strlen(report->other_names.data + at) + 1)
        others = json_with_item(others, json_string(report->other_names.data + at));
    object = json_with(object, "other_names", others);
    object = json_with(object, "closable_sheets", json_integer(report->closable_sheets));
    object = json_with(object, "remarks", json_string(report->remarks.data));
    for (int i = 0; i < COUNT_OF(defects); i++)
        object = json_with(object, defects[i].key, json_integer(defect_count(report, i)));
    return object;
}

static void print_report(const char *path, const MeshReport *report)
{
    const double *min = report->min.v, *max = report->max.v;
    printf("%s: %" PRId64 " triangles, %s\n", path, report->triangles,
           report->watertight ? "watertight" : "not watertight");
    printf("From (%.8g, %.8g, %.8g) to (%.8g, %.8g, %.8g), in the file's units\n", min[0], min[1], min[2],
           max[0], max[1], max[2]);
    printf("Volume %.6g; solid shells %" PRId64 ", thin sheets %" PRId64 "\n", report->volume, report->shells,
           report->sheets);
    if (report->closable_sheets > 0)
        printf("Sheets that are solid once the tunnel's faces cover their bottom or ends: %" PRId64 "\n",
               report->closable_sheets);
    if (report->remarks.length > 0)
        printf("Note: %s\n", report->remarks.data);
    for (int i = 0; i < COUNT_OF(defects); i++)
        if (defect_count(report, i) > 0)
            printf("Found %s: %" PRId64 "\n", defects[i].label, defect_count(report, i));
    puts("Parts, with their triangles:");
    for (int i = 0; i < report->part_count; i++)
        printf("  %9" PRId64 "  %s\n", report->parts[i].triangles, report->parts[i].name);
    for (int64_t at = 0; at < report->other_names.length;
         at += (int64_t)strlen(report->other_names.data + at) + 1)
        printf("%s  %s\n", at == 0 ? "Other names that `parts` can pick:\n" : "",
               report->other_names.data + at);
}

Status command_mesh(Job *job, const Options *options, Error *error)
{
    MeshReport report = {0};
    Status status = comm_agree(job->comm, mesh_inspect(options->file, &report, error), error);
    if (status == STATUS_OK && options->json)
        status = print_json(job->comm, describe(&report), error);
    else if (status == STATUS_OK && job->comm->rank == 0)
        print_report(options->file, &report);
    mesh_report_free(&report);
    return status;
}
