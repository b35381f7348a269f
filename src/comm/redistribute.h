/* Fetches any strided box of a distributed grid from the ranks that own its cells. */
#ifndef SQUALL_COMM_REDISTRIBUTE_H
#define SQUALL_COMM_REDISTRIBUTE_H

#include "base/region.h"
#include "comm/comm.h"

/* Starts as {0}. */
typedef struct {
    const Comm *comm;
    StridedBox *wanted;        /* by each rank */
    Region *shares;            /* the indices that this rank gives to each */
    int *sent_counts, *counts; /* of the boxes to and from each */
    Box *boxes;                /* from all, in the order of ranks */
    int64_t box_capacity;
    MPI_Request *requests;
    void *outgoing, *incoming;
} Redistribution;

/* No cell is two ranks' own. read() gives the elements of some of the indices of `cells`, box after box. */
typedef struct {
    const Region *own;
    int element_bytes;
    Status (*read)(const void *self, StridedBox cells, const Region *indices, void *elements, Error *error);
    const void *self;
} CellReader;

/* No rank will want more than `most_bytes` at once, which is under 2 GiB. Close it whatever the outcome. */
MUST_CHECK Status redistribution_open(Redistribution *redistribution, const Comm *comm, int64_t most_bytes,
                                      Error *error);
void redistribution_close(Redistribution *redistribution);

/* Collective. `wanted` may be empty, and elements of cells that no rank owns are unchanged. It keeps the
 * first failure, starting from `status`. A failure to read shows on the other ranks only at the next fetch.
 */
MUST_CHECK Status redistribution_fetch(Redistribution *redistribution, const CellReader *cell_reader,
                                       StridedBox wanted, void *elements, Status status, Error *error);

#endif
