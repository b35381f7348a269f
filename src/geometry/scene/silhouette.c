/* The covered width is exact at any height, and is summed over bands by the midpoint rule. Bands end at the
 * heights of corners, between which the width is mostly linear, and at even steps as well. */
#include "geometry/scene/silhouette.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    EVEN_HEIGHTS = 1024,
    SAMPLED_TRIANGLES = 512,
    MOST_HEIGHTS = EVEN_HEIGHTS + 1 + 3 * SAMPLED_TRIANGLES
};

enum { MOST_MOVES = 64 }; /* for each triangle, before sorting is cheaper */

typedef struct {
    double from, to;
} Interval;

typedef struct {
    const Silhouette *silhouette;
    int64_t begun;             /* triangles that start below the current height */
    ProjectedTriangle *active; /* those of them that may reach it */
    int64_t active_count;
    Interval *covered; /* disjoint and in order */
    int64_t covered_count;
    int64_t moves; /* of intervals, to make room in that list at the last height */
} SweepLine;

Status silhouette_add(Silhouette *silhouette, const Polygon *polygon, Error *error)
{
    TRY(RESERVE(silhouette->triangles, silhouette->capacity, silhouette->count + polygon->count, error));
    for (int i = 1; i + 1 < polygon->count; i++) {
        const Vec3 corner[3] = {polygon->corner[0], polygon->corner[i], polygon->corner[i + 1]};
        if (triangle_normal(corner[0], corner[1], corner[2]).v[0] == 0)
            continue;
        ProjectedTriangle *triangle = &silhouette->triangles[silhouette->count++];
        for (int k = 0; k < 3; k++) {
            int rank = 0;
            for (int other = 0; other < 3; other++)
                rank +=
                    other < k ? corner[other].v[2] <= corner[k].v[2] : corner[other].v[2] < corner[k].v[2];
            triangle->y[rank] = corner[k].v[1];
            triangle->z[rank] = corner[k].v[2];
        }
    }
    return STATUS_OK;
}

void silhouette_free(Silhouette *silhouette)
{
    free(silhouette->triangles);
    *silhouette = (Silhouette){0};
}

static int compare_heights(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static int compare_triangles(const void *a, const void *b)
{
    return compare_heights(((const ProjectedTriangle *)a)->z, ((const ProjectedTriangle *)b)->z);
}

/* Before the triangles are sorted, since qsort may order ties as it likes. */
static int choose_heights(const Silhouette *silhouette, double heights[MOST_HEIGHTS])
{
    double bottom = HUGE_VAL, top = -HUGE_VAL;
    const int64_t stride = (silhouette->count + SAMPLED_TRIANGLES - 1) / SAMPLED_TRIANGLES;
    int count = 0;
    for (int64_t i = 0; i < silhouette->count; i++) {
        const ProjectedTriangle *triangle = &silhouette->triangles[i];
        bottom = fmin(bottom, triangle->z[0]);
        top = fmax(top, triangle->z[2]);
        for (int k = 0; k < 3 && i % stride == 0; k++)
            heights[count++] = triangle->z[k];
    }
    for (int i = 0; i <= EVEN_HEIGHTS; i++)
        heights[count++] = bottom + (top - bottom) * i / EVEN_HEIGHTS;
    qsort(heights, (size_t)count, sizeof *heights, compare_heights);
    return count;
}

static double edge_at(const ProjectedTriangle *triangle, int low, int high, double z)
{
    return triangle->y[low] + (triangle->y[high] - triangle->y[low]) *
                                  ((z - triangle->z[low]) / (triangle->z[high] - triangle->z[low]));
}

/* For z[0] <= z < z[2]. */
static Interval interval_at(const ProjectedTriangle *triangle, double z)
{
    const double a = edge_at(triangle, 0, 2, z);
    const double b = z < triangle->z[1] ? edge_at(triangle, 0, 1, z) : edge_at(triangle, 1, 2, z);
    return a < b ? (Interval){a, b} : (Interval){b, a};
}

static void cover(SweepLine *sweep, Interval added)
{
    Interval *covered = sweep->covered;
    int64_t first = 0;
    for (int64_t beyond = sweep->covered_count; first < beyond;) {
        const int64_t middle = (first + beyond) / 2;
        if (covered[middle].to < added.from)
            first = middle + 1;
        else
            beyond = middle;
    }
    int64_t end = first;
    for (; end < sweep->covered_count && covered[end].from <= added.to; end++) {
        added.from = covered[end].from < added.from ? covered[end].from : added.from;
        added.to = covered[end].to > added.to ? covered[end].to : added.to;
    }
    if (end != first + 1) {
        memmove(covered + first + 1, covered + end, (size_t)(sweep->covered_count - end) * sizeof *covered);
        sweep->moves += sweep->covered_count - end;
    }
    sweep->covered_count += first + 1 - end;
    covered[first] = added;
}

static int compare_starts(const void *a, const void *b, void *z)
{
    const double first = interval_at(a, *(double *)z).from, second = interval_at(b, *(double *)z).from;
    return compare_heights(&first, &second);
}

/* Heights must not decrease from call to call. Slivers in no order leave many gaps until late, which takes
 * quadratic time; once they are sorted they stay nearly so. */
static double width_at(SweepLine *sweep, double z)
{
    const Silhouette *silhouette = sweep->silhouette;
    while (sweep->begun < silhouette->count && silhouette->triangles[sweep->begun].z[0] <= z)
        sweep->active[sweep->active_count++] = silhouette->triangles[sweep->begun++];
    int64_t kept = 0;
    for (int64_t i = 0; i < sweep->active_count; i++)
        if (sweep->active[i].z[2] > z)
            sweep->active[kept++] = sweep->active[i];
    sweep->active_count = kept;
    if (sweep->moves > MOST_MOVES * sweep->active_count)
        qsort_r(sweep->active, (size_t)sweep->active_count, sizeof *sweep->active, compare_starts, &z);
    sweep->covered_count = sweep->moves = 0;
    for (int64_t i = 0; i < sweep->active_count; i++)
        cover(sweep, interval_at(&sweep->active[i], z));
    double width = 0;
    for (int64_t i = 0; i < sweep->covered_count; i++)
        width += sweep->covered[i].to - sweep->covered[i].from;
    return width;
}

Status silhouette_area(Silhouette *silhouette, double *area, Error *error)
{
    *area = 0;
    if (silhouette->count == 0)
        return STATUS_OK;
    double heights[MOST_HEIGHTS];
    const int height_count = choose_heights(silhouette, heights);
    qsort(silhouette->triangles, (size_t)silhouette->count, sizeof *silhouette->triangles, compare_triangles);
    SweepLine sweep = {.silhouette = silhouette};
    Status status = ALLOCATE(sweep.active, silhouette->count, error);
    if (status == STATUS_OK)
        status = ALLOCATE(sweep.covered, silhouette->count, error);
    for (int i = 1; i < height_count && status == STATUS_OK; i++)
        if (heights[i] > heights[i - 1])
            *area += (heights[i] - heights[i - 1]) * width_at(&sweep, (heights[i] + heights[i - 1]) / 2);
    free(sweep.active);
    free(sweep.covered);
    return status;
}
