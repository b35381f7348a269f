/* Regroups an array that is split along x into pieces of whole rows, so that each rank writes long contiguous
 * ranges of a file. MPI-IO's collective writes do the same, but hang when a write fails on one rank. */
#ifndef SQUALL_COMM_IO_AGGREGATE_H
#define SQUALL_COMM_IO_AGGREGATE_H

#include "base/box.h"
#include "comm/comm.h"

typedef struct {
    MPI_Comm line; /* the ranks whose boxes have the same rows */
    int rank, size;
    Box band; /* the union of their boxes */
    int64_t piece_cells, assigned_cells;
    Box *boxes, *pieces; /* per rank of `line` */
    MPI_Request *requests;
    void *outgoing;
} Aggregator;

/* Gives the elements of a part of the rank's own box, in box_offset() order. */
typedef Status AggregatorReader(const void *source, Box box, void *elements, Error *error);

/* Collective. The ranks' boxes are those of a Cartesian split, and some may be empty. A piece has up to
 * `piece_cells` elements of up to `element_bytes`, and under 2 GiB. Close it whatever the outcome. */
MUST_CHECK Status aggregator_open(Aggregator *aggregator, const Comm *comm, Box own, int64_t piece_cells,
                                  int element_bytes, Error *error);
void aggregator_close(Aggregator *aggregator);

/* Assigns the next round of pieces, or returns false if none is left. This rank's piece may be empty. */
bool aggregator_next_piece(Aggregator *aggregator, Box *piece);

/* Collective over `line`. Fetches the elements of this rank's piece. It keeps the first failure, starting
 * from `status`: after one, a rank stops reading but still exchanges messages. */
MUST_CHECK Status aggregator_gather(const Aggregator *aggregator, AggregatorReader *read, const void *source,
                                    int element_bytes, void *elements, Status status, Error *error);

#endif
