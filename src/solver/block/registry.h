/* All the state that a restart needs, as named arrays. They are keyed by zone and global index, never by rank
 * or list order, so that a solver on any other split can read them. */
#ifndef SQUALL_SOLVER_BLOCK_REGISTRY_H
#define SQUALL_SOLVER_BLOCK_REGISTRY_H

#include "base/box.h"
#include "base/error.h"

typedef struct StateArray StateArray;

/* read() and write() take any box within `held`, in box_offset() order, and are not collective. */
struct StateArray {
    const char *name;
    int zone;
    int element_bytes;
    Box extent; /* the whole array */
    Box owned;  /* what this rank saves; the ranks' boxes tile the extent */
    Box held;   /* what this rank must be given back; where it reaches past the extent, the array repeats */
    void *owner;
    Status (*read)(const StateArray *array, Box box, void *elements, Error *error);
    Status (*write)(const StateArray *array, Box box, const void *elements, Error *error);
    int variant; /* tells apart an owner's arrays */
};

enum { REGISTRY_MAX = 1024 }; /* a zone has up to seven, and mean fields up to 356 */

/* Starts as {0} and owns no memory. */
typedef struct {
    int count;
    StateArray arrays[REGISTRY_MAX];
} Registry;

void registry_add(Registry *registry, StateArray array);

/* NULL if there is none. */
const StateArray *registry_find(const Registry *registry, const char *name, int zone);

/* For host memory that holds the same on every rank. Rank 0 owns it. */
void registry_add_shared(Registry *registry, const char *name, void *elements, int64_t count,
                         int element_bytes, int rank);

/* For host memory that holds this rank's range of a list. */
void registry_add_range(Registry *registry, const char *name, void *elements, int64_t first, int64_t count,
                        int64_t total, int element_bytes);

#endif
