/* The job's communicators, error agreement and reductions. Every function is collective, and an MPI error
 * goes to the parent communicator's handler. */
#ifndef SQUALL_COMM_COMM_H
#define SQUALL_COMM_COMM_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/box.h"
#include "base/error.h"
#include "base/text.h"
#include "kernels/abi.h"

typedef struct {
    MPI_Comm world, node;
    int rank, size;
    int node_rank, node_size, node_count;
    int node_leader; /* the lowest rank on this node */
    MPI_Datatype exact_type, reduction_type;
    MPI_Op exact_sum, reduction_merge;
} Comm;

Comm comm_open(MPI_Comm parent);
void comm_close(Comm *comm);

/* Gives every rank the status and message of the lowest rank that failed. Call it between anything that can
 * fail on one rank and the next collective, so that a failure ends the job instead of hanging it. */
MUST_CHECK Status comm_first_failure(const Comm *comm, Status status, Error *error);

/* The same, in a form that shows analysers that a rank's own failure never turns into success. */
MUST_CHECK static inline Status comm_agree(const Comm *comm, Status status, Error *error)
{
    const Status agreed = comm_first_failure(comm, status, error);
    return agreed != STATUS_OK ? agreed : status;
}

/* From rank 0. */
void comm_broadcast(const Comm *comm, void *bytes, int64_t count);
MUST_CHECK Status comm_broadcast_text(const Comm *comm, Text *text, Error *error);

/* Rank 0 gets every rank's item, in order; the others need no room for them. */
void comm_gather(const Comm *comm, const void *item, int bytes, void *items);

/* Every rank gets the item of each rank on its node, in order. */
void comm_gather_on_node(const Comm *comm, const void *item, int bytes, void *items);

/* Every rank gets the result. */
int64_t comm_sum(const Comm *comm, int64_t value);
double comm_max(const Comm *comm, double value);

/* Over the ranks before this one. */
int64_t comm_sum_before(const Comm *comm, int64_t value);

/* Sums over all ranks, in place on rank 0. Other ranks' values are unchanged. */
void comm_total(const Comm *comm, void *int64_values, int64_t count);

/* In-place reductions that do not depend on the order of ranks, and include comm_agree() in the same
 * collective. For that, `sums` needs `count` + 1 elements. */
MUST_CHECK Status comm_sum_exact(const Comm *comm, ExactSum *sums, int count, Status status, Error *error);
void comm_add_exact(const Comm *comm, ExactSum *sums, int count); /* without the agreement */
MUST_CHECK Status comm_merge_reduction(const Comm *comm, Reduction *reduction, Status status, Error *error);

/* Merges the ranks' buffers by bitwise OR. Each byte may be nonzero on one rank only. */
void comm_overlay(const Comm *comm, void *bytes, int count);

/* The rank's share of its node's processors: those it may run on, less what other ranks also claim. */
int comm_processor_share(const Comm *comm);

/* Whether every rank's MPI says that it takes CUDA device addresses. */
bool comm_is_cuda_aware(const Comm *comm);

/* A committed type, for the caller to free. Counting in items lets a message pass 2 GiB. Not collective. */
MPI_Datatype comm_item_type(int bytes);

/* Likewise, a subarray type, so that a message is received in place. `part` is not empty, and `whole` is in
 * box_offset() order and under 2 GiB. */
MPI_Datatype comm_part_type(Box part, Box whole, int element_bytes);

#endif
