#include "comm/io_aggregate.h"

#include <stdlib.h>

#include "base/memory.h"

/* An MPI colour cannot be negative, but a ghost cell's index can. Empty boxes all get 0. */
static int colour_of(Box own, int axis)
{
    return box_cells(own) > 0 ? (int)(own.lo[axis] + INT_MAX / 2) : 0;
}

static Status allocate(Aggregator *aggregator, Box own, int element_bytes, Error *error)
{
    TRY(ALLOCATE(aggregator->boxes, aggregator->size, error));
    TRY(ALLOCATE(aggregator->pieces, aggregator->size, error));
    TRY(ALLOCATE(aggregator->requests, aggregator->size, error));
    const int64_t largest_share =
        aggregator->size > 1 ? size_min(aggregator->piece_cells, box_cells(own)) : 0;
    return memory_allocate(&aggregator->outgoing, largest_share, (size_t)element_bytes, error);
}

Status aggregator_open(Aggregator *aggregator, const Comm *comm, Box own, int64_t piece_cells,
                       int element_bytes, Error *error)
{
    MPI_Comm layer;
    *aggregator = (Aggregator){.band = own, .piece_cells = piece_cells};
    MPI_Comm_split(comm->world, colour_of(own, 2), 0, &layer);
    MPI_Comm_split(layer, colour_of(own, 1), 0, &aggregator->line);
    MPI_Comm_free(&layer);
    MPI_Comm_rank(aggregator->line, &aggregator->rank);
    MPI_Comm_size(aggregator->line, &aggregator->size);
    TRY(comm_agree(comm, allocate(aggregator, own, element_bytes, error), error));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, aggregator->boxes, sizeof own, MPI_BYTE, aggregator->line);
    for (int i = 0; i < aggregator->size && box_cells(own) > 0; i++) {
        aggregator->band.lo[0] = size_min(aggregator->band.lo[0], aggregator->boxes[i].lo[0]);
        aggregator->band.hi[0] = size_max(aggregator->band.hi[0], aggregator->boxes[i].hi[0]);
    }
    return STATUS_OK;
}

void aggregator_close(Aggregator *aggregator)
{
    MPI_Comm_free(&aggregator->line);
    free(aggregator->boxes);
    free(aggregator->pieces);
    free(aggregator->requests);
    free(aggregator->outgoing);
}

bool aggregator_next_piece(Aggregator *aggregator, Box *piece)
{
    for (int i = 0; i < aggregator->size; i++) {
        aggregator->pieces[i] =
            box_piece(aggregator->band, aggregator->assigned_cells, aggregator->piece_cells);
        aggregator->assigned_cells += box_cells(aggregator->pieces[i]);
    }
    *piece = aggregator->pieces[aggregator->rank];
    return box_cells(aggregator->pieces[0]) > 0;
}

static void post_receive(const Aggregator *aggregator, int sender, int element_bytes, void *elements)
{
    const Box piece = aggregator->pieces[aggregator->rank],
              share = box_intersection(piece, aggregator->boxes[sender]);
    aggregator->requests[sender] = MPI_REQUEST_NULL;
    if (box_cells(share) == 0)
        return;
    MPI_Datatype type = comm_part_type(share, piece, element_bytes);
    MPI_Irecv(elements, 1, type, sender, 0, aggregator->line, &aggregator->requests[sender]);
    MPI_Type_free(&type);
}

Status aggregator_gather(const Aggregator *aggregator, AggregatorReader *read, const void *source,
                         int element_bytes, void *elements, Status status, Error *error)
{
    if (aggregator->size == 1)
        return status == STATUS_OK ? read(source, aggregator->pieces[0], elements, error) : status;
    for (int sender = 0; sender < aggregator->size; sender++)
        post_receive(aggregator, sender, element_bytes, elements);
    for (int i = 0; i < aggregator->size; i++) {
        const int receiver = (aggregator->rank + i) % aggregator->size;
        const Box share = box_intersection(aggregator->pieces[receiver], aggregator->boxes[aggregator->rank]);
        if (box_cells(share) == 0)
            continue;
        if (status == STATUS_OK)
            status = read(source, share, aggregator->outgoing, error);
        MPI_Send(aggregator->outgoing, (int)box_cells(share) * element_bytes, MPI_BYTE, receiver, 0,
                 aggregator->line);
    }
    MPI_Waitall(aggregator->size, aggregator->requests, MPI_STATUSES_IGNORE);
    return status;
}
