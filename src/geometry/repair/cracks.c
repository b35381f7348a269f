#include "geometry/repair/cracks.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "base/union_find.h"

/* Points that joined no earlier one, in buckets one width across, which is too small to hold two. */
typedef struct {
    const Point *points;
    int64_t width;
    Bounds flow;
    TripleSet buckets;
    int32_t *point_in_bucket;
} Anchors;

static Triple bucket_of(const Anchors *anchors, Point point)
{
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = point_floor_divide(point.v[axis], anchors->width);
    return point;
}

static bool straddle(Bounds flow, Point a, Point b)
{
    for (int axis = 0; axis < 3; axis++)
        if ((double)size_min(a.v[axis], b.v[axis]) <= flow.min.v[axis] &&
            (double)size_max(a.v[axis], b.v[axis]) >= flow.max.v[axis])
            return true;
    return false;
}

static int32_t nearest_anchor(const Anchors *anchors, Point point)
{
    const Triple home = bucket_of(anchors, point);
    int32_t nearest = -1;
    int64_t least_gap = anchors->width + 1;
    for (int i = 0; i < 27; i++) {
        const Triple near = {{home.v[0] + i / 9 - 1, home.v[1] + i / 3 % 3 - 1, home.v[2] + i % 3 - 1}};
        const int32_t bucket = triple_set_find(&anchors->buckets, near);
        if (bucket < 0)
            continue;
        const Point anchor = anchors->points[anchors->point_in_bucket[bucket]],
                    apart = point_subtract(anchor, point);
        const int64_t gap = size_max(llabs(apart.v[0]), size_max(llabs(apart.v[1]), llabs(apart.v[2])));
        if (gap < least_gap && !straddle(anchors->flow, anchor, point)) {
            least_gap = gap;
            nearest = anchors->point_in_bucket[bucket];
        }
    }
    return nearest;
}

Status cracks_join(const Point *points, const int32_t *candidates, int64_t count, int64_t width, Bounds flow,
                   int32_t *joined, Error *error)
{
    Anchors anchors = {.points = points, .width = width, .flow = flow};
    Status status = ALLOCATE(anchors.point_in_bucket, count, error);
    if (status == STATUS_OK)
        status = triple_set_reserve(&anchors.buckets, count, error);
    for (int64_t i = 0; i < count && status == STATUS_OK; i++) {
        const Point point = points[candidates[i]];
        const int32_t anchor = nearest_anchor(&anchors, point);
        if (anchor >= 0)
            union_find_unite(joined, anchor, candidates[i]);
        else
            anchors.point_in_bucket[triple_set_add(&anchors.buckets, bucket_of(&anchors, point))] =
                candidates[i];
    }
    free(anchors.point_in_bucket);
    triple_set_free(&anchors.buckets);
    return status;
}
