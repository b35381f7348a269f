/* A hash set that numbers triples of integers in order of arrival: points, edges, triangles, buckets. */
#ifndef SQUALL_BASE_TRIPLE_SET_H
#define SQUALL_BASE_TRIPLE_SET_H

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int64_t v[3];
} Triple;

/* Starts as {0}. */
typedef struct {
    Triple *keys; /* by number */
    int64_t count, capacity;
    int32_t *slots; /* a key's number plus one, or 0 */
    int64_t slot_count;
} TripleSet;

/* Makes room for `count` keys in all. The caller frees the set whatever the outcome. */
MUST_CHECK Status triple_set_reserve(TripleSet *set, int64_t count, Error *error);

/* The key's number, which is the old `count` if the key is new. Needs room for it. */
int32_t triple_set_add(TripleSet *set, Triple key);

/* The key's number, or -1. Needs a set that has been reserved. */
int32_t triple_set_find(const TripleSet *set, Triple key);

void triple_set_free(TripleSet *set);

#endif
