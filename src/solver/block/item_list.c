#include "solver/block/item_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static Status reserve(ItemList *list, int64_t count, Error *error)
{
    int narrow;
    TRY(size_narrow(count, "the cells in one of a rank's lists", &narrow, error));
    return memory_reserve(&list->items, &list->capacity, count, (size_t)list->item_bytes, error);
}

static void *item_at(const ItemList *list, int64_t index)
{
    return (char *)list->items + index * list->item_bytes;
}

Status item_list_add(ItemList *list, const void *item, int bytes, Error *error)
{
    list->item_bytes = bytes;
    if (list->count == size_min(list->capacity, INT32_MAX))
        TRY(reserve(list, (int64_t)list->count + 1, error));
    memcpy(item_at(list, list->count++), item, (size_t)bytes);
    return STATUS_OK;
}

Status item_list_upload(ItemList *list, Device *device, Error *error)
{
    const int64_t padded = list->count ? (int64_t)list->count + device_traits(device)->lanes - 1 : 0;
    if (padded > list->capacity)
        TRY(reserve(list, padded, error));
    for (int64_t i = list->count; i < padded; i++)
        memcpy(item_at(list, i), item_at(list, i - 1), (size_t)list->item_bytes);
    const Status status =
        device_allocate(device, padded * list->item_bytes, list->items, &list->buffer, error);
    free(list->items);
    list->items = NULL;
    return status;
}

void item_list_free(ItemList *list, Device *device)
{
    free(list->items);
    device_release(device, &list->buffer);
    *list = (ItemList){0};
}

void launch_pack(Device *device, KernelId kernel, int64_t count, int values, const Buffer *buffers)
{
    const PackArgs args = {count, device_traits(device)->run, values};
    device_launch(device, kernel, size_divide_up(count, args.run), &args, buffers);
}
