#include "output/surface_canvas.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "output/folder.h"
#include "output/surface_file.h"

Status surface_canvas_create(SurfaceCanvas *canvas, const Case *spec, const Skin *skin, bool has_fine,
                             Error *error)
{
    *canvas = (SurfaceCanvas){.spec = spec, .skin = skin, .has_fine = has_fine};
    return ALLOCATE(canvas->paints, skin->shown_count, error);
}

void surface_canvas_free(SurfaceCanvas *canvas)
{
    skin_free(&canvas->fine);
    free(canvas->paints);
    free(canvas->fine_paints);
}

static Vec3 blend_vectors(Vec3 mean, Vec3 value, double share)
{
    return vec3_add(mean, vec3_scale(vec3_subtract(value, mean), share));
}

static void blend(Paint *paint, const SurfaceValues *values, double area)
{
    SurfaceValues *mean = &paint->values;
    paint->area += area;
    const double share = area / paint->area;
    mean->cp += share * (values->cp - mean->cp);
    mean->cf = blend_vectors(mean->cf, values->cf, share);
    mean->cp_correction += share * (values->cp_correction - mean->cp_correction);
    mean->cf_correction = blend_vectors(mean->cf_correction, values->cf_correction, share);
    mean->y_plus += share * (values->y_plus - mean->y_plus);
}

Status surface_canvas_paint(SurfaceCanvas *canvas, const Shred *shred, const SurfaceValues *values,
                            Error *error)
{
    blend(&canvas->paints[shred->triangle], values, polygon_area(&shred->polygon));
    if (!canvas->has_fine)
        return STATUS_OK;
    Skin *fine = &canvas->fine;
    TRY(skin_add_polygon(fine, &shred->polygon, canvas->skin->triangles[shred->triangle].part, error));
    TRY(RESERVE(canvas->fine_paints, canvas->fine_capacity, fine->triangle_count, error));
    for (; fine->shown_count < fine->triangle_count; fine->shown_count++)
        canvas->fine_paints[fine->shown_count] = (Paint){*values, HUGE_VAL};
    return STATUS_OK;
}

static void add_name(Text *names, const char *name)
{
    text_append_bytes(names, name, strlen(name) + 1);
}

static Status name_bodies_and_parts(const SurfaceCanvas *canvas, SurfaceFile *file, Error *error)
{
    for (; file->body_count < canvas->spec->body_count; file->body_count++)
        add_name(&file->body_names, canvas->spec->bodies[file->body_count].name);
    for (; file->part_count < canvas->skin->part_count; file->part_count++)
        add_name(&file->part_names, canvas->skin->parts[file->part_count].name);
    TRY(text_check(&file->body_names, error));
    return text_check(&file->part_names, error);
}

static Status fill_file(const SurfaceCanvas *canvas, const Skin *skin, const Paint *paints, SurfaceFile *file,
                        Error *error)
{
    *file = (SurfaceFile){.point_count = skin->points.count, .triangle_count = skin->shown_count};
    TRY(surface_file_allocate(file, error));
    for (int32_t i = 0; i < file->point_count; i++) {
        file->points[i] = skin_point(skin, i);
        if (canvas->spec->dimensions == 2)
            file->points[i].v[2] /= canvas->spec->grid.cell;
    }
    for (int64_t i = 0; i < file->triangle_count; i++) {
        const Polygon triangle = skin_polygon(skin, i);
        const SurfaceValues *values = &paints[i].values;
        memcpy(file->corners[i], skin->triangles[i].corner, sizeof *file->corners);
        file->part[i] = skin->triangles[i].part;
        file->body[i] = canvas->skin->parts[file->part[i]].body;
        file->wetted[i] = paints[i].area > 0 ? (float)fmin(paints[i].area / polygon_area(&triangle), 1) : 0;
        file->cp[i] = (float)values->cp;
        file->cp_correction[i] = (float)values->cp_correction;
        file->y_plus[i] = (float)values->y_plus;
        for (int axis = 0; axis < 3; axis++) {
            file->cf[i][axis] = (float)values->cf.v[axis];
            file->cf_correction[i][axis] = (float)values->cf_correction.v[axis];
        }
    }
    return name_bodies_and_parts(canvas, file, error);
}

static Status write_skin(const SurfaceCanvas *canvas, const Skin *skin, const Paint *paints, const char *path,
                         int64_t *bytes, Error *error)
{
    SurfaceFile file;
    struct stat written;
    Status status = fill_file(canvas, skin, paints, &file, error);
    if (status == STATUS_OK)
        status = surface_file_write(&file, path, error);
    *bytes += stat(path, &written) == 0 ? written.st_size : 0;
    surface_file_free(&file);
    return status;
}

Status surface_canvas_write(const SurfaceCanvas *canvas, const char *folder, int64_t *bytes, Error *error)
{
    *bytes = 0;
    if (canvas->has_fine)
        TRY(write_skin(canvas, &canvas->fine, canvas->fine_paints,
                       folder_path(folder, SURFACE_FINE_FILE_NAME, "").text, bytes, error));
    return write_skin(canvas, canvas->skin, canvas->paints, folder_path(folder, SURFACE_FILE_NAME, "").text,
                      bytes, error);
}
