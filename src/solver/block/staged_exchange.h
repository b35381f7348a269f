/* Packed cells on their way between ranks' devices, for halos and for transfers between levels. They go
 * through pinned host memory, unless MPI can read the device's. */
#ifndef SQUALL_SOLVER_BLOCK_STAGED_EXCHANGE_H
#define SQUALL_SOLVER_BLOCK_STAGED_EXCHANGE_H

#include "comm/exchange.h"
#include "solver/block/message_buffer.h"

/* Consecutive messages that pass between device and host together. While one chunk is on the bus, MPI has
 * another. */
typedef struct {
    int first, count;
    int64_t offset, bytes;
    bool is_awaited; /* it is incoming, and has yet to be sent on to the device */
} Chunk;

typedef struct {
    Messages messages;
    MessageBuffer buffer;
    Chunk *chunks;
    int chunk_count;
} Direction;

/* Starts as {0}. Add its messages, and then open it. Free it even after a failure. */
typedef struct {
    const Comm *comm;
    Device *device;
    int item_bytes;
    Direction outgoing, incoming;
    double wait_seconds; /* for messages to arrive, with the device idle */
} StagedExchange;

MUST_CHECK Status staged_open(StagedExchange *exchange, const Comm *comm, Device *device, int item_bytes,
                              bool mpi_reads_device, Error *error);
void staged_free(StagedExchange *exchange);

static inline bool staged_has_messages(const StagedExchange *exchange)
{
    return exchange->outgoing.messages.count + exchange->incoming.messages.count > 0;
}

/* One exchange is the kernel that fills the outgoing buffer, these three in order, and the kernel that
 * empties the incoming one. The last two are collective among partners. Work queued between them overlaps the
 * messages. */
void staged_begin(StagedExchange *exchange);
void staged_send(StagedExchange *exchange);
void staged_receive(StagedExchange *exchange);

#endif
