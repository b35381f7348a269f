#include "output/surface/surface_accumulator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "case/site.h"
#include "io/folder.h"
#include "io/surface_file.h"

Status surface_accumulator_create(SurfaceAccumulator *accumulator, const Case *spec,
                                  const OutputMesh *output_mesh, bool has_fine, Error *error)
{
    *accumulator = (SurfaceAccumulator){.spec = spec, .output_mesh = output_mesh, .has_fine = has_fine};
    return ALLOCATE(accumulator->means, output_mesh->shown_count, error);
}

void surface_accumulator_free(SurfaceAccumulator *accumulator)
{
    output_mesh_free(&accumulator->fine);
    free(accumulator->means);
    free(accumulator->fine_means);
}

static Vec3 blend_vectors(Vec3 mean, Vec3 value, double share)
{
    return vec3_add(mean, vec3_scale(vec3_subtract(value, mean), share));
}

static void blend(TriangleMean *triangle, const SurfaceValues *values, double area)
{
    SurfaceValues *mean = &triangle->values;
    triangle->area += area;
    const double share = area / triangle->area;
    mean->cp += share * (values->cp - mean->cp);
    mean->cp_rms += share * (values->cp_rms - mean->cp_rms);
    mean->cp_min += share * (values->cp_min - mean->cp_min);
    mean->cp_max += share * (values->cp_max - mean->cp_max);
    mean->cf = blend_vectors(mean->cf, values->cf, share);
    mean->y_plus += share * (values->y_plus - mean->y_plus);
}

Status surface_accumulator_add(SurfaceAccumulator *accumulator, const Fragment *fragment,
                               const SurfaceValues *values, Error *error)
{
    if (values)
        blend(&accumulator->means[fragment->triangle], values, polygon_area(&fragment->polygon));
    if (!accumulator->has_fine)
        return STATUS_OK;
    OutputMesh *fine = &accumulator->fine;
    TRY(output_mesh_add_polygon(fine, &fragment->polygon,
                                accumulator->output_mesh->triangles[fragment->triangle].part, error));
    TRY(RESERVE(accumulator->fine_means, accumulator->fine_capacity, fine->triangle_count, error));
    for (; fine->shown_count < fine->triangle_count; fine->shown_count++)
        accumulator->fine_means[fine->shown_count] =
            values ? (TriangleMean){*values, HUGE_VAL} : (TriangleMean){0};
    return STATUS_OK;
}

static void add_name(Text *names, const char *name)
{
    text_append_bytes(names, name, strlen(name) + 1);
}

static Status name_bodies_and_parts(const SurfaceAccumulator *accumulator, SurfaceFile *file, Error *error)
{
    for (; file->body_count < accumulator->spec->body_count; file->body_count++)
        add_name(&file->body_names, accumulator->spec->bodies[file->body_count].name);
    for (; file->part_count < accumulator->output_mesh->part_count; file->part_count++)
        add_name(&file->part_names, accumulator->output_mesh->parts[file->part_count].name);
    TRY(text_check(&file->body_names, error));
    return text_check(&file->part_names, error);
}

static Status fill_file(const SurfaceAccumulator *accumulator, const OutputMesh *output_mesh,
                        const TriangleMean *means, SurfaceFile *file, Error *error)
{
    *file = (SurfaceFile){.point_count = output_mesh->points.count,
                          .triangle_count = output_mesh->shown_count,
                          .peak_time = accumulator->peak_time};
    TRY(surface_file_allocate(file, error));
    for (int32_t i = 0; i < file->point_count; i++) {
        file->points[i] = output_mesh_point(output_mesh, i);
        if (accumulator->spec->dimensions == 2)
            file->points[i].v[2] /= accumulator->spec->grid.cell;
    }
    for (int64_t i = 0; i < file->triangle_count; i++) {
        const Polygon triangle = output_mesh_polygon(output_mesh, i);
        const SurfaceValues *values = &means[i].values;
        memcpy(file->corners[i], output_mesh->triangles[i].corner, sizeof *file->corners);
        file->part[i] = output_mesh->triangles[i].part;
        file->body[i] = accumulator->output_mesh->parts[file->part[i]].body;
        file->wetted[i] = means[i].area > 0 ? (float)fmin(means[i].area / polygon_area(&triangle), 1) : 0;
        file->cp[i] = (float)values->cp;
        file->cp_rms[i] = (float)values->cp_rms;
        file->cp_min[i] = (float)values->cp_min;
        file->cp_max[i] = (float)values->cp_max;
        file->y_plus[i] = (float)values->y_plus;
        for (int axis = 0; axis < 3; axis++)
            file->cf[i][axis] = (float)values->cf.v[axis];
    }
    return name_bodies_and_parts(accumulator, file, error);
}

static Status write_output_mesh(const SurfaceAccumulator *accumulator, const OutputMesh *output_mesh,
                                const TriangleMean *means, const char *path, int64_t *bytes, Error *error)
{
    SurfaceFile file;
    struct stat written;
    Status status = fill_file(accumulator, output_mesh, means, &file, error);
    if (status == STATUS_OK) {
        surface_file_turn(&file, accumulator->spec->reference.centre, -site_turn(accumulator->spec));
        status = surface_file_write(&file, path, error);
    }
    *bytes += stat(path, &written) == 0 ? written.st_size : 0;
    surface_file_free(&file);
    return status;
}

Status surface_accumulator_write(const SurfaceAccumulator *accumulator, const char *folder, int64_t *bytes,
                                 Error *error)
{
    *bytes = 0;
    if (accumulator->has_fine)
        TRY(write_output_mesh(accumulator, &accumulator->fine, accumulator->fine_means,
                              folder_path(folder, SURFACE_FINE_FILE_NAME, "").text, bytes, error));
    return write_output_mesh(accumulator, accumulator->output_mesh, accumulator->means,
                             folder_path(folder, SURFACE_FILE_NAME, "").text, bytes, error);
}
