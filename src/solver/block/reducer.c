#include "solver/block/reducer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/exact.h"

/* Each work item's result takes memory, so it should stand for a good many cells. But on a small grid the few
 * items would then each take as long as several steps. */
enum { CELLS_PER_ITEM = 256, CELLS_PER_ITEM_IF_SMALL = 8, ITEMS_IF_SMALL = 4096 };

static void mark_box(const Block *block, Box cells, uint32_t *bits)
{
    cells = box_intersection(cells, block->box);
    for (int64_t offset = 0; offset < box_cells(cells); offset += box_length(cells, 0)) {
        int64_t first[3];
        box_cell_at(cells, offset, first);
        const int64_t start = block_index(block, first);
        for (int64_t index = start; index < start + box_length(cells, 0); index++)
            bits[index / 32] |= UINT32_C(1) << index % 32;
    }
}

static void mark_other_levels(const Block *block, uint32_t *bits)
{
    const Nest *nest = &block->spec->nest;
    Box buffer[BOX_SIDES];
    box_peel(nest_stepped(nest, block->zone), nest->zones[block->zone].cells, buffer);
    for (int side = 0; side < BOX_SIDES; side++)
        mark_box(block, buffer[side], bits);
    for (int child = block->zone; nest_next_child(nest, block->zone, &child);)
        mark_box(block, nest_covered(nest, child, 0), bits);
}

static Status upload_unowned(Reducer *reducer, const Block *block, const uint8_t *solid, Error *error)
{
    const Layout layout = block->layout;
    const int64_t words = size_divide_up(layout.count, 32);
    uint32_t *bits;
    TRY(ALLOCATE(bits, words, error));
    for (int64_t z = 0; z < layout.size[2]; z++) {
        for (int64_t y = 0; y < layout.size[1]; y++) {
            const int64_t start = layout.origin + layout.row * y + layout.plane * z;
            for (int64_t index = start; index < start + layout.size[0]; index++)
                if (*solid++)
                    bits[index / 32] |= UINT32_C(1) << index % 32;
        }
    }
    mark_other_levels(block, bits);
    const Status status =
        device_allocate(block->device, words * (int64_t)sizeof *bits, bits, &reducer->unowned, error);
    free(bits);
    return status;
}

int reducer_items(Box box, const DeviceTraits *traits)
{
    const int64_t cells = box_cells(box);
    const int64_t if_small = size_min(size_divide_up(cells, CELLS_PER_ITEM_IF_SMALL), ITEMS_IF_SMALL);
    const int64_t wanted =
        size_min(traits->busy_items, size_max(size_divide_up(cells, CELLS_PER_ITEM), if_small));
    return (int)size_round_up(wanted, traits->row_width);
}

Status reducer_create(Reducer *reducer, const Block *block, const uint8_t *solid, Error *error)
{
    reducer->items = reducer_items(block->box, device_traits(block->device));
    TRY(upload_unowned(reducer, block, solid, error));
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

static void weight_by_volume(Reduction *reduction, int doublings)
{
    reduction->volume = reduction->fluid << doublings;
    for (int i = 0; i < doublings; i++) {
        reduction->speed_squared = exact_add(reduction->speed_squared, reduction->speed_squared);
        reduction->density = exact_add(reduction->density, reduction->density);
    }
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
    device_launch(block->device, KERNEL_REDUCE, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), reducer->unowned, reducer->partial});
    device_launch(block->device, KERNEL_FOLD, fold.outputs, &fold,
                  (Buffer[]){reducer->partial, reducer->folded});
    device_download(block->device, QUEUE_COMPUTE, reducer->host_folded, reducer->folded,
                    fold.outputs * (int64_t)sizeof(Reduction));
    TRY(device_finish(block->device, error));
    *reduction = reduction_identity();
    for (int i = 0; i < fold.outputs; i++)
        *reduction = reduction_merge(*reduction, reducer->host_folded[i]);
    weight_by_volume(reduction, block->spec->dimensions * block_level(block));
    return STATUS_OK;
}
