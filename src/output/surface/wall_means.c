#include "output/surface/wall_means.h"

#include <stdlib.h>

#include "base/memory.h"
#include "wall_model/wall_model.h"

enum { BIN_SIZE = 4, IMAGE_DEPTH = 4 }; /* cells */

Vec3 point_in_finer_cells(const Nest *nest, Vec3 point, int levels)
{
    for (int axis = 0; axis < (nest_is_2d(nest) ? 2 : 3); axis++)
        point.v[axis] = ldexp(point.v[axis], levels);
    return point;
}

typedef struct {
    WallMean *items;
    int64_t count, capacity;
} MeanList;

/* Without images, a mean beside a periodic face or a symmetry plane would be one-sided. */
static Status add_images(MeanList *list, const Grid *grid, int axis, Error *error)
{
    const int32_t length = (int32_t)grid->cells[axis];
    for (int64_t i = 0, count = list->count; i < 2 * count; i++) {
        const int side = (int)(i % 2);
        const FaceKind face = grid->faces[axis][side];
        WallMean image = list->items[i / 2];
        const bool is_near = (side ? length - 1 - image.cell[axis] : image.cell[axis]) < IMAGE_DEPTH;
        if (!is_near || (face != FACE_PERIODIC && !face_is_mirror(face)))
            continue;
        if (face == FACE_PERIODIC) {
            image.cell[axis] += side ? -length : length;
        } else {
            image.cell[axis] = 2 * side * length - 1 - image.cell[axis];
            link_group_mean_mirror(&image, axis);
        }
        TRY(RESERVE(list->items, list->capacity, list->count + 1, error));
        list->items[list->count++] = image;
    }
    return STATUS_OK;
}

static Vec3 hit_of(const WallMean *mean)
{
    return vec3_add(vec3(mean->cell[0] + 0.5, mean->cell[1] + 0.5, mean->cell[2] + 0.5),
                    vec3_of_floats(mean->hit));
}

static Box bins_round(Vec3 point, double reach)
{
    Box bins = {.hi = {1}};
    for (int axis = 1; axis < 3; axis++) {
        bins.lo[axis] = (int64_t)floor((point.v[axis] - reach) / BIN_SIZE);
        bins.hi[axis] = (int64_t)floor((point.v[axis] + reach) / BIN_SIZE) + 1;
    }
    return bins;
}

static int64_t bin_of(const WallMeans *means, const WallMean *mean)
{
    return box_offset(means->bins, bins_round(hit_of(mean), 0).lo);
}

static int compare_along_x(const void *a, const void *b)
{
    const double first = hit_of(a).v[0], second = hit_of(b).v[0];
    return (first > second) - (first < second);
}

static Status sort_into_bins(WallMeans *means, const MeanList *list, Error *error)
{
    Bounds hits = bounds_empty();
    for (int64_t i = 0; i < list->count; i++)
        bounds_include(&hits, hit_of(&list->items[i]));
    for (int axis = 0; axis < 3 && list->count > 0; axis++) {
        means->bins.lo[axis] = bins_round(hits.min, 0).lo[axis];
        means->bins.hi[axis] = bins_round(hits.max, 0).hi[axis];
    }
    TRY(ALLOCATE(means->first, box_cells(means->bins) + 1, error));
    TRY(ALLOCATE(means->means, list->count, error));
    for (int64_t i = 0; i < list->count; i++)
        means->first[bin_of(means, &list->items[i])]++;
    for (int64_t bin = 0; bin < box_cells(means->bins); bin++)
        means->first[bin + 1] += means->first[bin];
    for (int64_t i = 0; i < list->count; i++)
        means->means[--means->first[bin_of(means, &list->items[i])]] = list->items[i];
#pragma omp parallel for schedule(dynamic, 64) if (list->count > SIZE_WORTH_THREADS)
    for (int64_t bin = 0; bin < box_cells(means->bins); bin++)
        qsort(means->means + means->first[bin], (size_t)(means->first[bin + 1] - means->first[bin]),
              sizeof(WallMean), compare_along_x);
    TRY(ALLOCATE(means->hits, list->count, error));
    for (int64_t i = 0; i < list->count; i++)
        means->hits[i] = hit_of(&means->means[i]);
    return STATUS_OK;
}

/* `chosen` has room for the index of every link group. */
static Status build(WallMeans *means, const Case *spec, const Lattice *finest, const WallRecord *record,
                    int *chosen, MeanList *list, Error *error)
{
    SurfaceMotion motions[CASE_MAX_BODIES];
    for (int body = 0; body < spec->body_count; body++)
        motions[body] = surface_motion_of(spec, finest, means->scene, SURFACE_FIRST_BODY + body);
    for (int i = 0; i < record->count; i++)
        if (record->link_groups[i].level == means->level)
            chosen[list->count++] = i;
    TRY(RESERVE(list->items, list->capacity, list->count, error));
#pragma omp parallel for if (list->count > SIZE_WORTH_THREADS)
    for (int64_t i = 0; i < list->count; i++)
        list->items[i] =
            means->is_modelled
                ? link_group_mean_modelled(record, chosen[i])
                : link_group_mean_resolved(record, chosen[i], &motions[record->link_groups[chosen[i]].body]);
    for (int32_t i = 0; i < list->count; i++)
        list->items[i].source = i;
    TRY(ALLOCATE(means->coverage, means->is_modelled ? list->count : 0, error));
    for (int axis = 0; axis < (nest_is_2d(means->nest) ? 2 : 3); axis++)
        TRY(add_images(list, &means->nest->grids[means->level], axis, error));
    return sort_into_bins(means, list, error);
}

Status wall_means_create(WallMeans *means, int level, const Case *spec, const Lattice *finest,
                         const Scene *scene, const WallRecord *record, Error *error)
{
    *means = (WallMeans){
        .scene = scene, .nest = &spec->nest, .level = level, .is_modelled = wall_model_is_used(spec)};
    MeanList list = {0};
    int *chosen;
    TRY(ALLOCATE(chosen, record->count, error));
    const Status status = build(means, spec, finest, record, chosen, &list, error);
    free(chosen);
    free(list.items);
    return status;
}

void wall_means_free(WallMeans *means)
{
    free(means->first);
    free(means->means);
    free(means->hits);
    free(means->coverage);
}

static void visit_bin(const WallMeans *means, int64_t bin, Vec3 point, double radius, WallMeanVisitor *visit,
                      void *context)
{
    int64_t i = means->first[bin];
    const int64_t end = means->first[bin + 1];
    for (int64_t beyond = end; i < beyond;) {
        const int64_t middle = (i + beyond) / 2;
        if (means->hits[middle].v[0] - point.v[0] < -radius)
            i = middle + 1;
        else
            beyond = middle;
    }
    for (; i < end && means->hits[i].v[0] - point.v[0] < radius; i++) {
        const Vec3 offset = vec3_subtract(means->hits[i], point);
        if (vec3_dot(offset, offset) < radius * radius)
            visit(context, &means->means[i], offset);
    }
}

void wall_means_visit(const WallMeans *means, Vec3 point, double radius, WallMeanVisitor *visit,
                      void *context)
{
    const Box bins = box_intersection(bins_round(point, radius), means->bins);
    for (int64_t z = bins.lo[2]; z < bins.hi[2] && box_cells(bins) > 0; z++)
        for (int64_t y = bins.lo[1]; y < bins.hi[1]; y++)
            visit_bin(means, box_offset(means->bins, (int64_t[]){0, y, z}), point, radius, visit, context);
}
