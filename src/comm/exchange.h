/* A fixed pattern of point-to-point messages, each a contiguous range of one buffer. */
#ifndef SQUALL_COMM_EXCHANGE_H
#define SQUALL_COMM_EXCHANGE_H

#include "comm/comm.h"

/* Every rank begins the exchanges of a step in one order, so they can share a tag. */
enum { TAG_CELLS, TAG_REDISTRIBUTION };

typedef struct {
    int rank, items;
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

/* Extends the last message if it has the same rank. */
MUST_CHECK Status messages_add(Messages *messages, int rank, int64_t items, Error *error);
void messages_free(Messages *messages);

/* Collective among partners, which must list their messages in the same order. messages_receive() posts
 * all messages; the others act on `count` from `first`. Do not touch a message's items until it completes. */
void messages_receive(Messages *messages, const Comm *comm, int item_bytes, void *buffer);
void messages_send(Messages *messages, const Comm *comm, int item_bytes, const void *buffer, int first,
                   int count);
void messages_await(Messages *messages, int first, int count);

/* Makes progress without blocking. */
bool messages_are_done(Messages *messages, int first, int count);

#endif
