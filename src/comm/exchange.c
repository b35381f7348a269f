#include "comm/exchange.h"

#include <stdlib.h>

#include "base/memory.h"

Status messages_add(Messages *messages, int rank, int64_t items, Error *error)
{
    const int count = messages->count;
    if (count == 0 || messages->list[count - 1].rank != rank) {
        TRY(RESERVE(messages->requests, messages->request_capacity, count + 1, error));
        TRY(RESERVE(messages->list, messages->capacity, count + 1, error));
        messages->requests[count] = MPI_REQUEST_NULL;
        messages->list[messages->count++] = (Message){rank, 0, messages->items};
    }
    Message *last = &messages->list[messages->count - 1];
    messages->items += items;
    return size_narrow(last->items + items, "the cells that pass between two ranks", &last->items, error);
}

void messages_free(Messages *messages)
{
    free(messages->list);
    free(messages->requests);
}

void messages_receive(Messages *messages, const Comm *comm, int item_bytes, void *buffer)
{
    MPI_Datatype item = comm_item_type(item_bytes);
    for (int i = 0; i < messages->count; i++) {
        const Message *message = &messages->list[i];
        MPI_Irecv((char *)buffer + message->first * item_bytes, message->items, item, message->rank,
                  TAG_CELLS, comm->world, &messages->requests[i]);
    }
    MPI_Type_free(&item);
}

void messages_send(Messages *messages, const Comm *comm, int item_bytes, const void *buffer, int first,
                   int count)
{
    MPI_Datatype item = comm_item_type(item_bytes);
    for (int i = first; i < first + count; i++) {
        const Message *message = &messages->list[i];
        MPI_Isend((const char *)buffer + message->first * item_bytes, message->items, item, message->rank,
                  TAG_CELLS, comm->world, &messages->requests[i]);
    }
    MPI_Type_free(&item);
}

void messages_await(Messages *messages, int first, int count)
{
    if (count > 0)
        MPI_Waitall(count, &messages->requests[first], MPI_STATUSES_IGNORE);
}

bool messages_are_done(Messages *messages, int first, int count)
{
    int are_done = true;
    if (count > 0)
        MPI_Testall(count, &messages->requests[first], &are_done, MPI_STATUSES_IGNORE);
    return are_done;
}
