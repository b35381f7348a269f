/* Disjoint sets of integers, as an array of parents. A set's root is its lowest member. */
#ifndef SQUALL_GEOMETRY_FOREST_H
#define SQUALL_GEOMETRY_FOREST_H

#include "base/memory.h"

/* Everyone starts alone. Released with free(). */
MUST_CHECK static inline Status forest_create(int32_t **forest, int64_t count, Error *error)
{
    TRY(ALLOCATE(*forest, count, error));
    for (int32_t member = 0; member < count; member++)
        (*forest)[member] = member;
    return STATUS_OK;
}

static inline int32_t forest_root(int32_t *forest, int32_t member)
{
    while (forest[member] != member) {
        forest[member] = forest[forest[member]];
        member = forest[member];
    }
    return member;
}

static inline void forest_unite(int32_t *forest, int32_t a, int32_t b)
{
    a = forest_root(forest, a);
    b = forest_root(forest, b);
    if (a < b)
        forest[b] = a;
    else
        forest[a] = b;
}

#endif
