#include "output/surface/wall_means.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/query/visibility.h"
#include "solver/block/scalar_bits.h"
#include "solver/boundary/wall_motion.h"
#include "wall_model/wall_model.h"

/* In cells. Less lets the staircase show, and more blunts the peaks. */
static const double smoothing_radius = 3;

/* The kernel is flattened along the normal by this factor, to exclude a nearby parallel wall. */
static const double flattening = 2;

/* In cells. A wet wall has a cell within a link's length. */
static const double visibility_reach = 1.8, standoff = 0.03;

enum { BIN_SIZE = 4, IMAGE_DEPTH = 4 }; /* cells */

/* No term reaches 2^5 x 2^VALUE_BITS x FULL_WEIGHT, so hundreds of them cannot overflow. */
enum { VALUE_BITS = 36, FULL_WEIGHT = 1 << 12 };

static Vec3 vec3_of_integers(const int64_t v[3])
{
    return vec3((double)v[0], (double)v[1], (double)v[2]);
}

Vec3 point_in_finer_cells(const Nest *nest, Vec3 point, int levels)
{
    for (int axis = 0; axis < (nest_is_2d(nest) ? 2 : 3); axis++)
        point.v[axis] = ldexp(point.v[axis], levels);
    return point;
}

static Vec3 mean_force(const WallRecord *record, int link_group)
{
    const double steps = record->steps * nest_substeps(record->nest, record->link_groups[link_group].level);
    Vec3 force;
    for (int axis = 0; axis < 3; axis++)
        force.v[axis] = number_from_sum(record->sums[link_group].force[axis], LOAD_BITS) / steps;
    return force;
}

static double sample_unit(const WallRecord *record)
{
    return 1 / (record->samples * (double)(INT64_C(1) << SAMPLE_BITS));
}

Vec3 wall_record_weighted_force(const WallRecord *record, int link_group)
{
    const WallLinkGroup *group = &record->link_groups[link_group];
    const double density = (double)record->sums[link_group].density * sample_unit(record);
    return vec3_add(vec3_scale(mean_force(record, link_group), (double)group->weight),
                    vec3_scale(vec3_of_floats(group->closure), density));
}

static void sum_links(uint32_t links, WallMean *mean)
{
    int cover = 0, third_moments[THIRD_MOMENTS] = {0};
    for (; links; links &= links - 1) {
        const int link = __builtin_ctz(links), area = link_area(link);
        const int c[3] = {link_step(link, 0), link_step(link, 1), link_step(link, 2)};
        cover += area;
        for (int i = 0; i < THIRD_MOMENT_XYZ; i++)
            third_moments[i] += area * c[i / 3] * c[i / 3] * c[i % 3];
        third_moments[THIRD_MOMENT_XYZ] += area * c[0] * c[1] * c[2];
    }
    mean->cover = (int16_t)cover;
    for (int i = 0; i < THIRD_MOMENTS; i++)
        mean->third_moments[i] = (int8_t)third_moments[i];
}

/* The index of the sum over c_i c_j c_k in `third_moments`. */
static int third_moment_index(int i, int j, int k)
{
    return i == j ? 3 * i + k : i == k ? 3 * i + j : j == k ? 3 * j + i : THIRD_MOMENT_XYZ;
}

static Vec3 staircase_area(const WallMean *mean)
{
    return vec3_scale(vec3(mean->third_moments[0], mean->third_moments[4], mean->third_moments[8]),
                      -1.0 / LINK_AREA_UNITS);
}

/* The motion is in the finest level's units. */
static Vec3 wall_velocity(const Nest *nest, const WallLinkGroup *link_group, const SurfaceMotion *motion)
{
    const Grid *grid = &nest->grids[link_group->level];
    const double size = 1 << link_group->level;
    Vec3 hit = vec3_of_floats(link_group->hit);
    for (int axis = 0; axis < 3; axis++) {
        hit.v[axis] += (double)(link_group->cell[axis] - surface_image_shift(grid, link_group->image, axis));
        hit.v[axis] = size * hit.v[axis] + (size - 1) / 2;
    }
    return link_group->is_held
               ? vec3(0, 0, 0)
               : vec3_add(motion->velocity, vec3_cross(motion->spin, vec3_subtract(hit, motion->centre)));
}

/* The force on the links from fluid that moves with the wall. It cancels along the staircase, but on one link
 * group of a spinning wall it can outweigh the friction. */
static Vec3 force_without_shear(const WallMean *mean, double pressure, Vec3 u)
{
    const Vec3 staircase = staircase_area(mean);
    Vec3 force =
        vec3_add(vec3_scale(staircase, vec3_dot(u, u) / 2 - pressure), vec3_scale(u, vec3_dot(staircase, u)));
    for (int term = 0; term < 27; term++) {
        const int i = term / 9, j = term / 3 % 3, k = term % 3;
        force.v[i] +=
            1.5 / LINK_AREA_UNITS * mean->third_moments[third_moment_index(i, j, k)] * u.v[j] * u.v[k];
    }
    return force;
}

/* On a no-slip wall, shear is the rest of a link group's force. On a modelled wall that is mostly staircase
 * noise, so the wall law's stress is used. */
static WallMean mean_of(const Case *spec, const WallRecord *record, int index, const SurfaceMotion *motions)
{
    const WallLinkGroup *link_group = &record->link_groups[index];
    const LinkGroupSums *sums = &record->sums[index];
    WallMean mean;
    sum_links(link_group->links, &mean);
    const double units = (double)(INT64_C(1) << VALUE_BITS), cover = (double)mean.cover / LINK_AREA_UNITS;
    const double pressure = (double)sums->density * sample_unit(record) / 3;
    const Vec3 wall = wall_velocity(record->nest, link_group, &motions[link_group->body]);
    const Vec3 shear =
        wall_model_is_used(spec)
            ? vec3_scale(vec3_of_integers(sums->stress), sample_unit(record) * cover)
            : vec3_subtract(mean_force(record, index), force_without_shear(&mean, pressure, wall));
    const Vec3 staircase = staircase_area(&mean),
               facing = vec3_length(staircase) > 0 ? vec3_unit(staircase) : staircase;
    mean.pressure = llrint(pressure * cover * units);
    for (int axis = 0; axis < 3; axis++) {
        mean.shear[axis] = llrint(shear.v[axis] * units);
        mean.cell[axis] = link_group->cell[axis];
        mean.hit[axis] = link_group->hit[axis];
        mean.facing[axis] = (float)facing.v[axis];
    }
    return mean;
}

static void mirror(WallMean *mean, int axis)
{
    mean->shear[axis] = -mean->shear[axis];
    mean->hit[axis] = -mean->hit[axis];
    mean->facing[axis] = -mean->facing[axis];
    for (int i = 0; i < THIRD_MOMENTS; i++)
        if (i == THIRD_MOMENT_XYZ || i % 3 == axis)
            mean->third_moments[i] = (int8_t)-mean->third_moments[i];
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
            mirror(&image, axis);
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
        list->items[i] = mean_of(spec, record, chosen[i], motions);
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
}

static Vec3 ray_origin(const SurfacePoint *point)
{
    return vec3_add(point->centre, vec3_scale(point->normal, standoff / 2));
}

static bool can_see(const WallMeans *means, const SurfacePoint *point, Vec3 target)
{
    return visibility_is_clear(means->scene, point->body,
                               point_in_finer_cells(means->nest, ray_origin(point), means->level),
                               point_in_finer_cells(means->nest, target, means->level));
}

static void add_mean(const WallMeans *means, const SurfacePoint *point, const WallMean *mean, Vec3 offset,
                     SmoothingSums *weighted)
{
    const Vec3 facing = vec3_of_floats(mean->facing);
    const double radius_squared = smoothing_radius * smoothing_radius;
    const double rise = vec3_dot(offset, point->normal), agreement = 2 * vec3_dot(facing, point->normal);
    const double nearness =
        1 - (vec3_dot(offset, offset) + (flattening * flattening - 1) * rise * rise) / radius_squared;
    int64_t weight = 0;
    if (nearness > 0 && agreement > 0)
        weight = (int64_t)(FULL_WEIGHT * nearness * nearness * nearness * (agreement < 1 ? agreement : 1));

    /* A centre may lie right on its wall, and then only its links tell which side it is on. */
    const Vec3 to_cell =
        vec3_add(vec3_subtract(offset, vec3_of_floats(mean->hit)), vec3_scale(facing, standoff));
    if (vec3_dot(to_cell, point->normal) > 0 &&
        vec3_dot(to_cell, to_cell) < visibility_reach * visibility_reach) {
        weight++; /* in a gap, or on a detail smaller than a cell, no link group may face along the normal */
        if (weighted->visible_cells == 0)
            weighted->visible_cells = can_see(means, point, vec3_add(point->centre, to_cell));
    }
    if (weight == 0)
        return;
    weighted->cover += weight * mean->cover;
    weighted->pressure += weight * mean->pressure;
    for (int axis = 0; axis < 3; axis++)
        weighted->shear[axis] += weight * mean->shear[axis];
    for (int i = 0; i < THIRD_MOMENTS && !means->is_modelled; i++)
        weighted->third_moments[i] += weight * mean->third_moments[i];
}

static void add_bin(const WallMeans *means, const SurfacePoint *point, int64_t bin, SmoothingSums *weighted)
{
    int64_t i = means->first[bin];
    const int64_t end = means->first[bin + 1];
    for (int64_t beyond = end; i < beyond;) {
        const int64_t middle = (i + beyond) / 2;
        if (means->hits[middle].v[0] - point->centre.v[0] < -smoothing_radius)
            i = middle + 1;
        else
            beyond = middle;
    }
    for (; i < end && means->hits[i].v[0] - point->centre.v[0] < smoothing_radius; i++) {
        const Vec3 offset = vec3_subtract(means->hits[i], point->centre);
        if (vec3_dot(offset, offset) < smoothing_radius * smoothing_radius)
            add_mean(means, point, &means->means[i], offset, weighted);
    }
}

SmoothingSums wall_means_smooth(const WallMeans *means, SurfacePoint point)
{
    SmoothingSums weighted = {0};
    point.centre = point_in_finer_cells(means->nest, point.centre, -means->level);
    /* An end that lies on a face of the tunnel would see the images beyond it. */
    const Bounds tunnel = bounds_of_cells(&means->nest->grids[means->level]);
    if (!bounds_enclose(tunnel, (Bounds){ray_origin(&point), ray_origin(&point)}))
        return weighted;
    const Box bins = box_intersection(bins_round(point.centre, smoothing_radius), means->bins);
    for (int64_t z = bins.lo[2]; z < bins.hi[2] && box_cells(bins) > 0; z++)
        for (int64_t y = bins.lo[1]; y < bins.hi[1]; y++)
            add_bin(means, &point, box_offset(means->bins, (int64_t[]){0, y, z}), &weighted);
    return weighted;
}

/* The force along `force` that the links take from a unit shear stress along `stress`. A link c takes
 * 3 (c . stress) (-c . normal) c for each unit of its area. */
static double response(const SmoothingSums *weighted, Vec3 normal, Vec3 force, Vec3 stress)
{
    double sum = 0;
    for (int term = 0; term < 27; term++) {
        const int i = term / 9, j = term / 3 % 3, k = term % 3;
        sum += (double)weighted->third_moments[third_moment_index(i, j, k)] * force.v[i] * stress.v[j] *
               normal.v[k];
    }
    return -3 * sum / (double)weighted->cover;
}

/* Links respond to shear according to their direction, so dividing by area alone would show the staircase. It
 * is still the fallback where links face both ways and barely respond. */
static Vec3 stress_from_force(const SmoothingSums *weighted, Vec3 normal, Vec3 force)
{
    const double least = 0.25;
    const Vec3 u = vec3_unit(vec3_cross(normal, fabs(normal.v[2]) < 0.5 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    const Vec3 v = vec3_cross(normal, u);
    const double uu = response(weighted, normal, u, u), uv = response(weighted, normal, u, v),
                 vv = response(weighted, normal, v, v), along_u = vec3_dot(force, u),
                 along_v = vec3_dot(force, v);
    if (uu <= least || (uu - least) * (vv - least) <= uv * uv)
        return force;
    return vec3_scale(
        vec3_add(vec3_scale(u, vv * along_u - uv * along_v), vec3_scale(v, uu * along_v - uv * along_u)),
        1 / (uu * vv - uv * uv));
}

Traction wall_means_traction(const WallMeans *means, const SurfacePoint *point, const SmoothingSums *weighted,
                             double dynamic_pressure)
{
    const double unit =
        LINK_AREA_UNITS / ((double)(INT64_C(1) << VALUE_BITS) * (double)weighted->cover * dynamic_pressure);
    Vec3 shear = vec3_scale(vec3_of_integers(weighted->shear), unit);
    shear = vec3_subtract(shear, vec3_scale(point->normal, vec3_dot(shear, point->normal)));
    return (Traction){(double)weighted->pressure * unit,
                      means->is_modelled ? shear : stress_from_force(weighted, point->normal, shear)};
}
