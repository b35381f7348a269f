#include "solver/block/host_copy.h"

#include <stdlib.h>

#include "base/memory.h"

int64_t host_copy_capacity(int64_t cells)
{
    return size_min(size_max(cells / 128, 1 << 12), 1 << 18);
}

Status host_copy_create(HostCopy *host_copy, const Block *block, Error *error)
{
    const int64_t capacity = host_copy_capacity(block->layout.count);
    *host_copy = (HostCopy){.device = block->device, .capacity = capacity};
    TRY(ALLOCATE(host_copy->indices, capacity, error));
    TRY(device_allocate(block->device, capacity * (int64_t)sizeof(int64_t), NULL, &host_copy->listed, error));
    return device_allocate(block->device, capacity * block_cell_bytes(block), NULL, &host_copy->packed,
                           error);
}

void host_copy_free(HostCopy *host_copy)
{
    free(host_copy->indices);
    if (!host_copy->device)
        return;
    device_release(host_copy->device, &host_copy->listed);
    device_release(host_copy->device, &host_copy->packed);
}

/* The copies bypass pinned memory: a driver overlaps its own staging with the transfer. */
static Status copy_batch(HostCopy *host_copy, const CopyRequest *request, int64_t first, int64_t count,
                         char *out, const char *in, Error *error)
{
    Device *device = host_copy->device;
    const int64_t start = first * request->element_bytes, bytes = count * request->element_bytes;
    Buffer buffers[6] = {request->stores[0], request->stores[1], request->stores[2]}; /* and no nu_tilde */
    buffers[request->store_count] = host_copy->listed;
    buffers[request->store_count + 1] = host_copy->packed;
    device_upload(device, QUEUE_COMPUTE, host_copy->listed, host_copy->indices,
                  count * (int64_t)sizeof(int64_t));
    if (!out)
        device_upload(device, QUEUE_COMPUTE, host_copy->packed, in + start, bytes);
    launch_pack(device, request->kernel, count, request->values, buffers);
    if (out)
        device_download(device, QUEUE_COMPUTE, out + start, host_copy->packed, bytes);
    return device_finish(device, error);
}

Status host_copy_run(HostCopy *host_copy, const CopyRequest *request, void *out, const void *in, Error *error)
{
    const int64_t most = size_min(host_copy->capacity, host_copy->packed.bytes / request->element_bytes);
    int64_t done = 0, listed = 0;
    for (const Box *box = request->boxes; box < request->boxes + request->count; box++) {
        for (int64_t offset = 0; offset < box_cells(*box);) {
            const Box piece = box_piece(*box, offset, most - listed);
            request->find(request->context, piece, host_copy->indices + listed);
            listed += box_cells(piece);
            offset += box_cells(piece);
            if (listed < most)
                continue;
            TRY(copy_batch(host_copy, request, done, listed, out, in, error));
            done += listed;
            listed = 0;
        }
    }
    return listed > 0 ? copy_batch(host_copy, request, done, listed, out, in, error) : STATUS_OK;
}

StateCells state_cells(const Block *block, const Box *boxes, int64_t count)
{
    return (StateCells){
        block, block->current, strided_box_of_box((Box){{0}, {0}}), false, false, boxes, count, NULL};
}

static void find_in_state(const void *context, Box piece, int64_t *indices)
{
    const StateCells *cells = context;
    const Block *block = cells->block;
    StridedBox strided = cells->mapping;
    strided.indices = piece;
    block_find_indices(block, strided, indices);
    const int64_t end = cells->is_view ? block->view_count : block->layout.count;
    for (int64_t *index = indices, *last = indices + box_cells(piece); index < last; index++)
        if (*index == NO_CELL || *index >= end || (cells->only_fluid && !block_is_fluid(block, *index)) ||
            (cells->among && !is_marked(cells->among, *index)))
            *index = NO_CELL;
}

static Status copy_state(HostCopy *host_copy, const StateCells *cells, int moments, void *out, const void *in,
                         Error *error)
{
    const CopyRequest request = {cells->boxes,
                                 cells->count,
                                 find_in_state,
                                 cells,
                                 out ? KERNEL_PACK : KERNEL_UNPACK,
                                 {STATE_BUFFERS(cells->state)},
                                 3,
                                 moments,
                                 cell_format_bytes(cell_format_of(cells->block->spec), moments)};
    return host_copy_run(host_copy, &request, out, in, error);
}

Status host_copy_download(HostCopy *host_copy, const StateCells *cells, void *stored, Error *error)
{
    return copy_state(host_copy, cells, MOMENTS, stored, NULL, error);
}

Status host_copy_upload(HostCopy *host_copy, const StateCells *cells, const void *stored, Error *error)
{
    return copy_state(host_copy, cells, MOMENTS, NULL, stored, error);
}

Status host_copy_reals(HostCopy *host_copy, const StateCells *cells, Buffer array, void *out, const void *in,
                       Error *error)
{
    const CopyRequest request = {.boxes = cells->boxes,
                                 .count = cells->count,
                                 .find = find_in_state,
                                 .context = cells,
                                 .kernel = out ? KERNEL_PACK_REALS : KERNEL_UNPACK_REALS,
                                 .stores = {array},
                                 .store_count = 1,
                                 .values = 1,
                                 .element_bytes = block_real_bytes(cells->block)};
    return host_copy_run(host_copy, &request, out, in, error);
}

int64_t state_cells_count(const StateCells *cells)
{
    int64_t count = 0;
    for (int64_t i = 0; i < cells->count; i++)
        count += box_cells(cells->boxes[i]);
    return count;
}

Status host_copy_read(HostCopy *host_copy, const StateCells *cells, int moments, double *values, Error *error)
{
    const CellFormat format = cell_format_of(cells->block->spec);
    void *stored;
    TRY(memory_allocate(&stored, state_cells_count(cells), (size_t)cell_format_bytes(format, moments),
                        error));
    const Status status = copy_state(host_copy, cells, moments, stored, NULL, error);
    cell_format_decode(format, stored, state_cells_count(cells), moments, values);
    free(stored);
    return status;
}

Status host_copy_write(HostCopy *host_copy, const StateCells *cells, const double *values, Error *error)
{
    void *stored;
    TRY(memory_allocate(&stored, state_cells_count(cells), (size_t)block_cell_bytes(cells->block), error));
    cell_format_encode(cell_format_of(cells->block->spec), values, state_cells_count(cells), stored);
    const Status status = host_copy_upload(host_copy, cells, stored, error);
    free(stored);
    return status;
}

Status host_copy_read_reals(HostCopy *host_copy, const StateCells *cells, Buffer array, double *values,
                            Error *error)
{
    void *stored;
    TRY(memory_allocate(&stored, state_cells_count(cells), (size_t)block_real_bytes(cells->block), error));
    const Status status = host_copy_reals(host_copy, cells, array, stored, NULL, error);
    cell_format_decode(cell_format_of_reals(cells->block->spec), stored, state_cells_count(cells), 1, values);
    free(stored);
    return status;
}

Status host_copy_write_reals(HostCopy *host_copy, const StateCells *cells, Buffer array, const double *values,
                             Error *error)
{
    if (cells->block->precision == 64)
        return host_copy_reals(host_copy, cells, array, NULL, values, error);
    const int64_t count = state_cells_count(cells);
    float *stored;
    TRY(ALLOCATE(stored, count, error));
    for (int64_t i = 0; i < count; i++)
        stored[i] = (float)values[i];
    const Status status = host_copy_reals(host_copy, cells, array, NULL, stored, error);
    free(stored);
    return status;
}
