/* Parts of one plain buffer sent to any ranks, and parts of another received, the same way each time. */
#ifndef SQUALL_COMM_EXCHANGE_H
#define SQUALL_COMM_EXCHANGE_H

#include "comm/comm.h"

typedef struct {
    int rank, tag; /* the tag tells apart the sides on which one rank is met */
    int items;
    int64_t first;
} Message;

/* Each message's items follow those of the one before. Starts as {0}. */
typedef struct {
    Message *list;
    MPI_Request *requests;
    int count;
    int64_t items;
    int64_t capacity, request_capacity;
} Messages;

/* Items that follow others of the same rank and tag join their message. */
MUST_CHECK Status messages_add(Messages *messages, int rank, int tag, int64_t items, Error *error);
void messages_free(Messages *messages);

/* Collective among partners, who must keep to one order for messages of one tag. The first takes all
 * messages, and the others `count` from `first` on. Until a message is done, its items must be left alone. */
void messages_receive(Messages *messages, const Comm *comm, int item_bytes, void *buffer);
void messages_send(Messages *messages, const Comm *comm, int item_bytes, const void *buffer, int first,
                   int count);
void messages_await(Messages *messages, int first, int count);

/* Moves them on without waiting. */
bool messages_are_done(Messages *messages, int first, int count);

#endif
