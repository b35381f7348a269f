#include "solver/block/registry.h"

#include <assert.h>
#include <string.h>

void registry_add(Registry *registry, StateArray array)
{
    assert(registry->count < REGISTRY_MAX);
    registry->arrays[registry->count++] = array;
}

const StateArray *registry_find(const Registry *registry, const char *name, int zone)
{
    for (int i = 0; i < registry->count; i++)
        if (registry->arrays[i].zone == zone && strcmp(registry->arrays[i].name, name) == 0)
            return &registry->arrays[i];
    return NULL;
}

static Status read_memory(const StateArray *array, Box box, void *elements, Error *error)
{
    (void)error;
    memcpy(elements, (const char *)array->owner + (box.lo[0] - array->held.lo[0]) * array->element_bytes,
           (size_t)(box_cells(box) * array->element_bytes));
    return STATUS_OK;
}

static Status write_memory(const StateArray *array, Box box, const void *elements, Error *error)
{
    (void)error;
    memcpy((char *)array->owner + (box.lo[0] - array->held.lo[0]) * array->element_bytes, elements,
           (size_t)(box_cells(box) * array->element_bytes));
    return STATUS_OK;
}

void registry_add_shared(Registry *registry, const char *name, void *elements, int64_t count,
                         int element_bytes, int rank)
{
    const Box whole = {{0, 0, 0}, {count, 1, 1}}, nothing = {{0}, {0}};
    registry_add(registry, (StateArray){name, 0, element_bytes, whole, rank == 0 ? whole : nothing, whole,
                                        elements, read_memory, write_memory, 0});
}

void registry_add_range(Registry *registry, const char *name, void *elements, int64_t first, int64_t count,
                        int64_t total, int element_bytes)
{
    const Box whole = {{0, 0, 0}, {total, 1, 1}}, own = {{first, 0, 0}, {first + count, 1, 1}};
    registry_add(registry, (StateArray){name, 0, element_bytes, whole, own, own, elements, read_memory,
                                        write_memory, 0});
}
