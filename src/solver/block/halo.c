#include "solver/block/halo.h"

#include "comm/neighbours.h"

Status halo_create(Halo *halo, const Block *block, bool mpi_reads_device, Error *error)
{
    const Neighbours neighbours = neighbours_of(&block->split, block->comm->rank);
    StagedExchange *exchange = &halo->exchange;
    if (neighbours.count == 0)
        return STATUS_OK;
    for (const Neighbour *other = neighbours.items; other < neighbours.items + neighbours.count; other++) {
        const int64_t cells = box_cells(other->sent);
        TRY(messages_add(&exchange->outgoing.messages, other->rank, other->send_tag, cells, error));
        TRY(messages_add(&exchange->incoming.messages, other->rank, other->receive_tag, cells, error));
        slab_list_add(&halo->sent, block_slab(block, other->sent));
        slab_list_add(&halo->received, block_slab(block, other->received));
    }
    TRY(slab_list_upload(&halo->sent, block, error));
    TRY(slab_list_upload(&halo->received, block, error));
    return staged_open(exchange, block->comm, block->device, block_cell_bytes(block), mpi_reads_device,
                       error);
}

void halo_free(Halo *halo, const Block *block)
{
    device_release(block->device, &halo->sent.slabs);
    device_release(block->device, &halo->received.slabs);
    staged_free(&halo->exchange);
}

void halo_pack(Halo *halo, const Block *block)
{
    if (!staged_has_messages(&halo->exchange))
        return;
    block_pack_next(block, KERNEL_PACK, halo->sent.slab_range, halo->sent.slabs,
                    halo->exchange.outgoing.buffer.packed);
    staged_begin(&halo->exchange);
}

void halo_receive(Halo *halo, const Block *block)
{
    if (!staged_has_messages(&halo->exchange))
        return;
    staged_receive(&halo->exchange);
    block_pack_next(block, KERNEL_UNPACK, halo->received.slab_range, halo->received.slabs,
                    halo->exchange.incoming.buffer.packed);
}
