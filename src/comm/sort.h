/* A distributed sort by key. Each rank gets one contiguous range of the sorted items, whose order does not
 * depend on the split. Every function but sort_free() is collective. */
#ifndef SQUALL_COMM_SORT_H
#define SQUALL_COMM_SORT_H

#include "comm/comm.h"

typedef struct {
    int64_t key;
    int index;
} SortKey;

/* A rank's items, before or after sorting. */
typedef struct {
    int count;
    SortKey *by_key;       /* by key */
    int *counts, *offsets; /* for each other rank */
} SortSide;

/* Starts as {0}. */
typedef struct {
    const Comm *comm;
    SortSide own, sorted;
    int64_t first, total; /* the global index of the rank's first sorted item, and the global count */
} Sort;

/* Keys are distinct, and not negative. Free it whatever the outcome. */
MUST_CHECK Status sort_create(Sort *sort, const Comm *comm, const int64_t *keys, int count, Error *error);
void sort_free(Sort *sort);

/* Replace the rank's own items with its sorted range, and the reverse. `items` must have room for either. */
MUST_CHECK Status sort_forward(const Sort *sort, void *items, int item_bytes, Error *error);
MUST_CHECK Status sort_backward(const Sort *sort, void *items, int item_bytes, Error *error);

#endif
