/* A hierarchy of bounding boxes over a surface's facets. */
#ifndef SQUALL_GEOMETRY_TREE_H
#define SQUALL_GEOMETRY_TREE_H

#include "base/box.h"
#include "geometry/surface.h"

/* Nodes are in depth-first order, so a search needs no stack. */
typedef struct {
    Box span; /* as facet_span() gives it, which is finer than cells, since thousands of facets may share one
               */
    int32_t first, count; /* a leaf's facets; other nodes have none */
    int32_t after;        /* the next node that is not below this one */
} TreeNode;

/* Starts as {0}. Node 0 is the root. */
typedef struct {
    TreeNode *nodes;
    int64_t count, capacity;
} Tree;

/* Reorders the facets. The caller frees the tree whatever the outcome. */
MUST_CHECK Status tree_create(Surface *surface, Tree *tree, Error *error);
void tree_free(Tree *tree);

/* The next leaf that touches `cells`, or NULL. `*cursor` starts at 0. */
const TreeNode *tree_next_leaf(const Tree *tree, Box cells, int32_t *cursor);

/* The same for a line, in point units. */
const TreeNode *tree_next_leaf_along(const Tree *tree, Vec3 from, Vec3 to, int32_t *cursor);

/* The cells that any facet touches. */
Box tree_cells(const Tree *tree);

#endif
