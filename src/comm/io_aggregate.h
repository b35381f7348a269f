/* Deals out an array that is cut along x in pieces of whole rows, so that each rank has long stretches of a
 * file to write. MPI-IO's collective writes do the same, but hang when a write fails on one rank. */
#ifndef SQUALL_COMM_IO_AGGREGATE_H
#define SQUALL_COMM_IO_AGGREGATE_H

#include "base/box.h"
#include "comm/comm.h"

typedef struct {
    MPI_Comm line; /* the ranks whose boxes have the same rows */
    int rank, size;
    Box band; /* their boxes together */
    int64_t piece_cells, dealt_cells;
    Box *boxes, *pieces; /* of each of them */
    MPI_Request *requests;
    void *outgoing;
} Rows;

/* Gives the elements of a part of the rank's own box, in box_offset() order. */
typedef Status RowsReader(const void *source, Box box, void *elements, Error *error);

/* Collective. The ranks' boxes are those of a Cartesian split, and some may be empty. A piece has up to
 * `piece_cells` elements of up to `element_bytes`, and under 2 GiB. Close it whatever the outcome. */
MUST_CHECK Status rows_open(Rows *rows, const Comm *comm, Box own, int64_t piece_cells, int element_bytes,
                            Error *error);
void rows_close(Rows *rows);

/* Deals the next round, in which this rank's piece may be empty; false once there is nothing left. */
bool rows_deal(Rows *rows, Box *piece);

/* Collective along the line. Fetches the elements of this rank's piece. It takes the status so far, and keeps
 * the first failure: after one, a rank reads no more but goes on meeting the others. */
MUST_CHECK Status rows_gather(const Rows *rows, RowsReader *read, const void *source, int element_bytes,
                              void *elements, Status status, Error *error);

#endif
