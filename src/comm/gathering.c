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

/* A sender's share lands in its place, with no further copy. */
static void expect(const Gathering *gathering, int sender, Box share, Box whole, int element_bytes,
                   void *elements)
{
    int sizes[3], lengths[3], starts[3];
    for (int axis = 0; axis < 3; axis++) {
        const int unit = axis == 0 ? element_bytes : 1;
        sizes[axis] = (int)box_length(whole, axis) * unit;
        lengths[axis] = (int)box_length(share, axis) * unit;
        starts[axis] = (int)(share.lo[axis] - whole.lo[axis]) * unit;
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, lengths, starts, MPI_ORDER_FORTRAN, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Irecv(elements, 1, type, sender, GATHERING_TAG, gathering->comm->world, &gathering->requests[sender]);
    MPI_Type_free(&type);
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
        if (box_cells(share) > 0 && !has_all)
            expect(gathering, sender, share, wanted.teeth, supplier->element_bytes, elements);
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
