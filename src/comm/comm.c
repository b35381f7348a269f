#include "config.h"

#include "comm/comm.h"

#include <sched.h>
#ifdef HAVE_MPI_EXT_H
#include <mpi-ext.h>
#endif

#include "base/memory.h"
#include "base/sizes.h"
#include "kernels/exact.h"

typedef struct {
    Reduction reduction;
    int64_t failures;
} ReductionWithStatus;

/* MPI fixes the signatures of these two. */
/* NOLINTBEGIN(readability-non-const-parameter, cert-dcl50-cpp) */
static void add_sums(void *terms, void *sums, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((ExactSum *)sums)[i] = exact_add(((ExactSum *)sums)[i], ((const ExactSum *)terms)[i]);
}

static void merge_reductions(void *parts, void *wholes, int *count, MPI_Datatype *type)
{
    (void)type;
    const ReductionWithStatus *part = parts;
    ReductionWithStatus *whole = wholes;
    for (int i = 0; i < *count; i++)
        whole[i] = (ReductionWithStatus){reduction_merge(whole[i].reduction, part[i].reduction),
                                         whole[i].failures + part[i].failures};
}
/* NOLINTEND(readability-non-const-parameter, cert-dcl50-cpp) */

static MPI_Datatype record_type(size_t bytes)
{
    MPI_Datatype type;
    MPI_Type_contiguous((int)(bytes / sizeof(uint64_t)), MPI_UINT64_T, &type);
    MPI_Type_commit(&type);
    return type;
}

Comm comm_open(MPI_Comm parent)
{
    Comm comm;
    MPI_Errhandler handler;
    MPI_Comm_dup(parent, &comm.world);
    MPI_Comm_get_errhandler(comm.world, &handler);
    if (handler == MPI_ERRORS_RETURN) /* ranks cannot agree without MPI */
        MPI_Comm_set_errhandler(comm.world, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Comm_rank(comm.world, &comm.rank);
    MPI_Comm_size(comm.world, &comm.size);

    /* Launchers' environment variables for the local rank disagree with each other; this does not. */
    MPI_Comm_split_type(comm.world, MPI_COMM_TYPE_SHARED, comm.rank, MPI_INFO_NULL, &comm.node);
    MPI_Comm_rank(comm.node, &comm.node_rank);
    MPI_Comm_size(comm.node, &comm.node_size);
    MPI_Allreduce(&comm.rank, &comm.node_leader, 1, MPI_INT, MPI_MIN, comm.node);
    comm.node_count = (int)comm_sum(&comm, comm.node_rank == 0);

    comm.exact_type = record_type(sizeof(ExactSum));
    comm.reduction_type = record_type(sizeof(ReductionWithStatus));
    MPI_Op_create(add_sums, true, &comm.exact_sum);
    MPI_Op_create(merge_reductions, true, &comm.reduction_merge);
    return comm;
}

void comm_close(Comm *comm)
{
    MPI_Op_free(&comm->reduction_merge);
    MPI_Op_free(&comm->exact_sum);
    MPI_Type_free(&comm->reduction_type);
    MPI_Type_free(&comm->exact_type);
    MPI_Comm_free(&comm->node);
    MPI_Comm_free(&comm->world);
}

Status comm_first_failure(const Comm *comm, Status status, Error *error)
{
    int first_failed = status == STATUS_OK ? comm->size : comm->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, comm->world);
    if (first_failed == comm->size)
        return STATUS_OK;
    int code = (int)status;
    MPI_Bcast(&code, 1, MPI_INT, first_failed, comm->world);
    MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, first_failed, comm->world);
    return (Status)code;
}

void comm_broadcast(const Comm *comm, void *bytes, int64_t count)
{
    const int64_t most = INT64_C(1) << 30;
    for (int64_t sent = 0; sent < count; sent += most)
        MPI_Bcast((char *)bytes + sent, (int)size_min(count - sent, most), MPI_BYTE, 0, comm->world);
}

Status comm_broadcast_text(const Comm *comm, Text *text, Error *error)
{
    comm_broadcast(comm, &text->length, sizeof text->length);
    TRY(comm_agree(comm, RESERVE(text->data, text->capacity, text->length + 1, error), error));
    comm_broadcast(comm, text->data, text->length + 1);
    return STATUS_OK;
}

void comm_gather(const Comm *comm, const void *item, int bytes, void *items)
{
    MPI_Gather(item, bytes, MPI_BYTE, items, bytes, MPI_BYTE, 0, comm->world);
}

void comm_gather_on_node(const Comm *comm, const void *item, int bytes, void *items)
{
    MPI_Allgather(item, bytes, MPI_BYTE, items, bytes, MPI_BYTE, comm->node);
}

Status comm_sum_exact(const Comm *comm, ExactSum *sums, int count, Status status, Error *error)
{
    sums[count] = exact_from(status != STATUS_OK);
    MPI_Allreduce(MPI_IN_PLACE, sums, count + 1, comm->exact_type, comm->exact_sum, comm->world);
    return sums[count].low > 0 ? comm_agree(comm, status, error) : STATUS_OK;
}

void comm_add_exact(const Comm *comm, ExactSum *sums, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, sums, count, comm->exact_type, comm->exact_sum, comm->world);
}

Status comm_merge_reduction(const Comm *comm, Reduction *reduction, Status status, Error *error)
{
    ReductionWithStatus combined = {status == STATUS_OK ? *reduction : reduction_identity(),
                                    status != STATUS_OK};
    MPI_Allreduce(MPI_IN_PLACE, &combined, 1, comm->reduction_type, comm->reduction_merge, comm->world);
    *reduction = combined.reduction;
    return combined.failures > 0 ? comm_agree(comm, status, error) : STATUS_OK;
}

int64_t comm_sum(const Comm *comm, int64_t value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, comm->world);
    return value;
}

int64_t comm_sum_before(const Comm *comm, int64_t value)
{
    int64_t sum;
    MPI_Scan(&value, &sum, 1, MPI_INT64_T, MPI_SUM, comm->world);
    return sum - value;
}

double comm_max(const Comm *comm, double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm->world);
    return value;
}

void comm_total(const Comm *comm, void *int64_values, int64_t count)
{
    const int64_t most = 1 << 20; /* MPI takes a buffer of the message's size */
    for (int64_t done = 0; done < count && comm->size > 1; done += most) {
        int64_t *values = (int64_t *)int64_values + done;
        MPI_Reduce(comm->rank == 0 ? MPI_IN_PLACE : values, comm->rank == 0 ? values : NULL,
                   (int)size_min(count - done, most), MPI_INT64_T, MPI_SUM, 0, comm->world);
    }
}

void comm_overlay(const Comm *comm, void *bytes, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, bytes, count, MPI_BYTE, MPI_BOR, comm->world);
}

int comm_processor_share(const Comm *comm)
{
    cpu_set_t own, all;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        CPU_ZERO(&own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, comm->node);
    return (int)size_max(1, size_min(CPU_COUNT(&own), CPU_COUNT(&all) / comm->node_size));
}

bool comm_is_cuda_aware(const Comm *comm)
{
    bool is_aware = false;
#ifdef HAVE_MPIX_QUERY_CUDA_SUPPORT
    is_aware = MPIX_Query_cuda_support() == 1;
#endif
    return comm_sum(comm, is_aware) == comm->size;
}

MPI_Datatype comm_item_type(int bytes)
{
    MPI_Datatype item;
    MPI_Type_contiguous(bytes, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    return item;
}

MPI_Datatype comm_part_type(Box part, Box whole, int element_bytes)
{
    int sizes[3], lengths[3], starts[3];
    for (int axis = 0; axis < 3; axis++) {
        const int unit = axis == 0 ? element_bytes : 1;
        sizes[axis] = (int)box_length(whole, axis) * unit;
        lengths[axis] = (int)box_length(part, axis) * unit;
        starts[axis] = (int)(part.lo[axis] - whole.lo[axis]) * unit;
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, lengths, starts, MPI_ORDER_FORTRAN, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}
