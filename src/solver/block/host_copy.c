#include "solver/block/host_copy.h"

#include "solver/block/cell_format.h"

typedef struct {
    PackArgs args;
    Slab slabs[HOST_COPY_SLABS];
} Batch;

/* What is left of a list of boxes. */
typedef struct {
    const Box *boxes;
    int count;
    int64_t offset; /* into the first */
} Remainder;

int64_t host_copy_capacity(Box box)
{
    return size_min(size_max(box_cells(box) / 128, 1 << 12), 1 << 18);
}

Status host_copy_create(HostCopy *host_copy, const Block *block, Error *error)
{
    host_copy->capacity = host_copy_capacity(block->box);
    const int64_t bytes = host_copy->capacity * block_cell_bytes(block);
    TRY(device_allocate(block->device, HOST_COPY_SLABS * sizeof(Slab), NULL, &host_copy->slabs, error));
    TRY(device_allocate(block->device, bytes, NULL, &host_copy->packed, error));
    return device_allocate_staging(block->device, bytes, &host_copy->staging, error);
}

void host_copy_free(HostCopy *host_copy, const Block *block)
{
    device_release(block->device, &host_copy->slabs);
    device_release(block->device, &host_copy->packed);
    device_release_staging(block->device, &host_copy->staging);
}

/* Returns the number of cells in the batch, which is 0 once nothing is left. */
static int64_t fill_batch(const HostCopy *host_copy, const Block *block, Remainder *rest, int moments,
                          Batch *batch)
{
    batch->args = (PackArgs){.layout = block->layout, .moments = moments};
    SlabRange *slab_range = &batch->args.slab_range;
    slab_range->run = device_traits(block->device)->run;
    while (rest->count > 0 && slab_range->slabs < HOST_COPY_SLABS &&
           slab_range->cells < host_copy->capacity) {
        const Box piece = box_piece(*rest->boxes, rest->offset, host_copy->capacity - slab_range->cells);
        if (box_cells(piece) == 0) {
            *rest = (Remainder){rest->boxes + 1, rest->count - 1, 0};
            continue;
        }
        batch->slabs[slab_range->slabs] = block_slab(block, piece);
        batch->slabs[slab_range->slabs++].first = slab_range->cells;
        slab_range->cells += box_cells(piece);
        rest->offset += box_cells(piece);
    }
    return slab_range->cells;
}

static void launch_batch(const HostCopy *host_copy, const Block *block, State state, KernelId kernel,
                         const Batch *batch)
{
    device_upload(block->device, QUEUE_COMPUTE, host_copy->slabs, batch->slabs,
                  batch->args.slab_range.slabs * (int64_t)sizeof(Slab));
    device_launch(block->device, kernel, slab_range_items(batch->args.slab_range), &batch->args,
                  (Buffer[]){STATE_BUFFERS(state), host_copy->slabs, host_copy->packed});
}

static Status download_batch(const HostCopy *host_copy, const Block *block, State state, const Batch *batch,
                             void *to, Error *error)
{
    launch_batch(host_copy, block, state, KERNEL_PACK, batch);
    device_download(block->device, QUEUE_COMPUTE, to, host_copy->packed,
                    batch->args.slab_range.cells *
                        cell_format_bytes(cell_format_of(block->spec), batch->args.moments));
    return device_finish(block->device, error);
}

Status host_copy_read(HostCopy *host_copy, const Block *block, State state, const Box *boxes, int count,
                      int moments, double *values, Error *error)
{
    const CellFormat format = cell_format_of(block->spec);
    Remainder rest = {boxes, count, 0};
    Batch batch;
    for (int64_t size; (size = fill_batch(host_copy, block, &rest, moments, &batch)) > 0;) {
        TRY(download_batch(host_copy, block, state, &batch, host_copy->staging.data, error));
        cell_format_decode(format, host_copy->staging.data, size, moments, values);
        values += size * moments;
    }
    return STATUS_OK;
}

Status host_copy_read_strided(HostCopy *host_copy, const Block *block, State state, StridedBox cells,
                              int moments, double *values, Error *error)
{
    const CellFormat format = cell_format_of(block->spec);
    const Box indices = cells.indices;
    for (int64_t offset = 0; offset < box_cells(indices);) {
        cells.indices = box_piece(indices, offset, host_copy->capacity);
        const StridedPackArgs args = {block_sampling(block, cells), device_traits(block->device)->run,
                                      moments, 0, 0};
        const int64_t count = args.sampling.count;
        device_launch(block->device, KERNEL_PACK_STRIDED, size_divide_up(count, args.run), &args,
                      (Buffer[]){STATE_BUFFERS(state), host_copy->packed});
        device_download(block->device, QUEUE_COMPUTE, host_copy->staging.data, host_copy->packed,
                        count * cell_format_bytes(format, moments));
        TRY(device_finish(block->device, error));
        cell_format_decode(format, host_copy->staging.data, count, moments, values + offset * moments);
        offset += count;
    }
    return STATUS_OK;
}

Status host_copy_write(HostCopy *host_copy, const Block *block, Box box, const double *values, Error *error)
{
    for (int64_t offset = 0; offset < box_cells(box);) {
        const Box piece = box_piece(box, offset, host_copy->capacity);
        cell_format_encode(cell_format_of(block->spec), values + offset * MOMENTS, box_cells(piece),
                           host_copy->staging.data);
        TRY(host_copy_upload(host_copy, block, piece, host_copy->staging.data, error));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

/* These two bypass the staging memory: a driver overlaps its own staging with the transfer. */
Status host_copy_download(HostCopy *host_copy, const Block *block, Box box, void *cells, Error *error)
{
    Remainder rest = {&box, 1, 0};
    Batch batch;
    char *to = cells;
    for (int64_t size; (size = fill_batch(host_copy, block, &rest, MOMENTS, &batch)) > 0;) {
        TRY(download_batch(host_copy, block, block->current, &batch, to, error));
        to += size * block_cell_bytes(block);
    }
    return STATUS_OK;
}

Status host_copy_upload(HostCopy *host_copy, const Block *block, Box box, const void *cells, Error *error)
{
    Remainder rest = {&box, 1, 0};
    Batch batch;
    const char *from = cells;
    for (int64_t size; (size = fill_batch(host_copy, block, &rest, MOMENTS, &batch)) > 0;) {
        device_upload(block->device, QUEUE_COMPUTE, host_copy->packed, from, size * block_cell_bytes(block));
        launch_batch(host_copy, block, block->current, KERNEL_UNPACK, &batch);
        TRY(device_finish(block->device, error));
        from += size * block_cell_bytes(block);
    }
    return STATUS_OK;
}
