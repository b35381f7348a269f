#include "solver/porter.h"

#include "solver/cell_format.h"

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

int64_t porter_capacity(Box box)
{
    return size_min(size_max(box_cells(box) / 128, 1 << 12), 1 << 18);
}

Status porter_create(Porter *porter, const Block *block, Error *error)
{
    porter->capacity = porter_capacity(block->box);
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

/* Returns the number of cells in the batch, which is 0 once nothing is left. */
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
    return sweep->cells;
}

static void launch_batch(const Porter *porter, const Block *block, State state, KernelId kernel,
                         const Batch *batch)
{
    device_upload(block->device, QUEUE_COMPUTE, porter->slabs, batch->slabs,
                  batch->args.sweep.slabs * (int64_t)sizeof(Slab));
    device_launch(block->device, kernel, sweep_items(batch->args.sweep), &batch->args,
                  (Buffer[]){STATE_BUFFERS(state), porter->slabs, porter->packed});
}

static Status download_batch(const Porter *porter, const Block *block, State state, const Batch *batch,
                             void *to, Error *error)
{
    launch_batch(porter, block, state, KERNEL_PACK, batch);
    device_download(block->device, QUEUE_COMPUTE, to, porter->packed,
                    batch->args.sweep.cells *
                        cell_format_bytes(cell_format_of(block->spec), batch->args.moments));
    return device_finish(block->device, error);
}

Status porter_read(Porter *porter, const Block *block, State state, const Box *boxes, int count, int moments,
                   double *values, Error *error)
{
    const CellFormat format = cell_format_of(block->spec);
    Remainder rest = {boxes, count, 0};
    Batch batch;
    for (int64_t size; (size = fill_batch(porter, block, &rest, moments, &batch)) > 0;) {
        TRY(download_batch(porter, block, state, &batch, porter->staging.data, error));
        cell_format_decode(format, porter->staging.data, size, moments, values);
        values += size * moments;
    }
    return STATUS_OK;
}

Status porter_pick(Porter *porter, const Block *block, State state, Comb cells, int moments, double *values,
                   Error *error)
{
    const CellFormat format = cell_format_of(block->spec);
    const Box teeth = cells.teeth;
    for (int64_t offset = 0; offset < box_cells(teeth);) {
        cells.teeth = box_piece(teeth, offset, porter->capacity);
        const PickArgs args = {block_picking(block, cells), device_traits(block->device)->run, moments, 0, 0};
        const int64_t count = args.picking.count;
        device_launch(block->device, KERNEL_PICK, size_divide_up(count, args.run), &args,
                      (Buffer[]){STATE_BUFFERS(state), porter->packed});
        device_download(block->device, QUEUE_COMPUTE, porter->staging.data, porter->packed,
                        count * cell_format_bytes(format, moments));
        TRY(device_finish(block->device, error));
        cell_format_decode(format, porter->staging.data, count, moments, values + offset * moments);
        offset += count;
    }
    return STATUS_OK;
}

Status porter_write(Porter *porter, const Block *block, Box box, const double *values, Error *error)
{
    for (int64_t offset = 0; offset < box_cells(box);) {
        const Box piece = box_piece(box, offset, porter->capacity);
        cell_format_encode(cell_format_of(block->spec), values + offset * MOMENTS, box_cells(piece),
                           porter->staging.data);
        TRY(porter_deliver(porter, block, piece, porter->staging.data, error));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

/* These two bypass the staging memory: a driver overlaps its own staging with the transfer. */
Status porter_fetch(Porter *porter, const Block *block, Box box, void *cells, Error *error)
{
    Remainder rest = {&box, 1, 0};
    Batch batch;
    char *to = cells;
    for (int64_t size; (size = fill_batch(porter, block, &rest, MOMENTS, &batch)) > 0;) {
        TRY(download_batch(porter, block, block->current, &batch, to, error));
        to += size * block_cell_bytes(block);
    }
    return STATUS_OK;
}

Status porter_deliver(Porter *porter, const Block *block, Box box, const void *cells, Error *error)
{
    Remainder rest = {&box, 1, 0};
    Batch batch;
    const char *from = cells;
    for (int64_t size; (size = fill_batch(porter, block, &rest, MOMENTS, &batch)) > 0;) {
        device_upload(block->device, QUEUE_COMPUTE, porter->packed, from, size * block_cell_bytes(block));
        launch_batch(porter, block, block->current, KERNEL_UNPACK, &batch);
        TRY(device_finish(block->device, error));
        from += size * block_cell_bytes(block);
    }
    return STATUS_OK;
}
