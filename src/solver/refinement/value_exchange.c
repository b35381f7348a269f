#include "solver/refinement/value_exchange.h"

static Status list_sent(ValueExchange *values, int rank, Requests *asked, Error *error)
{
    int64_t kept = 0;
    for (const Request *request = asked->list; request < asked->list + asked->count; request++) {
        if (request->answer < 0)
            continue;
        asked->list[kept++] = *request;
        if (request->rank == rank)
            continue;
        TRY(LIST_ADD(&values->sent, request->answer, error));
        TRY(messages_add(&values->exchange.outgoing.messages, request->rank, TAG_CELLS, 1, error));
    }
    asked->count = kept;
    return STATUS_OK;
}

static Status open_exchange(ValueExchange *values, const Block *block, int count, Requests *granted,
                            Error *error)
{
    Messages *incoming = &values->exchange.incoming.messages;
    for (Request *request = granted->list; request < granted->list + granted->count; request++) {
        if (request->rank == block->comm->rank)
            continue;
        request->answer = ~(int32_t)incoming->items;
        TRY(messages_add(incoming, request->rank, TAG_CELLS, 1, error));
    }
    TRY(device_allocate(block->device, block_real_bytes(block, count), NULL, &values->values, error));
    TRY(item_list_upload(&values->sent, block->device, error));
    return staged_open(&values->exchange, block->comm, block->device, (int)block_real_bytes(block, 1),
                       block->mpi_reads_device, error);
}

Status value_exchange_create(ValueExchange *values, const Block *block, int count, Requests *asked,
                             Requests *granted, Status status, Error *error)
{
    if (status == STATUS_OK)
        status = list_sent(values, block->comm->rank, asked, error);
    TRY(requests_deliver(block->comm, asked, granted, status, error));
    return comm_agree(block->comm, open_exchange(values, block, count, granted, error), error);
}

void value_exchange_free(ValueExchange *values, Device *device)
{
    device_release(device, &values->values);
    item_list_free(&values->sent, device);
    staged_free(&values->exchange);
}

void value_exchange_pack(ValueExchange *values)
{
    launch_pack(values->exchange.device, KERNEL_PACK_VALUES, values->sent.count, 1,
                (Buffer[]){values->values, values->sent.buffer, values->exchange.outgoing.buffer.packed});
    staged_begin(&values->exchange);
}
