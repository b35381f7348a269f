#include "comm/unite.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"

/* Every rank's boxes, in the order of the ranks. */
typedef struct {
    Box *boxes;
    int *counts, *starts;
} Parts;

static Status allocate(const Comm *comm, int64_t total, Parts *parts, Error *error)
{
    if (total > INT_MAX)
        return FAIL(error, STATUS_BAD_INPUT, "the grid's levels are too intricate; use larger cells");
    TRY(ALLOCATE(parts->counts, comm->size, error));
    TRY(ALLOCATE(parts->starts, comm->size, error));
    return ALLOCATE(parts->boxes, total, error);
}

static void gather(const Comm *comm, const Region *own, Parts *parts)
{
    const int count = (int)own->count;
    MPI_Allgather(&count, 1, MPI_INT, parts->counts, 1, MPI_INT, comm->world);
    for (int rank = 1; rank < comm->size; rank++)
        parts->starts[rank] = parts->starts[rank - 1] + parts->counts[rank - 1];
    MPI_Datatype type = comm_item_type(sizeof(Box));
    MPI_Allgatherv(own->boxes, count, type, parts->boxes, parts->counts, parts->starts, type, comm->world);
    MPI_Type_free(&type);
}

static Status join(const Parts *parts, int first, int ranks, Region *result, Error *error)
{
    if (ranks == 1)
        return region_copy(&(Region){parts->boxes + parts->starts[first], parts->counts[first], 0}, result,
                           error);
    Region rest = {0};
    Status status = join(parts, first, ranks / 2, result, error);
    if (status == STATUS_OK)
        status = join(parts, first + ranks / 2, ranks - ranks / 2, &rest, error);
    if (status == STATUS_OK)
        status = region_combine(result, REGION_UNION, &rest, result, error);
    region_free(&rest);
    return status;
}

Status unite_regions(const Comm *comm, Region *region, Error *error)
{
    const int64_t total = comm_sum(comm, region->count);
    if (comm->size == 1 || total == 0)
        return STATUS_OK;
    Parts parts = {0};
    Status status = comm_agree(comm, allocate(comm, total, &parts, error), error);
    if (status == STATUS_OK) {
        gather(comm, region, &parts);
        status = comm_agree(comm, join(&parts, 0, comm->size, region, error), error);
    }
    free(parts.boxes);
    free(parts.counts);
    free(parts.starts);
    return status;
}
