#include "solver/block/registry.h"

#include <assert.h>
#include <string.h>

void registry_add(Registry *registry, StateArray array)
{
    assert(registry->count < REGISTRY_MAX);
    registry->arrays[registry->count++] = array;
}

static char *memory_at(const StateArray *array, Box box)
{
    return (char *)array->owner + (box.lo[0] - array->held.lo[0]) * array->element_bytes;
}

static Status read_memory(const StateArray *array, const Box *boxes, int64_t count, void *elements,
                          Error *error)
{
    (void)error;
    for (int64_t i = 0; i < count; i++)
        elements = mempcpy(elements, memory_at(array, boxes[i]),
                           (size_t)(box_cells(boxes[i]) * array->element_bytes));
    return STATUS_OK;
}

static Status write_memory(const StateArray *array, const Box *boxes, int64_t count, const void *elements,
                           Error *error)
{
    (void)error;
    for (int64_t i = 0; i < count; i++) {
        const size_t bytes = (size_t)(box_cells(boxes[i]) * array->element_bytes);
        memcpy(memory_at(array, boxes[i]), elements, bytes);
        elements = (const char *)elements + bytes;
    }
    return STATUS_OK;
}

void registry_add_range(Registry *registry, const char *name, void *elements, int64_t first, int64_t count,
                        int64_t total, int element_bytes)
{
    const Box own = {{first, 0, 0}, {first + count, 1, 1}};
    registry_add(registry, (StateArray){.name = name,
                                        .element_bytes = element_bytes,
                                        .extent = {{0, 0, 0}, {total, 1, 1}},
                                        .owned = own,
                                        .held = own,
                                        .owner = elements,
                                        .read = read_memory,
                                        .write = write_memory});
}

void registry_add_shared(Registry *registry, const char *name, void *elements, int64_t count,
                         int element_bytes, int rank)
{
    registry_add_range(registry, name, elements, 0, count, count, element_bytes);
    if (rank > 0)
        registry->arrays[registry->count - 1].owned = (Box){{0}, {0}};
}
