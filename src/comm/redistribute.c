#include "comm/redistribute.h"

#include <stdlib.h>

#include "base/box_copy.h"
#include "base/memory.h"
#include "comm/exchange.h"

Status redistribution_open(Redistribution *redistribution, const Comm *comm, int64_t most_bytes, Error *error)
{
    redistribution->comm = comm;
    TRY(ALLOCATE(redistribution->wanted, comm->size, error));
    TRY(ALLOCATE(redistribution->shares, comm->size, error));
    TRY(ALLOCATE(redistribution->sent_counts, comm->size, error));
    TRY(ALLOCATE(redistribution->counts, comm->size, error));
    TRY(ALLOCATE(redistribution->requests, comm->size, error));
    TRY(memory_allocate(&redistribution->outgoing, comm->size > 1 ? most_bytes : 0, 1, error));
    return memory_allocate(&redistribution->incoming, most_bytes, 1, error);
}

void redistribution_close(Redistribution *redistribution)
{
    for (int rank = 0; redistribution->shares && rank < redistribution->comm->size; rank++)
        region_free(&redistribution->shares[rank]);
    free(redistribution->wanted);
    free(redistribution->shares);
    free(redistribution->sent_counts);
    free(redistribution->counts);
    free(redistribution->boxes);
    free(redistribution->requests);
    free(redistribution->outgoing);
    free(redistribution->incoming);
}

/* Only a sender knows which cells it has, so it tells the receiver how many boxes to expect. */
static Status find_shares(Redistribution *self, const Region *own, StridedBox wanted, Status status,
                          Error *error)
{
    const Comm *comm = self->comm;
    MPI_Allgather(&wanted, sizeof wanted, MPI_BYTE, self->wanted, sizeof wanted, MPI_BYTE, comm->world);
    for (int rank = 0; rank < comm->size && status == STATUS_OK; rank++) {
        status = region_sample(own, self->wanted[rank], &self->shares[rank], error);
        self->sent_counts[rank] = (int)self->shares[rank].count;
    }
    MPI_Alltoall(self->sent_counts, 1, MPI_INT, self->counts, 1, MPI_INT, comm->world);
    int64_t total = 1;
    for (int rank = 0; rank < comm->size; rank++)
        total += self->counts[rank];
    if (status == STATUS_OK)
        status = RESERVE(self->boxes, self->box_capacity, total, error);
    return comm_agree(comm, status, error);
}

static void exchange_boxes(Redistribution *self)
{
    const Comm *comm = self->comm;
    MPI_Datatype type = comm_item_type(sizeof(Box));
    Box *boxes = self->boxes;
    for (int rank = 0; rank < comm->size; boxes += self->counts[rank++]) {
        self->requests[rank] = MPI_REQUEST_NULL;
        if (self->counts[rank] > 0)
            MPI_Irecv(boxes, self->counts[rank], type, rank, TAG_REDISTRIBUTION, comm->world,
                      &self->requests[rank]);
    }
    for (int rank = 0; rank < comm->size; rank++)
        if (self->sent_counts[rank] > 0)
            MPI_Send(self->shares[rank].boxes, self->sent_counts[rank], type, rank, TAG_REDISTRIBUTION,
                     comm->world);
    MPI_Waitall(comm->size, self->requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&type);
}

/* Each sender's elements follow those of the one before. Returns the place for this rank's own. */
static void *post_receives(Redistribution *self, int element_bytes, char *packed)
{
    const Comm *comm = self->comm;
    Box *boxes = self->boxes;
    void *own = NULL;
    for (int rank = 0; rank < comm->size; boxes += self->counts[rank++]) {
        const int bytes = (int)region_cells(&(Region){boxes, self->counts[rank], 0}) * element_bytes;
        if (rank == comm->rank)
            own = packed;
        else if (bytes > 0)
            MPI_Irecv(packed, bytes, MPI_BYTE, rank, TAG_REDISTRIBUTION, comm->world, &self->requests[rank]);
        packed += bytes;
    }
    return own;
}

static Status exchange_elements(Redistribution *self, const CellReader *cell_reader, void *packed,
                                Error *error)
{
    const Comm *comm = self->comm;
    void *own = post_receives(self, cell_reader->element_bytes, packed);
    Status status = STATUS_OK;
    for (int i = 1; i <= comm->size; i++) {
        const int receiver = (comm->rank + i) % comm->size;
        const Region *share = &self->shares[receiver];
        if (share->count == 0)
            continue;
        if (status == STATUS_OK)
            status = cell_reader->read(cell_reader->self, self->wanted[receiver], share,
                                       receiver == comm->rank ? own : self->outgoing, error);
        if (receiver != comm->rank)
            MPI_Send(self->outgoing, (int)region_cells(share) * cell_reader->element_bytes, MPI_BYTE,
                     receiver, TAG_REDISTRIBUTION, comm->world);
    }
    MPI_Waitall(comm->size, self->requests, MPI_STATUSES_IGNORE);
    return status;
}

Status redistribution_fetch(Redistribution *redistribution, const CellReader *cell_reader, StridedBox wanted,
                            void *elements, Status status, Error *error)
{
    TRY(find_shares(redistribution, cell_reader->own, wanted, status, error));
    exchange_boxes(redistribution);
    int64_t count = 0;
    for (int rank = 0; rank < redistribution->comm->size; rank++)
        count += redistribution->counts[rank];
    const bool is_whole = count == 1 && box_encloses(redistribution->boxes[0], wanted.indices);
    TRY(exchange_elements(redistribution, cell_reader, is_whole ? elements : redistribution->incoming,
                          error));
    if (!is_whole)
        box_scatter(wanted.indices, elements, redistribution->boxes, count, redistribution->incoming,
                    cell_reader->element_bytes);
    return STATUS_OK;
}
