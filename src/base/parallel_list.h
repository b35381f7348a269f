/* A list that threads fill in parallel, in an order that does not depend on scheduling. */
#ifndef SQUALL_BASE_PARALLEL_LIST_H
#define SQUALL_BASE_PARALLEL_LIST_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    int64_t places, places_at_once;
    int64_t most_items; /* from one place, which is one call of find() */
    size_t item_bytes;
    int64_t (*find)(const void *context, int64_t place, void *items); /* returns how many it wrote */
    const void *context;
} ParallelList;

/* Sets the pointer at `address`, which is NULL, to the items of each place in turn. `*first` gets the index
 * of each place's first item, and then the count of all. The caller frees both whatever the outcome. */
MUST_CHECK Status parallel_list_gather(const ParallelList *list, void *address, int64_t **first,
                                       Error *error);

#endif
