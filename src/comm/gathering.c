#include "comm/gathering.h"

#include <stdlib.h>

#include "base/memory.h"
#include "comm/neighbours.h"

enum { GATHERING_TAG = NEIGHBOURS_MAX + 2 }; /* after those of halos and shipments */

Status gathering_open(Gathering *gathering, const Comm *comm, int64_t most_bytes, Error *error)
{
    gathering->comm = comm;
    TRY(ALLOCATE(gathering->wishes, comm->size, error));
    TRY(ALLOCATE(gathering->requests, comm->size, error));
    return memory_allocate(&gathering->outgoing, most_bytes, 1, error);
}

void gathering_close(Gathering *gathering)
{
    free(gathering->wishes);
    free(gathering->requests);
    free(gathering->outgoing);
}

Status gathering_fetch(const Gathering *gathering, const Supplier *supplier, Comb wanted, void *elements,
                       Status status, Error *error)
{
    const Comm *comm = gathering->comm;
    const Box own = split_box(supplier->split, comm->rank);
    const bool has_all = box_cells(comb_within(wanted, own).teeth) == box_cells(wanted.teeth);
    MPI_Allgather(&wanted, sizeof wanted, MPI_BYTE, gathering->wishes, sizeof wanted, MPI_BYTE, comm->world);
    for (int sender = 0; sender < comm->size; sender++) {
        const Box share = comb_within(wanted, split_box(supplier->split, sender)).teeth;
        gathering->requests[sender] = MPI_REQUEST_NULL;
        if (box_cells(share) == 0 || has_all)
            continue;
        MPI_Datatype type = comm_part_type(share, wanted.teeth, supplier->element_bytes);
        MPI_Irecv(elements, 1, type, sender, GATHERING_TAG, comm->world, &gathering->requests[sender]);
        MPI_Type_free(&type);
    }
    for (int i = 1; i <= comm->size; i++) {
        const int receiver = (comm->rank + i) % comm->size;
        const Comb share = comb_within(gathering->wishes[receiver], own);
        const bool is_direct = receiver == comm->rank && has_all;
        if (box_cells(share.teeth) == 0)
            continue;
        if (status == STATUS_OK)
            status = supplier->read(supplier->self, share, is_direct ? elements : gathering->outgoing, error);
        if (!is_direct)
            MPI_Send(gathering->outgoing, (int)box_cells(share.teeth) * supplier->element_bytes, MPI_BYTE,
                     receiver, GATHERING_TAG, comm->world);
    }
    MPI_Waitall(comm->size, gathering->requests, MPI_STATUSES_IGNORE);
    return status;
}
