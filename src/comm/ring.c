#include "comm/ring.h"

#include <sched.h>

#include "base/clock.h"

Ring ring_open(const Comm *comm, RingKind kind)
{
    Ring ring;
    int rank;
    MPI_Comm_split(comm->world, kind == RING_WITHIN_NODE ? comm->node_leader : comm->node_rank, comm->rank,
                   &ring.comm);
    MPI_Comm_rank(ring.comm, &rank);
    MPI_Comm_size(ring.comm, &ring.size);
    MPI_Comm_set_errhandler(ring.comm, MPI_ERRORS_RETURN);
    ring.next = (rank + 1) % ring.size;
    ring.previous = (rank + ring.size - 1) % ring.size;
    return ring;
}

void ring_close(Ring *ring)
{
    MPI_Comm_free(&ring->comm);
}

Status ring_shift(const Ring *ring, const void *outgoing, void *incoming, int bytes, double timeout,
                  Error *error)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status outcomes[2];
    const double deadline = clock_seconds() + timeout;
    int is_done = false;
    int code = MPI_Irecv(incoming, bytes, MPI_BYTE, ring->previous, 0, ring->comm, &requests[0]);
    if (code == MPI_SUCCESS)
        code = MPI_Isend(outgoing, bytes, MPI_BYTE, ring->next, 0, ring->comm, &requests[1]);
    while (code == MPI_SUCCESS && (code = MPI_Testall(2, requests, &is_done, outcomes)) == MPI_SUCCESS &&
           !is_done && clock_seconds() < deadline)
        sched_yield();
    if (code == MPI_SUCCESS && is_done)
        return STATUS_OK; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): MPI_Testall completed them */
    if (requests[0] != MPI_REQUEST_NULL)
        MPI_Cancel(&requests[0]);
    for (int i = 0; i < 2; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Request_free(&requests[i]);
    char cause[MPI_MAX_ERROR_STRING] = "it did not arrive in time";
    int length;
    if (code != MPI_SUCCESS)
        MPI_Error_string(code, cause, &length);
    return FAIL(error, STATUS_FAULT, "MPI failed on a message of %d bytes: %s", bytes, cause);
}
