#include "solver/block/reducer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/exact.h"

/* Each work item's result takes memory, so it should stand for a good many cells. But on a small grid the few
 * items would then each take as long as several steps. */
enum { CELLS_PER_ITEM = 256, CELLS_PER_ITEM_IF_SMALL = 8, ITEMS_IF_SMALL = 4096 };

static Status upload_unowned(Reducer *reducer, const Block *block, Error *error)
{
    const int64_t bytes = size_round_up(size_divide_up(block->view_count, 8), sizeof(uint32_t));
    Region owned = {0};
    uint8_t *bits;
    Status status = ALLOCATE(bits, bytes, error);
    if (status == STATUS_OK)
        status = region_combine(&block->cells.own, REGION_INTERSECTION, &block_regions(block)->owned, &owned,
                                error);
    if (status == STATUS_OK) {
        block_mark(block, &owned, bits);
        for (int64_t i = 0; i < size_divide_up(block->view_count, 8); i++)
            bits[i] = (uint8_t) ~(bits[i] & block->is_fluid[i]);
        status = device_allocate(block->device, bytes, bits, &reducer->unowned, error);
    }
    region_free(&owned);
    free(bits);
    return status;
}

int reducer_items(int64_t cells, const DeviceTraits *traits)
{
    const int64_t if_small = size_min(size_divide_up(cells, CELLS_PER_ITEM_IF_SMALL), ITEMS_IF_SMALL);
    const int64_t wanted =
        size_min(traits->busy_items, size_max(size_divide_up(cells, CELLS_PER_ITEM), if_small));
    return (int)size_round_up(wanted, traits->row_width);
}

Status reducer_create(Reducer *reducer, const Block *block, Error *error)
{
    reducer->items = reducer_items(block->layout.count, device_traits(block->device));
    TRY(upload_unowned(reducer, block, error));
    TRY(device_allocate(block->device, reducer->items * (int64_t)sizeof(Reduction), NULL, &reducer->partial,
                        error));
    TRY(device_allocate(block->device, REDUCER_FOLDS * sizeof(Reduction), NULL, &reducer->folded, error));
    return ALLOCATE(reducer->host_folded, REDUCER_FOLDS, error);
}

void reducer_free(Reducer *reducer, const Block *block)
{
    device_release(block->device, &reducer->unowned);
    device_release(block->device, &reducer->partial);
    device_release(block->device, &reducer->folded);
    free(reducer->host_folded);
}

Status reducer_run(Reducer *reducer, const Block *block, bool is_thorough, Reduction *reduction, Error *error)
{
    const ReductionArgs args = {
        .layout = block->layout,
        .numbering = block->numbering,
        .fluid = block->fluid,
        .items = reducer->items,
        .width = device_traits(block->device)->row_width,
        .thorough = is_thorough,
    };
    const FoldArgs fold = {reducer->items,
                           (int32_t)size_min(REDUCER_FOLDS, size_divide_up(reducer->items, 8))};
    device_launch(
        block->device, KERNEL_REDUCE, args.items, &args,
        (Buffer[]){STATE_BUFFERS(block->current), reducer->unowned, block->places, reducer->partial});
    device_launch(block->device, KERNEL_FOLD, fold.outputs, &fold,
                  (Buffer[]){reducer->partial, reducer->folded});
    device_download(block->device, QUEUE_COMPUTE, reducer->host_folded, reducer->folded,
                    fold.outputs * (int64_t)sizeof(Reduction));
    TRY(device_finish(block->device, error));
    *reduction = reduction_identity();
    for (int i = 0; i < fold.outputs; i++)
        *reduction = reduction_merge(*reduction, reducer->host_folded[i]);
    reduction->volume = reduction->fluid << block->spec->dimensions * block->level;
    reduction->speed_squared = block_in_finest_cells(block, reduction->speed_squared);
    reduction->density = block_in_finest_cells(block, reduction->density);
    return STATUS_OK;
}
