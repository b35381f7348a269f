/* Passes a buffer round a ring of ranks, to test and time an MPI transport. */
#ifndef SQUALL_COMM_RING_H
#define SQUALL_COMM_RING_H

#include "comm/comm.h"

/* MPI takes a different transport for each. */
typedef enum { RING_WITHIN_NODE, RING_BETWEEN_NODES, RING_KINDS } RingKind;

typedef struct {
    MPI_Comm comm; /* its own, on which errors return */
    int size;
    int next, previous;
} Ring;

/* Collective. Between nodes, a ring joins the ranks that have the same node rank. */
Ring ring_open(const Comm *comm, RingKind kind);
void ring_close(Ring *ring);

/* Sends to the next rank and receives from the previous one. If MPI fails or takes longer than `timeout`
 * seconds, it may still use the buffers, so they must never be freed. */
MUST_CHECK Status ring_shift(const Ring *ring, const void *outgoing, void *incoming, int bytes,
                             double timeout, Error *error);

#endif
