/* Disjoint sets of integers, as an array of parents. A set's root is its lowest member. */
#ifndef SQUALL_BASE_UNION_FIND_H
#define SQUALL_BASE_UNION_FIND_H

#include "base/memory.h"

/* Each member starts in its own set. Released with free(). */
MUST_CHECK static inline Status union_find_create(int32_t **sets, int64_t count, Error *error)
{
    TRY(ALLOCATE(*sets, count, error));
    for (int32_t member = 0; member < count; member++)
        (*sets)[member] = member;
    return STATUS_OK;
}

static inline int32_t union_find_root(int32_t *sets, int32_t member)
{
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

static inline void union_find_unite(int32_t *sets, int32_t a, int32_t b)
{
    a = union_find_root(sets, a);
    b = union_find_root(sets, b);
    if (a < b)
        sets[b] = a;
    else
        sets[a] = b;
}

#endif
