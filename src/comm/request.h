/* Requests about cells, sent to the ranks that own them. They set up every exchange of a step. */
#ifndef SQUALL_COMM_REQUEST_H
#define SQUALL_COMM_REQUEST_H

#include "comm/comm.h"

typedef struct {
    int32_t cell[3];
    int32_t rank;           /* that it goes to, or once delivered, that it came from */
    int32_t detail, answer; /* these three are for the caller */
    int64_t index;
} Request;

/* Starts as {0}. */
typedef struct {
    Request *list;
    int64_t count, capacity;
} Requests;

MUST_CHECK Status requests_add(Requests *requests, Request request, Error *error);
void requests_free(Requests *requests);

/* By index, so that lists follow the order of storage. */
void requests_sort(Requests *requests);

static inline Request request_for(const int64_t cell[3], int rank)
{
    return (Request){.cell = {(int32_t)cell[0], (int32_t)cell[1], (int32_t)cell[2]}, .rank = rank};
}

#define REQUESTED_CELL(request)                                                                              \
    ((const int64_t[]){(request)->cell[0], (request)->cell[1], (request)->cell[2]})

/* Collective, and agrees on `status` first. Both lists end up ordered by rank, and otherwise as they were
 * sent. */
MUST_CHECK Status requests_deliver(const Comm *comm, Requests *sent, Requests *arrived, Status status,
                                   Error *error);

#endif
