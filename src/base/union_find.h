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

/* Replaces each member's entry by the number of its set, in the order of their roots, and counts the sets. */
static inline int32_t union_find_number(int32_t *parents, int32_t count)
{
    int32_t sets = 0;
    for (int32_t i = 0; i < count; i++) /* a parent is always a lower member */
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    return sets;
}

#endif
