#include "base/parallel_list.h"

#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Threads fill a fixed-size slot for each place, and then the slots are compacted. */
static void gather_batch(const ParallelList *list, int64_t from, int64_t to, char *items, int64_t *first)
{
    const int64_t bytes = (int64_t)list->item_bytes, slot_bytes = list->most_items * bytes;
    char *slots = items + first[from] * bytes;
#pragma omp parallel for schedule(dynamic)
    for (int64_t place = from; place < to; place++)
        first[place + 1] = list->find(list->context, place, slots + (place - from) * slot_bytes);
    for (int64_t place = from; place < to; place++) {
        memmove(items + first[place] * bytes, slots + (place - from) * slot_bytes,
                (size_t)(first[place + 1] * bytes));
        first[place + 1] += first[place];
    }
}

Status parallel_list_gather(const ParallelList *list, void *address, int64_t **first, Error *error)
{
    TRY(ALLOCATE(*first, list->places + 1, error));
    int64_t capacity = 0;
    for (int64_t from = 0; from < list->places; from += list->places_at_once) {
        const int64_t to = size_min(from + list->places_at_once, list->places);
        const int64_t needed = (*first)[from] + (to - from) * list->most_items;
        TRY(memory_reserve(address, &capacity, needed, list->item_bytes, error));
        char *items;
        memcpy(&items, address, sizeof items);
        gather_batch(list, from, to, items, *first);
    }
    return STATUS_OK;
}
