#include "base/parallel_list.h"

#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Threads fill a stretch of the list for each place, and then the gaps are closed. */
static void gather_some(const ParallelList *parallel_list, int64_t from, int64_t to, char *items,
                        int64_t *first)
{
    const int64_t bytes = (int64_t)parallel_list->item_bytes, stretch = parallel_list->most_items * bytes;
    char *room = items + first[from] * bytes;
#pragma omp parallel for schedule(dynamic)
    for (int64_t place = from; place < to; place++)
        first[place + 1] =
            parallel_list->find(parallel_list->context, place, room + (place - from) * stretch);
    for (int64_t place = from; place < to; place++) {
        memmove(items + first[place] * bytes, room + (place - from) * stretch,
                (size_t)(first[place + 1] * bytes));
        first[place + 1] += first[place];
    }
}

Status parallel_list_gather(const ParallelList *parallel_list, void *address, int64_t **first, Error *error)
{
    TRY(ALLOCATE(*first, parallel_list->places + 1, error));
    int64_t capacity = 0;
    for (int64_t from = 0; from < parallel_list->places; from += parallel_list->places_at_once) {
        const int64_t to = size_min(from + parallel_list->places_at_once, parallel_list->places);
        const int64_t needed = (*first)[from] + (to - from) * parallel_list->most_items;
        TRY(memory_reserve(address, &capacity, needed, parallel_list->item_bytes, error));
        char *items;
        memcpy(&items, address, sizeof items);
        gather_some(parallel_list, from, to, items, *first);
    }
    return STATUS_OK;
}
