#include "solver/porter.h"

typedef struct {
    TransferArgs args;
    Slab slabs[PORTER_SLABS];
} Batch;

/* What is left of a list of boxes. */
typedef struct {
    const Box *boxes;
    int count;
    int64_t offset; /* into the first */
} Remainder;

Status porter_create(Porter *porter, const Block *block, Error *error)
{
    porter->capacity = size_min(size_max(box_cells(block->box) / 128, 1 << 12), 1 << 18);
    const int64_t bytes = porter->capacity * block_cell_bytes(block);
    TRY(device_allocate(block->device, PORTER_SLABS * sizeof(Slab), NULL, &porter->slabs, error));
    TRY(device_allocate(block->device, bytes, NULL, &porter->packed, error));
    return device_allocate_staging(block->device, bytes, &porter->staging, error);
}

void porter_free(Porter *porter, const Block *block)
{
    device_release(block->device, &porter->slabs);
    device_release(block->device, &porter->packed);
    device_release_staging(block->device, &porter->staging);
}

/* Returns the number of values in the batch, which is 0 once nothing is left. */
static int64_t fill_batch(const Porter *porter, const Block *block, Remainder *rest, int moments,
                          Batch *batch)
{
    batch->args = (TransferArgs){.layout = block->layout, .moments = moments};
    Sweep *sweep = &batch->args.sweep;
    sweep->run = device_traits(block->device)->run;
    while (rest->count > 0 && sweep->slabs < PORTER_SLABS && sweep->cells < porter->capacity) {
        const Box piece = box_piece(*rest->boxes, rest->offset, porter->capacity - sweep->cells);
        if (box_cells(piece) == 0) {
            *rest = (Remainder){rest->boxes + 1, rest->count - 1, 0};
            continue;
        }
        batch->slabs[sweep->slabs] = block_slab(block, piece);
        batch->slabs[sweep->slabs++].first = sweep->cells;
        sweep->cells += box_cells(piece);
        rest->offset += box_cells(piece);
    }
    return sweep->cells * moments;
}

static void launch_batch(const Porter *porter, const Block *block, KernelId kernel, const Batch *batch)
{
    device_upload(block->device, QUEUE_COMPUTE, porter->slabs, batch->slabs,
                  batch->args.sweep.slabs * (int64_t)sizeof(Slab));
    device_launch(block->device, kernel, sweep_items(batch->args.sweep), &batch->args,
                  (Buffer[]){STATE_BUFFERS(block->current), porter->slabs, porter->packed});
}

Status porter_read(Porter *porter, const Block *block, const Box *boxes, int count, int moments,
                   double *values, Error *error)
{
    Remainder rest = {boxes, count, 0};
    Batch batch;
    const void *staged = porter->staging.data;
    for (int64_t size; (size = fill_batch(porter, block, &rest, moments, &batch)) > 0; values += size) {
        launch_batch(porter, block, KERNEL_PACK, &batch);
        device_download(block->device, QUEUE_COMPUTE, porter->staging.data, porter->packed,
                        size * block->precision / 8);
        TRY(device_finish(block->device, error));
        for (int64_t i = 0; i < size; i++)
            values[i] =
                block->precision == 32 ? (double)((const float *)staged)[i] : ((const double *)staged)[i];
    }
    return STATUS_OK;
}

Status porter_write(Porter *porter, const Block *block, Box box, const double *values, Error *error)
{
    Remainder rest = {&box, 1, 0};
    Batch batch;
    void *staged = porter->staging.data;
    for (int64_t size; (size = fill_batch(porter, block, &rest, MOMENTS, &batch)) > 0; values += size) {
        for (int64_t i = 0; i < size; i++) {
            if (block->precision == 32)
                ((float *)staged)[i] = (float)values[i];
            else
                ((double *)staged)[i] = values[i];
        }
        device_upload(block->device, QUEUE_COMPUTE, porter->packed, staged, size * block->precision / 8);
        launch_batch(porter, block, KERNEL_UNPACK, &batch);
        TRY(device_finish(block->device, error));
    }
    return STATUS_OK;
}
