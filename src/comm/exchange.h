/* Swapping parts of two plain buffers with neighbouring ranks, the same way every step. */
#ifndef SQUALL_COMM_EXCHANGE_H
#define SQUALL_COMM_EXCHANGE_H

#include "comm/comm.h"

enum { EXCHANGE_MAX_PARTNERS = 26 };

/* Starts as {0}. Each partner's items follow those of the one before, in both buffers. */
typedef struct {
    int count;
    struct {
        int rank, items;
        int send_tag, receive_tag; /* tell apart the sides on which one rank is met */
    } partners[EXCHANGE_MAX_PARTNERS];
    MPI_Request requests[2 * EXCHANGE_MAX_PARTNERS];
} Exchange;

/* Neither buffer may be touched until exchange_finish(). Both calls are collective among partners. */
void exchange_start(Exchange *exchange, const Comm *comm, int item_bytes, const void *outgoing,
                    void *incoming);
void exchange_finish(Exchange *exchange);

#endif
