#include "comm/redistribute.h"

#include <stdlib.h>

#include "base/memory.h"
#include "comm/neighbours.h"

enum { REDISTRIBUTION_TAG = NEIGHBOURS_MAX + 2 }; /* after the tags of halos and level transfers */

Status redistribution_open(Redistribution *redistribution, const Comm *comm, int64_t most_bytes, Error *error)
{
    redistribution->comm = comm;
    TRY(ALLOCATE(redistribution->wanted, comm->size, error));
    TRY(ALLOCATE(redistribution->requests, comm->size, error));
    return memory_allocate(&redistribution->outgoing, most_bytes, 1, error);
}

void redistribution_close(Redistribution *redistribution)
{
    free(redistribution->wanted);
    free(redistribution->requests);
    free(redistribution->outgoing);
}

Status redistribution_fetch(const Redistribution *redistribution, const CellReader *cell_reader,
                            StridedBox wanted, void *elements, Status status, Error *error)
{
    const Comm *comm = redistribution->comm;
    const Box own = split_box(cell_reader->split, comm->rank);
    const bool has_all = box_cells(strided_box_within(wanted, own).indices) == box_cells(wanted.indices);
    MPI_Allgather(&wanted, sizeof wanted, MPI_BYTE, redistribution->wanted, sizeof wanted, MPI_BYTE,
                  comm->world);
    for (int sender = 0; sender < comm->size; sender++) {
        const Box share = strided_box_within(wanted, split_box(cell_reader->split, sender)).indices;
        redistribution->requests[sender] = MPI_REQUEST_NULL;
        if (box_cells(share) == 0 || has_all)
            continue;
        MPI_Datatype type = comm_part_type(share, wanted.indices, cell_reader->element_bytes);
        MPI_Irecv(elements, 1, type, sender, REDISTRIBUTION_TAG, comm->world,
                  &redistribution->requests[sender]);
        MPI_Type_free(&type);
    }
    for (int i = 1; i <= comm->size; i++) {
        const int receiver = (comm->rank + i) % comm->size;
        const StridedBox share = strided_box_within(redistribution->wanted[receiver], own);
        const bool is_direct = receiver == comm->rank && has_all;
        if (box_cells(share.indices) == 0)
            continue;
        if (status == STATUS_OK)
            status = cell_reader->read(cell_reader->self, share,
                                       is_direct ? elements : redistribution->outgoing, error);
        if (!is_direct)
            MPI_Send(redistribution->outgoing, (int)box_cells(share.indices) * cell_reader->element_bytes,
                     MPI_BYTE, receiver, REDISTRIBUTION_TAG, comm->world);
    }
    MPI_Waitall(comm->size, redistribution->requests, MPI_STATUSES_IGNORE);
    return status;
}
