#include "geometry/intersect/bvh.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/intersect/facet.h"

enum { LEAF_FACETS = 16 };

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
    BvhNode node = {.span = empty_box(), .first = first, .count = count};
    Box middles = empty_box();
    for (const Item *item = items + first; item < items + first + count; item++) {
        node.span = box_hull(node.span, item->span);
        for (int axis = 0; axis < 3; axis++) {
            middles.lo[axis] = size_min(middles.lo[axis], twice_middle(item, axis));
            middles.hi[axis] = size_max(middles.hi[axis], twice_middle(item, axis) + 1);
        }
    }
    TRY(RESERVE(bvh->nodes, bvh->capacity, bvh->count + 1, error));
    const int64_t index = bvh->count++;
    if (count > LEAF_FACETS && box_cells(middles) > 1) {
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

Status bvh_create(RepairedMesh *surface, Bvh *bvh, Error *error)
{
    Item *items;
    TRY(ALLOCATE(items, surface->facet_count, error));
    for (int64_t i = 0; i < surface->facet_count; i++) {
        Point corner[3];
        facet_corners(surface, &surface->facets[i], corner);
        items[i] = (Item){facet_span(corner), surface->facets[i]};
    }
    const Status status = add_subtree(bvh, items, 0, (int32_t)surface->facet_count, error);
    for (int64_t i = 0; i < surface->facet_count; i++)
        surface->facets[i] = items[i].facet;
    free(items);
    return status;
}

void bvh_free(Bvh *bvh)
{
    free(bvh->nodes);
    *bvh = (Bvh){0};
}

static Box span_of_cells(Box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] *= POINT_UNITS;
        cells.hi[axis] *= POINT_UNITS;
    }
    return cells;
}

const BvhNode *bvh_next_leaf(const Bvh *bvh, Box cells, int32_t *cursor)
{
    const Box span = span_of_cells(cells);
    while (*cursor < bvh->count) {
        const BvhNode *node = &bvh->nodes[*cursor];
        const bool touches = cells_overlap(node->span, span);
        *cursor = touches ? *cursor + 1 : node->after;
        if (touches && node->count > 0)
            return node;
    }
    return NULL;
}

/* The line is from + t / inverse_direction, for t from 0 to 1. */
static bool line_meets(const Box *span, Vec3 from, Vec3 inverse_direction)
{
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = ((double)span->lo[axis] - from.v[axis]) * inverse_direction.v[axis],
                     high = ((double)span->hi[axis] - from.v[axis]) * inverse_direction.v[axis];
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

Box bvh_cells(const Bvh *bvh)
{
    return bvh->nodes[0].after > 1 || bvh->nodes[0].count > 0 ? facet_cells_of_span(bvh->nodes[0].span)
                                                              : (Box){{0}, {0}};
}
