#include "geometry/harvest.h"

#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Threads fill a stretch of the list for each place, and then the gaps are closed. */
static void gather_some(const Harvest *harvest, int64_t from, int64_t to, char *items, int64_t *first)
{
    const int64_t bytes = (int64_t)harvest->item_bytes, stretch = harvest->most_items * bytes;
    char *room = items + first[from] * bytes;
#pragma omp parallel for schedule(dynamic)
    for (int64_t place = from; place < to; place++)
        first[place + 1] = harvest->find(harvest->context, place, room + (place - from) * stretch);
    for (int64_t place = from; place < to; place++) {
        memmove(items + first[place] * bytes, room + (place - from) * stretch,
                (size_t)(first[place + 1] * bytes));
        first[place + 1] += first[place];
    }
}

Status harvest_gather(const Harvest *harvest, void *address, int64_t **first, Error *error)
{
    TRY(ALLOCATE(*first, harvest->places + 1, error));
    int64_t capacity = 0;
    for (int64_t from = 0; from < harvest->places; from += harvest->places_at_once) {
        const int64_t to = size_min(from + harvest->places_at_once, harvest->places);
        const int64_t needed = (*first)[from] + (to - from) * harvest->most_items;
        TRY(memory_reserve(address, &capacity, needed, harvest->item_bytes, error));
        char *items;
        memcpy(&items, address, sizeof items);
        gather_some(harvest, from, to, items, *first);
    }
    return STATUS_OK;
}
