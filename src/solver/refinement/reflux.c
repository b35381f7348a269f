#include "solver/refinement/reflux.h"

#include "base/clock.h"

static Buffer defects(const Reflux *reflux)
{
    return reflux->sums[REFLUX_FOLDS];
}

/* The defect is what the coarser level lets in, less what the finer does, in the finer's cells. */
static void sum_crossings(const Reflux *reflux, int which)
{
    const Block *block = reflux->blocks[which];
    const int width = device_traits(block->device)->row_width;
    const CrossingArgs args = {.coding = block->layout.coding,
                               .fluid = block->fluid,
                               .items = reflux->spans[which].count * width,
                               .width = width,
                               .weight = which == REFLUX_FINE ? -1 : block_children(block),
                               .is_adding = which == REFLUX_FINE};
    device_launch(block->device, KERNEL_CROSSINGS, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), reflux->crossings[which].buffer,
                             reflux->spans[which].buffer, reflux->sums[reflux->first_fold]});
}

void reflux_measure(const Reflux *reflux, bool is_second)
{
    if (reflux->pools == 0)
        return;
    if (!is_second)
        sum_crossings(reflux, REFLUX_COARSE);
    sum_crossings(reflux, REFLUX_FINE);
    if (!is_second)
        return;
    Device *device = reflux->blocks[REFLUX_FINE]->device;
    for (int i = reflux->first_fold; i < REFLUX_FOLDS; i++) {
        const ItemList *spans = &reflux->folds[i];
        device_launch(device, KERNEL_FOLD_SUMS, spans->count, &(CountArgs){spans->count},
                      (Buffer[]){spans->buffer, reflux->sums[i], reflux->sums[i + 1]});
    }
    if (!reflux->shared.data)
        return;
    device_order(device, QUEUE_COPY);
    device_download(device, QUEUE_COPY, reflux->shared.data, defects(reflux),
                    reflux->pools * (int64_t)sizeof(ExactSum));
}

/* A GPU is still busy with the step, which hides this. */
static void share_defects(Reflux *reflux)
{
    const Block *block = reflux->blocks[REFLUX_FINE];
    device_wait(block->device, QUEUE_COPY);
    const double start = clock_seconds();
    comm_add_exact(block->comm, reflux->shared.data, reflux->pools);
    reflux->wait_seconds += clock_seconds() - start;
    device_upload(block->device, QUEUE_COMPUTE, defects(reflux), reflux->shared.data,
                  reflux->pools * (int64_t)sizeof(ExactSum));
}

void reflux_return(Reflux *reflux, int which, Buffer step_table, int slot)
{
    if (reflux->pools == 0)
        return;
    if (which == REFLUX_FINE && reflux->shared.data)
        share_defects(reflux);
    const Block *block = reflux->blocks[which];
    const ReturnArgs args = {block->layout.coding, block->numbering, reflux->sources[which].count, slot};
    device_launch(block->device, KERNEL_RETURN_MASS, args.count, &args,
                  (Buffer[]){block->next.flow, reflux->sources[which].buffer, defects(reflux),
                             reflux->shares.buffer, step_table});
}
