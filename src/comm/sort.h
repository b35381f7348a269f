/* Items that lie scattered over the ranks, put in the order of their keys. Each rank gets one stretch of the
 * whole, which is then the same on any split. Every function but order_free() is collective. */
#ifndef SQUALL_COMM_SORT_H
#define SQUALL_COMM_SORT_H

#include "comm/comm.h"

typedef struct {
    int64_t key;
    int index;
} Ranked;

/* The items that a rank has, or those that it gets. */
typedef struct {
    int count;
    Ranked *ranked;        /* by key */
    int *counts, *offsets; /* for each other rank */
} OrderSide;

/* Starts as {0}. */
typedef struct {
    const Comm *comm;
    OrderSide own, stretch;
    int64_t first, total; /* the items before the rank's stretch, and in all */
} Order;

/* Keys are distinct, and not negative. Free it whatever the outcome. */
MUST_CHECK Status order_create(Order *order, const Comm *comm, const int64_t *keys, int count, Error *error);
void order_free(Order *order);

/* These replace the rank's own items with its stretch, and the reverse. There must be room for either. */
MUST_CHECK Status order_sort(const Order *order, void *items, int item_bytes, Error *error);
MUST_CHECK Status order_unsort(const Order *order, void *items, int item_bytes, Error *error);

#endif
