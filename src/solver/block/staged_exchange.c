#include "solver/block/staged_exchange.h"

#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"

/* Waiting for a smaller one would take longer than copying it. */
enum { LEAST_CHUNK_BYTES = 1 << 20 };

static Status open_direction(const StagedExchange *exchange, Direction *way, bool mpi_reads_device,
                             Error *error)
{
    TRY(message_buffer_create(&way->buffer, exchange->device, way->messages.items * exchange->item_bytes,
                              mpi_reads_device, error));
    TRY(ALLOCATE(way->chunks, way->messages.count, error));
    for (int i = 0; i < way->messages.count; i++) {
        const Message *message = &way->messages.list[i];
        if (i == 0 || (message_buffer_is_staged(&way->buffer) &&
                       way->chunks[way->chunk_count - 1].bytes >= LEAST_CHUNK_BYTES))
            way->chunks[way->chunk_count++] =
                (Chunk){.first = i, .offset = message->first * exchange->item_bytes};
        Chunk *chunk = &way->chunks[way->chunk_count - 1];
        chunk->count++;
        chunk->bytes += (int64_t)message->items * exchange->item_bytes;
    }
    return STATUS_OK;
}

Status staged_open(StagedExchange *exchange, const Comm *comm, Device *device, int item_bytes,
                   bool mpi_reads_device, Error *error)
{
    exchange->comm = comm;
    exchange->device = device;
    exchange->item_bytes = item_bytes;
    TRY(open_direction(exchange, &exchange->outgoing, mpi_reads_device, error));
    return open_direction(exchange, &exchange->incoming, mpi_reads_device, error);
}

void staged_free(StagedExchange *exchange)
{
    Direction *ways[] = {&exchange->outgoing, &exchange->incoming};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        messages_free(&ways[i]->messages);
        message_buffer_free(&ways[i]->buffer, exchange->device);
        free(ways[i]->chunks);
    }
}

static void download_chunk(const StagedExchange *exchange, int index)
{
    const Direction *way = &exchange->outgoing;
    if (message_buffer_is_staged(&way->buffer) && index < way->chunk_count)
        device_download_part(exchange->device, QUEUE_COPY, way->buffer.staging.data, way->buffer.packed,
                             way->chunks[index].offset, way->chunks[index].bytes);
}

/* Those that have arrived, or all of them as they do. */
static void upload_chunks(StagedExchange *exchange, bool waits)
{
    Direction *way = &exchange->incoming;
    for (Chunk *chunk = way->chunks; chunk < way->chunks + way->chunk_count; chunk++) {
        if (chunk->is_awaited && waits)
            messages_await(&way->messages, chunk->first, chunk->count);
        if (!chunk->is_awaited || !messages_are_done(&way->messages, chunk->first, chunk->count))
            continue;
        device_upload_part(exchange->device, QUEUE_COPY, way->buffer.packed, way->buffer.staging.data,
                           chunk->offset, chunk->bytes);
        chunk->is_awaited = false;
    }
}

void staged_begin(StagedExchange *exchange)
{
    if (!staged_has_messages(exchange))
        return;
    device_order(exchange->device, QUEUE_COPY);
    download_chunk(exchange, 0);
}

void staged_send(StagedExchange *exchange)
{
    Direction *out = &exchange->outgoing, *in = &exchange->incoming;
    if (!staged_has_messages(exchange))
        return;
    /* The packing follows the last exchange's unpacking, so after this the incoming buffer is free too. */
    device_wait(exchange->device, QUEUE_COPY);
    download_chunk(exchange, 1);
    messages_receive(&in->messages, exchange->comm, exchange->item_bytes,
                     message_buffer_address(&in->buffer));
    for (int i = 0; i < in->chunk_count; i++)
        in->chunks[i].is_awaited = message_buffer_is_staged(&in->buffer);
    for (int i = 0; i < out->chunk_count; i++) {
        if (i > 0) {
            device_wait(exchange->device, QUEUE_COPY);
            download_chunk(exchange, i + 1);
            upload_chunks(exchange, false);
        }
        messages_send(&out->messages, exchange->comm, exchange->item_bytes,
                      message_buffer_address(&out->buffer), out->chunks[i].first, out->chunks[i].count);
    }
}

void staged_receive(StagedExchange *exchange)
{
    Messages *out = &exchange->outgoing.messages, *in = &exchange->incoming.messages;
    if (!staged_has_messages(exchange))
        return;
    /* Waiting costs nothing for as long as the device has work. */
    while (device_is_busy(exchange->device) &&
           !(messages_are_done(in, 0, in->count) && messages_are_done(out, 0, out->count))) {
        upload_chunks(exchange, false);
        sched_yield();
    }
    const double start = clock_seconds();
    upload_chunks(exchange, true);
    messages_await(in, 0, in->count);
    messages_await(out, 0, out->count);
    exchange->wait_seconds += clock_seconds() - start;
    if (message_buffer_is_staged(&exchange->incoming.buffer))
        device_order(exchange->device, QUEUE_COMPUTE);
}
