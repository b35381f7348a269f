/* All the state that a restart needs, as named arrays. They are keyed by level and global index, never by
 * rank or list order, so that a solver on any other split can read them. */
#ifndef SQUALL_SOLVER_BLOCK_REGISTRY_H
#define SQUALL_SOLVER_BLOCK_REGISTRY_H

#include "base/region.h"
#include "grid/grid.h"

typedef struct StateArray StateArray;

/* read() and write() take boxes of the cells that are held, one after another and each in box_offset() order.
 * They are not collective. */
struct StateArray {
    const char *name;
    int level;
    int element_bytes;
    Box extent; /* the whole array */
    Box owned;  /* what this rank saves. No two ranks save one cell, and a cell that none saves is zero */
    Box held;   /* what this rank must be given back; where it reaches past the extent, the array repeats */
    void *owner;
    Status (*read)(const StateArray *array, const Box *boxes, int64_t count, void *elements, Error *error);
    Status (*write)(const StateArray *array, const Box *boxes, int64_t count, const void *elements,
                    Error *error);
    int variant; /* tells apart an owner's arrays */

    /* On a refined grid these say which cells, and `owned` and `held` are their bounds. Otherwise NULL. */
    const Region *owned_cells, *held_cells;

    /* Only the bricks that have owned cells are saved. A brick beyond the tunnel's faces has the owner of the
     * nearest within them. */
    const Grid *brick_grid; /* or NULL, for the whole extent */
};

enum { REGISTRY_MAX = 1024 }; /* a level has up to 24, and mean fields up to 612 */

/* Starts as {0} and owns no memory. */
typedef struct {
    int count;
    StateArray arrays[REGISTRY_MAX];
} Registry;

void registry_add(Registry *registry, StateArray array);

/* For host memory that holds the same on every rank. Rank 0 owns it. */
void registry_add_shared(Registry *registry, const char *name, void *elements, int64_t count,
                         int element_bytes, int rank);

/* For host memory that holds this rank's range of a list. */
void registry_add_range(Registry *registry, const char *name, void *elements, int64_t first, int64_t count,
                        int64_t total, int element_bytes);

#endif
