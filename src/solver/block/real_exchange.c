#include "solver/block/real_exchange.h"

#include "base/memory.h"

Status real_exchange_send(RealExchange *reals, const Block *block, int rank, int64_t place, Error *error)
{
    if (rank == block->comm->rank)
        return LIST_ADD(&reals->from, place, error);
    TRY(LIST_ADD(&reals->sent, place, error));
    return messages_add(&reals->exchange.outgoing.messages, rank, 1, error);
}

Status real_exchange_receive(RealExchange *reals, const Block *block, int rank, int64_t place, Error *error)
{
    if (rank == block->comm->rank)
        return LIST_ADD(&reals->to, place, error);
    TRY(LIST_ADD(&reals->received, place, error));
    return messages_add(&reals->exchange.incoming.messages, rank, 1, error);
}

Status real_exchange_open(RealExchange *reals, const Block *block, Error *error)
{
    ItemList *lists[] = {&reals->sent, &reals->received, &reals->from, &reals->to};
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], block->device, error));
    TRY(block_allocate_reals(block, reals->from.count, &reals->staying, error));
    return staged_open(&reals->exchange, block->comm, block->device, block_real_bytes(block),
                       block->mpi_reads_device, error);
}

void real_exchange_free(RealExchange *reals, const Block *block)
{
    ItemList *lists[] = {&reals->sent, &reals->received, &reals->from, &reals->to};
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], block->device);
    device_release(block->device, &reals->staying);
    staged_free(&reals->exchange);
}

static void copy(const RealExchange *reals, KernelId kernel, Buffer array, const ItemList *places,
                 Buffer packed)
{
    launch_pack(reals->exchange.device, kernel, places->count, 1, (Buffer[]){array, places->buffer, packed});
}

void real_exchange_run(RealExchange *reals, Buffer from, Buffer to)
{
    StagedExchange *exchange = &reals->exchange;
    copy(reals, KERNEL_PACK_REALS, from, &reals->sent, exchange->outgoing.buffer.packed);
    staged_begin(exchange);
    copy(reals, KERNEL_PACK_REALS, from, &reals->from, reals->staying);
    copy(reals, KERNEL_UNPACK_REALS, to, &reals->to, reals->staying);
    staged_send(exchange);
    staged_receive(exchange);
    copy(reals, KERNEL_UNPACK_REALS, to, &reals->received, exchange->incoming.buffer.packed);
}
