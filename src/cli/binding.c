#include "cli/binding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static Status take_seat(const Comm *comm, const Options *options, BackendKind backend, const DeviceList *list,
                        Seat *seat, Error *error)
{
    *seat = (Seat){.node = comm->node_leader, .threads = choose_threads(comm), .visible = list->count};
    gethostname(seat->host, sizeof seat->host - 1);
    for (int i = 0; i < options->device_count; i++)
        if (options->devices[i] >= list->count)
            return FAIL(error, STATUS_BAD_INPUT,
                        "--devices names %d, but the last %s device on %s is %d; see squall devices",
                        options->devices[i], backend_name(backend), seat->host, list->count - 1);
    const int index = options->device_count ? options->devices[comm->node_rank % options->device_count]
                                            : comm->node_rank % list->count;
    seat->device = list->items[index];
    return STATUS_OK;
}

bool binding_same_device(const Seat *a, const Seat *b)
{
    return a->node == b->node &&
           memcmp(a->device.identity, b->device.identity, sizeof a->device.identity) == 0;
}

/* Each rank looks at its own node, and then they pool what they found. */
static void note_sharing(const Comm *comm, Binding *binding, Notes *notes)
{
    const Seat *seats = binding->seats, *own = &seats[comm->rank];
    int ranks_on_node = 0, devices_used = 0;
    for (int rank = own->node; rank < comm->size; rank++) {
        if (seats[rank].node != own->node)
            continue;
        int first = own->node;
        while (!binding_same_device(&seats[first], &seats[rank]))
            first++;
        ranks_on_node++;
        devices_used += first == rank;
    }
    const bool shares = own->device.is_gpu && ranks_on_node > devices_used;
    binding->is_shared = comm_sum(comm, shares) > 0;
    if (comm_sum(comm, shares && devices_used < own->visible) > 0)
        notes_add(notes, NOTE_WARNING,
                  "ranks share a GPU while another on their node is idle; check --devices");
    else if (binding->is_shared)
        notes_add(notes, NOTE_NOTICE, "ranks share a GPU and take turns on it; one rank a GPU is faster");
}

Status binding_choose(const Comm *comm, const Options *options, Binding *binding, Notes *notes, Error *error)
{
    DeviceList list;
    Seat seat;
    TRY(choose_backend(comm, options, &binding->backend, &list, error));
    Status status = take_seat(comm, options, binding->backend, &list, &seat, error);
    if (status == STATUS_OK)
        status = ALLOCATE(binding->seats, comm->size, error);
    TRY(comm_agree(comm, status, error));
    comm_gather(comm, &seat, sizeof seat, binding->seats);
    note_sharing(comm, binding, notes);
    return STATUS_OK;
}

void binding_free(Binding *binding)
{
    free(binding->seats);
    binding->seats = NULL;
}

void binding_print(const Binding *binding, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        const Seat *seat = &binding->seats[rank];
        int last = rank;
        while (last + 1 < ranks && binding_same_device(seat, &binding->seats[last + 1]))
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
