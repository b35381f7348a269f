#include "comm/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Ranks take whole buckets of keys, so this many give each about its share. */
enum { BUCKETS_FOR_A_RANK = 64 };

static int by_key(const void *a, const void *b)
{
    const int64_t first = ((const Ranked *)a)->key, second = ((const Ranked *)b)->key;
    return (first > second) - (first < second);
}

static Status rank_keys(OrderSide *side, const int64_t *keys, Error *error)
{
    TRY(ALLOCATE(side->ranked, side->count, error));
    for (int i = 0; i < side->count; i++)
        side->ranked[i] = (Ranked){keys[i], i};
    qsort(side->ranked, (size_t)side->count, sizeof(Ranked), by_key);
    return STATUS_OK;
}

static Status prepare(Order *order, const int64_t *keys, int64_t **buckets, Error *error)
{
    const int ranks = order->comm->size;
    TRY(rank_keys(&order->own, keys, error));
    TRY(ALLOCATE(order->own.counts, ranks, error));
    TRY(ALLOCATE(order->own.offsets, ranks, error));
    TRY(ALLOCATE(order->stretch.counts, ranks, error));
    TRY(ALLOCATE(order->stretch.offsets, ranks, error));
    return ALLOCATE(*buckets, (int64_t)BUCKETS_FOR_A_RANK * ranks, error);
}

/* Each bucket holds first its count of items, and then the rank that takes them. */
static void share_out(Order *order, int64_t *buckets)
{
    const Comm *comm = order->comm;
    const OrderSide *own = &order->own;
    const int bucket_count = BUCKETS_FOR_A_RANK * comm->size;
    int64_t ends[2] = {own->count ? -own->ranked[0].key : -INT64_MAX,
                       own->count ? own->ranked[own->count - 1].key : 0};
    MPI_Allreduce(MPI_IN_PLACE, ends, 2, MPI_INT64_T, MPI_MAX, comm->world);
    const int64_t lowest = -ends[0], width = size_max(ends[1] - lowest, 0) / bucket_count + 1;
    for (int i = 0; i < own->count; i++)
        buckets[(own->ranked[i].key - lowest) / width]++;
    MPI_Allreduce(MPI_IN_PLACE, buckets, bucket_count, MPI_INT64_T, MPI_SUM, comm->world);
    order->total = comm_sum(comm, own->count);
    for (int64_t bucket = 0, before = 0; bucket < bucket_count; bucket++) {
        const int64_t count = buckets[bucket];
        buckets[bucket] = before / (order->total / comm->size + 1);
        order->first += buckets[bucket] < comm->rank ? count : 0;
        before += count;
    }
    for (int i = 0; i < own->count; i++)
        own->counts[buckets[(own->ranked[i].key - lowest) / width]]++;
    MPI_Alltoall(own->counts, 1, MPI_INT, order->stretch.counts, 1, MPI_INT, comm->world);
}

static Status find_offsets(OrderSide *side, int ranks, Error *error)
{
    side->count = 0;
    for (int rank = 0; rank < ranks; rank++) {
        side->offsets[rank] = side->count;
        TRY(size_narrow((int64_t)side->count + side->counts[rank], "items to sort", &side->count, error));
    }
    return STATUS_OK;
}

static void exchange(const Comm *comm, const OrderSide *from, const void *outgoing, const OrderSide *to,
                     void *incoming, int item_bytes)
{
    MPI_Datatype type = comm_item_type(item_bytes);
    MPI_Alltoallv(outgoing, from->counts, from->offsets, type, incoming, to->counts, to->offsets, type,
                  comm->world);
    MPI_Type_free(&type);
}

static Status make_room_for_keys(Order *order, int64_t **keys, Error *error)
{
    TRY(find_offsets(&order->own, order->comm->size, error));
    TRY(find_offsets(&order->stretch, order->comm->size, error));
    return ALLOCATE(*keys, (int64_t)order->own.count + order->stretch.count, error);
}

static Status rank_stretch(Order *order, Error *error)
{
    int64_t *keys = NULL;
    Status status = comm_agree(order->comm, make_room_for_keys(order, &keys, error), error);
    if (status == STATUS_OK) {
        int64_t *incoming = keys + order->own.count;
        for (int i = 0; i < order->own.count; i++)
            keys[i] = order->own.ranked[i].key;
        exchange(order->comm, &order->own, keys, &order->stretch, incoming, sizeof *keys);
        status = comm_agree(order->comm, rank_keys(&order->stretch, incoming, error), error);
    }
    free(keys);
    return status;
}

Status order_create(Order *order, const Comm *comm, const int64_t *keys, int count, Error *error)
{
    *order = (Order){.comm = comm, .own.count = count};
    int64_t *buckets = NULL;
    const Status status = comm_agree(comm, prepare(order, keys, &buckets, error), error);
    if (status == STATUS_OK)
        share_out(order, buckets);
    free(buckets);
    return status == STATUS_OK ? rank_stretch(order, error) : status;
}

void order_free(Order *order)
{
    OrderSide *sides[] = {&order->own, &order->stretch};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        free(sides[i]->ranked);
        free(sides[i]->counts);
        free(sides[i]->offsets);
    }
    *order = (Order){0};
}

/* Into the order of their keys, or back out of it. */
static void permute(const OrderSide *side, bool is_sorting, const char *from, char *to, int64_t item_bytes)
{
    for (int i = 0; i < side->count; i++) {
        const int index = side->ranked[i].index;
        memcpy(to + (is_sorting ? i : index) * item_bytes, from + (is_sorting ? index : i) * item_bytes,
               (size_t)item_bytes);
    }
}

static Status move(const Order *order, bool is_sorting, void *items, int item_bytes, Error *error)
{
    const OrderSide *from = is_sorting ? &order->own : &order->stretch,
                    *to = is_sorting ? &order->stretch : &order->own;
    char *spare;
    Status status = memory_allocate(&spare, size_max(from->count, to->count), (size_t)item_bytes, error);
    status = comm_agree(order->comm, status, error);
    if (status == STATUS_OK) {
        permute(from, is_sorting, items, spare, item_bytes);
        exchange(order->comm, from, spare, to, items, item_bytes);
        permute(to, is_sorting, items, spare, item_bytes);
        memcpy(items, spare, (size_t)to->count * (size_t)item_bytes);
    }
    free(spare);
    return status;
}

Status order_sort(const Order *order, void *items, int item_bytes, Error *error)
{
    return move(order, true, items, item_bytes, error);
}

Status order_unsort(const Order *order, void *items, int item_bytes, Error *error)
{
    return move(order, false, items, item_bytes, error);
}
