#include "solver/refinement/reflux.h"

#include <math.h>

#include "base/clock.h"
#include "solver/block/scalar_bits.h"

static Status allocate_sums(Reflux *reflux, Error *error)
{
    enum { MOST_IN_ONE_FOLD = 256 };
    const Block *block = reflux->blocks[REFLUX_FINE];
    const DeviceTraits *traits = device_traits(block->device);
    const int64_t wanted = items_for_lanes(block->device, reflux->crossings[REFLUX_FINE].count) + 1;
    reflux->items = (int)size_round_up(size_min(wanted, traits->busy_items), traits->row_width);
    reflux->folds = reflux->items > MOST_IN_ONE_FOLD ? (int)sqrt(reflux->items) : 0;
    TRY(device_allocate(block->device, reflux->items * (int64_t)sizeof(ExactSum), NULL, &reflux->sums,
                        error));
    TRY(device_allocate(block->device, reflux->folds * (int64_t)sizeof(ExactSum), NULL, &reflux->folded,
                        error));
    TRY(device_allocate(block->device, sizeof(ExactSum), NULL, &reflux->defect, error));
    return block->comm->size > 1
               ? device_allocate_staging(block->device, sizeof(ExactSum), &reflux->shared, error)
               : STATUS_OK;
}

Status reflux_create(Reflux *reflux, const Cavities *cavities, int level, Pool pool, Error *error)
{
    const Comm *comm = cavities->blocks[level]->comm;
    int64_t own_cells = 0;
    Status status = STATUS_OK;
    reflux->blocks[REFLUX_FINE] = cavities->blocks[level];
    reflux->blocks[REFLUX_COARSE] = cavities->blocks[level + 1];
    for (int which = 0; which < 2 && status == STATUS_OK && (pool == POOL_OPEN || cavities->has_any); which++)
        status = reflux_list_cells(reflux, which, cavities, pool, &own_cells, error);
    TRY(comm_agree(comm, status, error));
    reflux->source_cells = comm_sum(comm, own_cells);
    return comm_agree(comm, reflux->source_cells > 0 ? allocate_sums(reflux, error) : STATUS_OK, error);
}

void reflux_free(Reflux *reflux)
{
    if (!reflux->blocks[REFLUX_FINE])
        return;
    Device *device = reflux->blocks[REFLUX_FINE]->device;
    for (int which = 0; which < 2; which++) {
        item_list_free(&reflux->crossings[which], device);
        item_list_free(&reflux->sources[which], device);
    }
    device_release(device, &reflux->sums);
    device_release(device, &reflux->folded);
    device_release(device, &reflux->defect);
    device_release_staging(device, &reflux->shared);
}

/* The defect is what the coarser level lets in, less what the finer does, in the finer's cells. */
static void sum_crossings(const Reflux *reflux, int which, bool is_adding)
{
    const Block *block = reflux->blocks[which];
    const CrossingArgs args = {.coding = block->layout.coding,
                               .count = reflux->crossings[which].count,
                               .items = reflux->items,
                               .width = device_traits(block->device)->row_width,
                               .weight = which == REFLUX_FINE ? -1 : block_children(block),
                               .is_adding = is_adding};
    device_launch(block->device, KERNEL_CROSSINGS, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), reflux->crossings[which].buffer, reflux->sums});
}

/* In steps of one of the two levels. */
static int period_on(const Reflux *reflux, int which)
{
    const Block *coarse = reflux->blocks[REFLUX_COARSE];
    return nest_reflux_period(&coarse->spec->nest, coarse->level) * (which == REFLUX_FINE ? 2 : 1);
}

static bool is_due(const Reflux *reflux, int which, int slot)
{
    return reflux->source_cells > 0 && (slot + 1) % period_on(reflux, which) == 0;
}

void reflux_measure(const Reflux *reflux, int slot)
{
    if (reflux->source_cells == 0)
        return;
    if (slot % 2 == 0)
        sum_crossings(reflux, REFLUX_COARSE, slot % period_on(reflux, REFLUX_FINE) > 0);
    sum_crossings(reflux, REFLUX_FINE, true);
    if (!is_due(reflux, REFLUX_FINE, slot))
        return;
    Device *device = reflux->blocks[REFLUX_FINE]->device;
    device_launch(device, KERNEL_FOLD_SUMS, reflux->folds, &(FoldArgs){reflux->items, reflux->folds},
                  (Buffer[]){reflux->sums, reflux->folded});
    device_launch(device, KERNEL_FOLD_SUMS, 1, &(FoldArgs){reflux->folds ? reflux->folds : reflux->items, 1},
                  (Buffer[]){reflux->folds ? reflux->folded : reflux->sums, reflux->defect});
    if (!reflux_has_messages(reflux))
        return;
    device_order(device, QUEUE_COPY);
    device_download(device, QUEUE_COPY, reflux->shared.data, reflux->defect, sizeof(ExactSum));
}

/* A GPU is still busy with the step, which hides this. */
static void share_defect(Reflux *reflux)
{
    const Block *block = reflux->blocks[REFLUX_FINE];
    device_wait(block->device, QUEUE_COPY);
    const double start = clock_seconds();
    comm_add_exact(block->comm, reflux->shared.data);
    reflux->wait_seconds += clock_seconds() - start;
    device_upload(block->device, QUEUE_COMPUTE, reflux->defect, reflux->shared.data, sizeof(ExactSum));
}

void reflux_return(Reflux *reflux, int which, Buffer step_table, int slot)
{
    if (!is_due(reflux, which, slot))
        return;
    if (which == REFLUX_FINE && reflux_has_messages(reflux))
        share_defect(reflux);
    const Block *block = reflux->blocks[which];
    const ReturnArgs args = {block->layout.coding, block->numbering,
                             number_from(1 / (double)reflux->source_cells, block->precision),
                             reflux->sources[which].count, slot};
    device_launch(block->device, KERNEL_RETURN_MASS, args.count, &args,
                  (Buffer[]){block->next.flow, reflux->sources[which].buffer, reflux->defect, step_table});
}
