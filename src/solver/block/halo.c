#include "solver/block/halo.h"

#include <string.h>

#include "comm/request.h"

/* A request's detail: whether it goes through MPI. */
static Status request_cell(const Block *block, const int64_t cell[3], Requests *requests, Error *error)
{
    const int64_t index = block_index(block, cell);
    if (!block_is_fluid(block, index))
        return STATUS_OK;
    int64_t wrapped[3];
    grid_wrap(block->grid, cell, wrapped);
    Request request = request_for(wrapped, partition_owner(block->partition, block->level, wrapped));
    request.index = index;
    request.detail = request.rank != block->comm->rank;
    for (int axis = 0; axis < 3; axis++)
        request.detail |= block->partition->loops_back[axis] && wrapped[axis] != cell[axis];
    return requests_add(requests, request, error);
}

static Status request_halo(const Block *block, Requests *requests, Error *error)
{
    Region halo = {0};
    Status status = region_combine(&block->cells.held, REGION_DIFFERENCE, &block->cells.own, &halo, error);
    for (RegionCursor at = {0}; status == STATUS_OK && region_next_cell(&halo, &at);)
        status = request_cell(block, at.cell, requests, error);
    region_free(&halo);
    return status;
}

static Status add_copy(ItemList *copies, CellCopy copy, int lanes, Error *error)
{
    CellCopy *last = copies->count ? (CellCopy *)copies->items + copies->count - 1 : NULL;
    if (!last || copy.from != last->from + last->span || copy.to != last->to + last->span ||
        copy.from % lanes == 0 || copy.to % lanes == 0)
        return LIST_ADD(copies, copy, error);
    last->span++;
    return STATUS_OK;
}

static Status list_cells(Halo *halo, Block *block, const Requests *own, const Requests *asked, Error *error)
{
    const DeviceTraits *traits = device_traits(block->device);
    for (const Request *request = own->list; request < own->list + own->count; request++) {
        if (!request->detail)
            continue;
        TRY(LIST_ADD(&halo->received, request->index, error));
        TRY(messages_add(&halo->exchange.incoming.messages, request->rank, 1, error));
    }
    for (const Request *request = asked->list; request < asked->list + asked->count; request++) {
        const int64_t index = block_index(block, REQUESTED_CELL(request));
        if (!request->detail) {
            TRY(add_copy(&halo->copies, (CellCopy){index, request->index, 1, 0}, traits->lanes, error));
            continue;
        }
        TRY(LIST_ADD(&halo->sent, index, error));
        TRY(messages_add(&halo->exchange.outgoing.messages, request->rank, 1, error));
        if (block_has_bricks(block))
            block->is_in_border[index / block->layout.brick_cells] = true;
    }
    /* A CPU's large tiles would lose more on a ragged border than hiding the messages gains. */
    if (block_has_bricks(block) && traits->is_synchronous && halo->sent.count > 0)
        memset(block->is_in_border, true, (size_t)block->bricks.count);
    TRY(item_list_upload(&halo->sent, block->device, error));
    TRY(item_list_upload(&halo->received, block->device, error));
    TRY(item_list_upload(&halo->copies, block->device, error));
    return staged_open(&halo->exchange, block->comm, block->device, carried_cell_bytes(block->spec),
                       block->mpi_reads_device, error);
}

Status halo_create(Halo *halo, Block *block, Error *error)
{
    Requests own = {0}, asked = {0};
    Status status = requests_deliver(block->comm, &own, &asked, request_halo(block, &own, error), error);
    if (status == STATUS_OK)
        status = comm_agree(block->comm, list_cells(halo, block, &own, &asked, error), error);
    requests_free(&own);
    requests_free(&asked);
    return status;
}

void halo_free(Halo *halo, const Block *block)
{
    item_list_free(&halo->sent, block->device);
    item_list_free(&halo->received, block->device);
    item_list_free(&halo->copies, block->device);
    staged_free(&halo->exchange);
}

void halo_pack(Halo *halo, const Block *block)
{
    launch_pack(block->device, KERNEL_PACK, halo->sent.count, block_message_values(block),
                (Buffer[]){STATE_BUFFERS(block->next), halo->sent.buffer,
                           halo->exchange.outgoing.buffer.packed, block->nu_tilde});
    staged_begin(&halo->exchange);
}

void halo_receive(Halo *halo, const Block *block)
{
    device_launch(block->device, KERNEL_COPY, halo->copies.count,
                  &(PackArgs){halo->copies.count, 1, block_message_values(block)},
                  (Buffer[]){STATE_BUFFERS(block->next), halo->copies.buffer, block->nu_tilde});
    staged_receive(&halo->exchange);
    launch_pack(block->device, KERNEL_UNPACK, halo->received.count, block_message_values(block),
                (Buffer[]){STATE_BUFFERS(block->next), halo->received.buffer,
                           halo->exchange.incoming.buffer.packed, block->nu_tilde});
}
