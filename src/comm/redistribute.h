/* Fetches any strided box of a distributed grid from the ranks that own its cells. */
#ifndef SQUALL_COMM_REDISTRIBUTE_H
#define SQUALL_COMM_REDISTRIBUTE_H

#include "base/strided_box.h"
#include "comm/comm.h"
#include "comm/split.h"

/* Starts as {0}. */
typedef struct {
    const Comm *comm;
    StridedBox *wanted; /* by each rank */
    MPI_Request *requests;
    void *outgoing;
} Redistribution;

/* read() gives the elements of cells in the rank's own box, in the box_offset() order of `cells.indices`. */
typedef struct {
    const Split *split;
    int element_bytes;
    Status (*read)(const void *self, StridedBox cells, void *elements, Error *error);
    const void *self;
} CellReader;

/* No rank will want more than `most_bytes` at once, which is under 2 GiB. Close it whatever the outcome. */
MUST_CHECK Status redistribution_open(Redistribution *redistribution, const Comm *comm, int64_t most_bytes,
                                      Error *error);
void redistribution_close(Redistribution *redistribution);

/* Collective. `wanted` may be empty, and elements of cells outside the grid are unchanged. It keeps the first
 * failure, starting from `status`: after one, a rank stops reading but still exchanges messages. */
MUST_CHECK Status redistribution_fetch(const Redistribution *redistribution, const CellReader *cell_reader,
                                       StridedBox wanted, void *elements, Status status, Error *error);

#endif
