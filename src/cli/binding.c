#include "cli/binding.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

/* The first backend for which every rank has a device; left to itself, it takes OpenCL only for a GPU. */
static Status choose_backend(const Comm *comm, const Options *options, BackendKind *backend, DeviceList *list,
                             Error *error)
{
    for (*backend = options->has_backend ? options->backend : 0;; ++*backend) {
        const Status status = device_list(*backend, list, error);
        if (options->has_backend || *backend == BACKEND_CPU) {
            if (status != STATUS_OK)
                error_prefix(error, "the %s backend cannot be used: ", backend_name(*backend));
            return comm_agree(comm, status, error);
        }
        if (comm_sum(comm, status == STATUS_OK && list->items[0].is_gpu) == comm->size)
            return STATUS_OK;
    }
}

static int choose_threads(const Comm *comm)
{
    enum { MOST = 4096 };
    const int share = comm_processor_share(comm);
    const char *setting = getenv("OMP_NUM_THREADS");
    const long wanted = setting ? strtol(setting, NULL, 10) : 0;
    return wanted >= 1 && wanted <= MOST ? (int)wanted : share;
}

static Status allocate_seats(const Comm *comm, Binding *binding, View **views, Error *error)
{
    binding->seat_count = comm->rank == 0 ? comm->size : 0;
    TRY(ALLOCATE(binding->seats, binding->seat_count, error));
    TRY(ALLOCATE(binding->node_seats, comm->node_size, error));
    return ALLOCATE(*views, comm->node_size, error);
}

static Status take_seat(const Comm *comm, const Options *options, const DeviceList *list, Binding *binding,
                        Error *error)
{
    Seat *own = &binding->own;
    *own = (Seat){.rank = comm->rank, .node = comm->node_leader, .threads = choose_threads(comm)};
    gethostname(own->host, sizeof own->host - 1);
    View *views = NULL;
    Status status = comm_agree(comm, allocate_seats(comm, binding, &views, error), error);
    if (status == STATUS_OK) {
        const View view = seating_view(list);
        comm_gather_on_node(comm, &view, sizeof view, views);
        status = seating_take(views, comm->node_rank, list, binding->backend, options, own, error);
    }
    free(views);
    return comm_agree(comm, status, error);
}

Status binding_choose(const Comm *comm, const Options *options, Binding *binding, Notes *notes, Error *error)
{
    DeviceList list;
    TRY(choose_backend(comm, options, &binding->backend, &list, error));
    TRY(take_seat(comm, options, &list, binding, error));
    comm_gather_on_node(comm, &binding->own, sizeof(Seat), binding->node_seats);
    comm_gather(comm, &binding->own, sizeof(Seat), binding->seats);

    const Sharing worst =
        (Sharing)comm_max(comm, seating_sharing(binding->node_seats, comm->node_size, &list));
    binding->is_shared = worst != SHARING_NONE;
    if (worst == SHARING_BESIDE_IDLE_GPU)
        notes_add(notes, NOTE_WARNING,
                  "ranks share a GPU while another on their node is idle; check --devices");
    else if (binding->is_shared)
        notes_add(notes, NOTE_REMARK, "ranks share a GPU and take turns on it; one rank a GPU is faster");
    return STATUS_OK;
}

void binding_free(Binding *binding)
{
    free(binding->seats);
    free(binding->node_seats);
    *binding = (Binding){0};
}

void binding_print(const Binding *binding)
{
    for (int rank = 0; rank < binding->seat_count; rank++) {
        const Seat *seat = &binding->seats[rank];
        int last = rank;
        while (last + 1 < binding->seat_count && seating_same_device(seat, &binding->seats[last + 1]))
            last++;
        if (last > rank)
            printf("  ranks %d-%d", rank, last);
        else
            printf("  rank %d", rank);
        printf(" on %s: %s device %d, %s", seat->host, backend_name(binding->backend), seat->device.index,
               seat->device.name);
        if (binding->backend == BACKEND_CPU)
            printf(", %d thread%s", seat->threads, seat->threads == 1 ? "" : "s");
        putchar('\n');
        rank = last;
    }
}
