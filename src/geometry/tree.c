#include "geometry/tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/facet.h"

enum { LEAF_FACETS = 16 };

/* A facet with the cells it touches, kept together so that building reads memory in order. */
typedef struct {
    int32_t lo[3], hi[3];
    Facet facet;
} Item;

static Box empty_box(void)
{
    return (Box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
}

static int64_t twice_middle(const Item *item, int axis)
{
    return (int64_t)item->lo[axis] + item->hi[axis];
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

/* Each level halves the spread of the middles along one axis, so the depth stays below 3 x 29. */
static Status add_subtree(Tree *tree, Item *items, int32_t first, int32_t count, Error *error)
{
    TreeNode node = {.cells = empty_box(), .first = first, .count = count};
    Box middles = empty_box();
    for (const Item *item = items + first; item < items + first + count; item++) {
        for (int axis = 0; axis < 3; axis++) {
            node.cells.lo[axis] = size_min(node.cells.lo[axis], item->lo[axis]);
            node.cells.hi[axis] = size_max(node.cells.hi[axis], item->hi[axis]);
            middles.lo[axis] = size_min(middles.lo[axis], twice_middle(item, axis));
            middles.hi[axis] = size_max(middles.hi[axis], twice_middle(item, axis) + 1);
        }
    }
    TRY(RESERVE(tree->nodes, tree->capacity, tree->count + 1, error));
    const int64_t index = tree->count++;
    if (count > LEAF_FACETS && box_cells(middles) > 1) {
        const int axis = cells_longest_axis(middles);
        const int32_t below = partition(items + first, count, axis, cells_half(middles, 1).lo[axis]);
        TRY(add_subtree(tree, items, first, below, error));
        TRY(add_subtree(tree, items, first + below, count - below, error));
        node.count = 0;
    }
    node.after = (int32_t)tree->count;
    tree->nodes[index] = node;
    return STATUS_OK;
}

Status tree_create(Surface *surface, Tree *tree, Error *error)
{
    Item *items;
    TRY(ALLOCATE(items, surface->facet_count, error));
    for (int64_t i = 0; i < surface->facet_count; i++) {
        Point corner[3];
        surface_corners(surface, &surface->facets[i], corner);
        const Box cells = facet_cells(corner);
        items[i].facet = surface->facets[i];
        for (int axis = 0; axis < 3; axis++) {
            items[i].lo[axis] = (int32_t)cells.lo[axis];
            items[i].hi[axis] = (int32_t)cells.hi[axis];
        }
    }
    const Status status = add_subtree(tree, items, 0, (int32_t)surface->facet_count, error);
    for (int64_t i = 0; i < surface->facet_count; i++)
        surface->facets[i] = items[i].facet;
    free(items);
    return status;
}

void tree_free(Tree *tree)
{
    free(tree->nodes);
    *tree = (Tree){0};
}

const TreeNode *tree_next_leaf(const Tree *tree, Box cells, int32_t *cursor)
{
    while (*cursor < tree->count) {
        const TreeNode *node = &tree->nodes[*cursor];
        const bool touches = cells_overlap(node->cells, cells);
        *cursor = touches ? *cursor + 1 : node->after;
        if (touches && node->count > 0)
            return node;
    }
    return NULL;
}
