#include "geometry/intersect/bvh.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/intersect/facet.h"

/* A facet with its span, kept together so that building reads memory in order. */
typedef struct {
    Box span;
    Facet facet;
} Item;

static Box empty_box(void)
{
    return (Box){{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}};
}

static int64_t twice_middle(const Item *item, int axis)
{
    return item->span.lo[axis] + item->span.hi[axis];
}

/* Moves the items below `limit` to the front, and counts them. */
static int32_t partition(Item *items, int32_t count, int axis, int64_t limit)
{
    int32_t below = 0;
    for (int32_t i = 0; i < count; i++) {
        if (twice_middle(&items[i], axis) >= limit)
            continue;
        const Item item = items[i];
        items[i] = items[below];
        items[below++] = item;
    }
    return below;
}

/* Each level halves the spread of the middles along one axis, so the depth stays below 3 x 41. */
static Status add_subtree(Bvh *bvh, Item *items, int32_t first, int32_t count, Error *error)
{
    Box span = empty_box(), middles = empty_box();
    for (const Item *item = items + first; item < items + first + count; item++) {
        span = box_hull(span, item->span);
        for (int axis = 0; axis < 3; axis++) {
            middles.lo[axis] = size_min(middles.lo[axis], twice_middle(item, axis));
            middles.hi[axis] = size_max(middles.hi[axis], twice_middle(item, axis) + 1);
        }
    }
    BvhNode node = {.span = cells_bounds(span), .first = first, .count = count};
    TRY(RESERVE(bvh->nodes, bvh->capacity, bvh->count + 1, error));
    const int64_t index = bvh->count++;
    if (count > BVH_LEAF_FACETS && box_cells(middles) > 1) {
        const int axis = cells_longest_axis(middles);
        const int32_t below = partition(items + first, count, axis, cells_half(middles, 1).lo[axis]);
        TRY(add_subtree(bvh, items, first, below, error));
        TRY(add_subtree(bvh, items, first + below, count - below, error));
        node.count = 0;
    }
    node.after = (int32_t)bvh->count;
    bvh->nodes[index] = node;
    return STATUS_OK;
}

/* A float that is no nearer than the value to the other side. */
static float rounded_outwards(double value, int side)
{
    return (float)(value + (side ? 0x1p-23 : -0x1p-23) * fabs(value));
}

Status bvh_create(RepairedMesh *surface, Bvh *bvh, Error *error)
{
    for (int end = 0; end < 6; end++)
        TRY(ALLOCATE(bvh->facet_ends[end / 2][end % 2], surface->facet_count + BVH_LEAF_FACETS, error));
    Item *items;
    TRY(ALLOCATE(items, surface->facet_count, error));
    for (int64_t i = 0; i < surface->facet_count; i++) {
        Point corner[3];
        facet_corners(surface, &surface->facets[i], corner);
        items[i] = (Item){facet_span(corner), surface->facets[i]};
    }
    const Status status = add_subtree(bvh, items, 0, (int32_t)surface->facet_count, error);
    for (int64_t i = 0; i < surface->facet_count; i++) {
        surface->facets[i] = items[i].facet;
        for (int axis = 0; axis < 3; axis++) {
            bvh->facet_ends[axis][0][i] = rounded_outwards((double)items[i].span.lo[axis], 0);
            bvh->facet_ends[axis][1][i] = rounded_outwards((double)items[i].span.hi[axis], 1);
        }
    }
    free(items);
    return status;
}

void bvh_free(Bvh *bvh)
{
    free(bvh->nodes);
    for (int end = 0; end < 6; end++)
        free(bvh->facet_ends[end / 2][end % 2]);
    *bvh = (Bvh){0};
}

const BvhNode *bvh_next_leaf(const Bvh *bvh, Box span, int32_t *cursor)
{
    const Bounds sought = cells_bounds(span);
    while (*cursor < bvh->count) {
        const BvhNode *node = &bvh->nodes[*cursor];
        bool touches = true;
        for (int axis = 0; axis < 3; axis++)
            touches &=
                (node->span.min.v[axis] < sought.max.v[axis]) & (sought.min.v[axis] < node->span.max.v[axis]);
        *cursor = touches ? *cursor + 1 : node->after;
        if (touches && node->count > 0)
            return node;
    }
    return NULL;
}

/* The line is from + t / inverse_direction, for t from 0 to 1. */
static bool line_meets(const Bounds *span, Vec3 from, Vec3 inverse_direction)
{
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (span->min.v[axis] - from.v[axis]) * inverse_direction.v[axis],
                     high = (span->max.v[axis] - from.v[axis]) * inverse_direction.v[axis];
        const double first = low < high ? low : high, last = low < high ? high : low;
        enters = first > enters ? first : enters;
        leaves = last < leaves ? last : leaves;
    }
    return enters <= leaves;
}

const BvhNode *bvh_next_leaf_along(const Bvh *bvh, Vec3 from, Vec3 to, int32_t *cursor)
{
    const double least_component = 1e-3; /* far less than a span's padding */
    Vec3 inverse_direction = vec3_subtract(to, from);
    for (int axis = 0; axis < 3; axis++)
        inverse_direction.v[axis] =
            1 /
            (fabs(inverse_direction.v[axis]) < least_component ? least_component : inverse_direction.v[axis]);
    while (*cursor < bvh->count) {
        const BvhNode *node = &bvh->nodes[*cursor];
        const bool touches = line_meets(&node->span, from, inverse_direction);
        *cursor = touches ? *cursor + 1 : node->after;
        if (touches && node->count > 0)
            return node;
    }
    return NULL;
}

void bvh_facet_gaps(const Bvh *bvh, int32_t first, Vec3 point, float squared[BVH_LEAF_FACETS])
{
    const float *low[3], *high[3];
    float least[3], most[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = bvh->facet_ends[axis][0] + first;
        high[axis] = bvh->facet_ends[axis][1] + first;
        least[axis] = rounded_outwards(point.v[axis], 0);
        most[axis] = rounded_outwards(point.v[axis], 1);
    }
#pragma omp simd
    for (int i = 0; i < BVH_LEAF_FACETS; i++) {
        float sum = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float below = low[axis][i] - most[axis], above = least[axis] - high[axis][i];
            const float gap = below > above ? below : above, twice = gap + fabsf(gap);
            sum += twice * twice;
        }
        squared[i] = 0.24999F * sum;
    }
}

Box bvh_cells(const Bvh *bvh, const PointGrid *grid)
{
    const BvhNode *root = bvh->nodes;
    if (root->after == 1 && root->count == 0)
        return (Box){{0}, {0}};
    Box span;
    for (int axis = 0; axis < 3; axis++) {
        span.lo[axis] = (int64_t)root->span.min.v[axis];
        span.hi[axis] = (int64_t)root->span.max.v[axis];
    }
    return point_grid_cells(grid, span);
}
