#include "comm/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Ranks take whole buckets of keys, so this many give each about its share. */
enum { BUCKETS_PER_RANK = 64 };

static int compare_keys(const void *a, const void *b)
{
    const int64_t first = ((const SortKey *)a)->key, second = ((const SortKey *)b)->key;
    return (first > second) - (first < second);
}

static Status sort_keys(SortSide *side, const int64_t *keys, Error *error)
{
    TRY(ALLOCATE(side->by_key, side->count, error));
    for (int i = 0; i < side->count; i++)
        side->by_key[i] = (SortKey){keys[i], i};
    qsort(side->by_key, (size_t)side->count, sizeof(SortKey), compare_keys);
    return STATUS_OK;
}

static Status prepare(Sort *sort, const int64_t *keys, int64_t **buckets, Error *error)
{
    const int ranks = sort->comm->size;
    TRY(sort_keys(&sort->own, keys, error));
    TRY(ALLOCATE(sort->own.counts, ranks, error));
    TRY(ALLOCATE(sort->own.offsets, ranks, error));
    TRY(ALLOCATE(sort->sorted.counts, ranks, error));
    TRY(ALLOCATE(sort->sorted.offsets, ranks, error));
    return ALLOCATE(*buckets, (int64_t)BUCKETS_PER_RANK * ranks, error);
}

/* Each bucket holds first its count of items, and then the rank that takes them. */
static void assign_buckets(Sort *sort, int64_t *buckets)
{
    const Comm *comm = sort->comm;
    const SortSide *own = &sort->own;
    const int bucket_count = BUCKETS_PER_RANK * comm->size;
    int64_t ends[2] = {own->count ? -own->by_key[0].key : -INT64_MAX,
                       own->count ? own->by_key[own->count - 1].key : 0};
    MPI_Allreduce(MPI_IN_PLACE, ends, 2, MPI_INT64_T, MPI_MAX, comm->world);
    const int64_t lowest = -ends[0], width = size_max(ends[1] - lowest, 0) / bucket_count + 1;
    for (int i = 0; i < own->count; i++)
        buckets[(own->by_key[i].key - lowest) / width]++;
    MPI_Allreduce(MPI_IN_PLACE, buckets, bucket_count, MPI_INT64_T, MPI_SUM, comm->world);
    sort->total = comm_sum(comm, own->count);
    for (int64_t bucket = 0, before = 0; bucket < bucket_count; bucket++) {
        const int64_t count = buckets[bucket];
        buckets[bucket] = before / (sort->total / comm->size + 1);
        sort->first += buckets[bucket] < comm->rank ? count : 0;
        before += count;
    }
    for (int i = 0; i < own->count; i++)
        own->counts[buckets[(own->by_key[i].key - lowest) / width]]++;
    MPI_Alltoall(own->counts, 1, MPI_INT, sort->sorted.counts, 1, MPI_INT, comm->world);
}

static Status find_offsets(SortSide *side, int ranks, Error *error)
{
    side->count = 0;
    for (int rank = 0; rank < ranks; rank++) {
        side->offsets[rank] = side->count;
        TRY(size_narrow((int64_t)side->count + side->counts[rank], "items to sort", &side->count, error));
    }
    return STATUS_OK;
}

static void exchange(const Comm *comm, const SortSide *from, const void *outgoing, const SortSide *to,
                     void *incoming, int item_bytes)
{
    MPI_Datatype type = comm_item_type(item_bytes);
    MPI_Alltoallv(outgoing, from->counts, from->offsets, type, incoming, to->counts, to->offsets, type,
                  comm->world);
    MPI_Type_free(&type);
}

static Status make_room_for_keys(Sort *sort, int64_t **keys, Error *error)
{
    TRY(find_offsets(&sort->own, sort->comm->size, error));
    TRY(find_offsets(&sort->sorted, sort->comm->size, error));
    return ALLOCATE(*keys, (int64_t)sort->own.count + sort->sorted.count, error);
}

static Status sort_received_keys(Sort *sort, Error *error)
{
    int64_t *keys = NULL;
    Status status = comm_agree(sort->comm, make_room_for_keys(sort, &keys, error), error);
    if (status == STATUS_OK) {
        int64_t *incoming = keys + sort->own.count;
        for (int i = 0; i < sort->own.count; i++)
            keys[i] = sort->own.by_key[i].key;
        exchange(sort->comm, &sort->own, keys, &sort->sorted, incoming, sizeof *keys);
        status = comm_agree(sort->comm, sort_keys(&sort->sorted, incoming, error), error);
    }
    free(keys);
    return status;
}

Status sort_create(Sort *sort, const Comm *comm, const int64_t *keys, int count, Error *error)
{
    *sort = (Sort){.comm = comm, .own.count = count};
    int64_t *buckets = NULL;
    const Status status = comm_agree(comm, prepare(sort, keys, &buckets, error), error);
    if (status == STATUS_OK)
        assign_buckets(sort, buckets);
    free(buckets);
    return status == STATUS_OK ? sort_received_keys(sort, error) : status;
}

void sort_free(Sort *sort)
{
    SortSide *sides[] = {&sort->own, &sort->sorted};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        free(sides[i]->by_key);
        free(sides[i]->counts);
        free(sides[i]->offsets);
    }
    *sort = (Sort){0};
}

/* Into the order of their keys, or back out of it. */
static void permute(const SortSide *side, bool is_sorting, const char *from, char *to, int64_t item_bytes)
{
    for (int i = 0; i < side->count; i++) {
        const int index = side->by_key[i].index;
        memcpy(to + (is_sorting ? i : index) * item_bytes, from + (is_sorting ? index : i) * item_bytes,
               (size_t)item_bytes);
    }
}

static Status move(const Sort *sort, bool is_sorting, void *items, int item_bytes, Error *error)
{
    const SortSide *from = is_sorting ? &sort->own : &sort->sorted,
                   *to = is_sorting ? &sort->sorted : &sort->own;
    char *spare;
    Status status = memory_allocate(&spare, size_max(from->count, to->count), (size_t)item_bytes, error);
    status = comm_agree(sort->comm, status, error);
    if (status == STATUS_OK) {
        permute(from, is_sorting, items, spare, item_bytes);
        exchange(sort->comm, from, spare, to, items, item_bytes);
        permute(to, is_sorting, items, spare, item_bytes);
        memcpy(items, spare, (size_t)to->count * (size_t)item_bytes);
    }
    free(spare);
    return status;
}

Status sort_forward(const Sort *sort, void *items, int item_bytes, Error *error)
{
    return move(sort, true, items, item_bytes, error);
}

Status sort_backward(const Sort *sort, void *items, int item_bytes, Error *error)
{
    return move(sort, false, items, item_bytes, error);
}
