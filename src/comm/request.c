#include "comm/request.h"

#include <stdlib.h>

#include "base/memory.h"

/* For each rank. */
typedef struct {
    int *counts, *offsets;
} Shares;

Status requests_add(Requests *requests, Request request, Error *error)
{
    if (requests->count == requests->capacity)
        TRY(RESERVE(requests->list, requests->capacity, requests->count + 1, error));
    requests->list[requests->count++] = request;
    return STATUS_OK;
}

void requests_free(Requests *requests)
{
    free(requests->list);
    *requests = (Requests){0};
}

static int compare_requests(const void *first, const void *second)
{
    const Request *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

void requests_sort(Requests *requests)
{
    if (requests->count > 0)
        qsort(requests->list, (size_t)requests->count, sizeof(Request), compare_requests);
}

static Status make_room(const Comm *comm, Shares shares, Requests *requests, Error *error)
{
    int total = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        shares.offsets[rank] = total;
        TRY(size_narrow((int64_t)total + shares.counts[rank], "the cells that a rank exchanges", &total,
                        error));
    }
    requests_free(requests);
    TRY(ALLOCATE(requests->list, total, error));
    requests->count = requests->capacity = total;
    return STATUS_OK;
}

static Status sort_by_rank(const Comm *comm, Requests *requests, Shares shares, Error *error)
{
    int count;
    TRY(size_narrow(requests->count, "the cells that a rank exchanges", &count, error));
    for (int i = 0; i < count; i++)
        shares.counts[requests->list[i].rank]++;
    Requests sorted = {0};
    TRY(make_room(comm, shares, &sorted, error));
    for (int i = 0; i < count; i++)
        sorted.list[shares.offsets[requests->list[i].rank]++] = requests->list[i];
    for (int rank = 0; rank < comm->size; rank++)
        shares.offsets[rank] -= shares.counts[rank];
    requests_free(requests);
    *requests = sorted;
    return STATUS_OK;
}

static Status deliver(const Comm *comm, Requests *sent, Requests *arrived, Shares out, Shares in,
                      Error *error)
{
    TRY(comm_agree(comm, sort_by_rank(comm, sent, out, error), error));
    MPI_Alltoall(out.counts, 1, MPI_INT, in.counts, 1, MPI_INT, comm->world);
    TRY(comm_agree(comm, make_room(comm, in, arrived, error), error));
    MPI_Datatype type = comm_item_type(sizeof(Request));
    MPI_Alltoallv(sent->list, out.counts, out.offsets, type, arrived->list, in.counts, in.offsets, type,
                  comm->world);
    MPI_Type_free(&type);
    for (int rank = 0; rank < comm->size; rank++)
        for (int i = 0; i < in.counts[rank]; i++)
            arrived->list[in.offsets[rank] + i].rank = rank;
    return STATUS_OK;
}

Status requests_deliver(const Comm *comm, Requests *sent, Requests *arrived, Status status, Error *error)
{
    const int64_t size = comm->size;
    int *table = NULL;
    if (status == STATUS_OK)
        status = ALLOCATE(table, 4 * size, error);
    status = comm_agree(comm, status, error);
    if (status == STATUS_OK)
        status = deliver(comm, sent, arrived, (Shares){table, table + size},
                         (Shares){table + 2 * size, table + 3 * size}, error);
    free(table);
    return status;
}
