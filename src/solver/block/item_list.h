/* A list of records for kernels, built on the host and then moved to the device. */
#ifndef SQUALL_SOLVER_BLOCK_ITEM_LIST_H
#define SQUALL_SOLVER_BLOCK_ITEM_LIST_H

#include "base/sizes.h"
#include "device/device.h"

/* Starts as {0}. */
typedef struct {
    void *items; /* until it is uploaded */
    int64_t capacity;
    int count, item_bytes;
    Buffer buffer;
} ItemList;

MUST_CHECK Status item_list_add(ItemList *list, const void *item, int bytes, Error *error);
#define LIST_ADD(list, item, error) item_list_add(list, &(item), (int)sizeof(item), error)

/* A work item reads a record for each of its lanes, so the last is repeated. */
MUST_CHECK Status item_list_upload(ItemList *list, Device *device, Error *error);
void item_list_free(ItemList *list, Device *device);

/* The work items for a kernel that takes one record for each lane. */
static inline int64_t items_for_lanes(const Device *device, int64_t count)
{
    return size_divide_up(count, device_traits(device)->lanes);
}

/* For the kernels that take PackArgs, and a run of cells at a time. */
void launch_pack(Device *device, KernelId kernel, int64_t count, int values, const Buffer *buffers);

#endif
