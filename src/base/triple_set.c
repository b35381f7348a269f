#include "base/triple_set.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Keys that differ a little in their first number get slots in one cache line. */
static inline uint64_t hash(int64_t x, int64_t y, int64_t z)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15),
                   parts[3] = {(uint64_t)x / 4, (uint64_t)y, (uint64_t)z};
    uint64_t mixed = 0;
    for (int i = 0; i < 3; i++) {
        mixed = (mixed + parts[i]) * golden;
        mixed ^= mixed >> 32;
    }
    return mixed + (uint64_t)x % 4 * 3;
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline int32_t *slot_of(const TripleSet *set, Triple key)
{
    for (uint64_t probe = hash(key.v[0], key.v[1], key.v[2]);; probe++) {
        int32_t *slot = &set->slots[probe & (uint64_t)(set->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const int64_t *held = set->keys[*slot - 1].v;
        if (held[0] == key.v[0] && held[1] == key.v[1] && held[2] == key.v[2])
            return slot;
    }
}

Status triple_set_reserve(TripleSet *set, int64_t count, Error *error)
{
    TRY(RESERVE(set->keys, set->capacity, size_max(count, 1), error));
    if (2 * count < set->slot_count)
        return STATUS_OK;
    int64_t slot_count = 32;
    while (slot_count <= 2 * count)
        slot_count *= 2;
    int32_t *slots;
    TRY(ALLOCATE(slots, slot_count, error));
    free(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    for (int32_t number = 0; number < set->count; number++)
        *slot_of(set, set->keys[number]) = number + 1;
    return STATUS_OK;
}

int32_t triple_set_add(TripleSet *set, Triple key)
{
    int32_t *slot = slot_of(set, key);
    if (*slot == 0) {
        set->keys[set->count++] = key;
        *slot = (int32_t)set->count;
    }
    return *slot - 1;
}

int32_t triple_set_find(const TripleSet *set, Triple key)
{
    return *slot_of(set, key) - 1;
}

void triple_set_free(TripleSet *set)
{
    free(set->keys);
    free(set->slots);
    *set = (TripleSet){0};
}
