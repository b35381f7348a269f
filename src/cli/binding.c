#include "cli/binding.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "device/nvidia.h"

/* Collective. Gives every rank the message of the lowest that failed, with its place. */
static Status agree_with_place(const Comm *comm, const Seat *own, Status status, Error *error)
{
    if (status != STATUS_OK && comm->size > 1)
        error_prefix(error, "on rank %d (%s), ", comm->rank, own->host);
    return comm_agree(comm, status, error);
}

static Status list_backend(const Comm *comm, const Options *options, Binding *binding, bool needs_gpu,
                           DeviceList *list, Error *error)
{
    Status status = device_list(binding->backend, options->platform, list, error);
    if (status == STATUS_OK && needs_gpu && device_best_grade(list) < GRADE_INTEGRATED)
        status = FAIL(error, STATUS_FAULT, "no device: it has no usable GPU");
    status = agree_with_place(comm, &binding->own, status, error);
    if (status != STATUS_OK)
        error_prefix(error, "the %s backend cannot be used: ", backend_name(binding->backend));
    return status;
}

/* PoCL answers where a GPU's OpenCL driver is missing. */
static void notice_processor_behind_opencl(const Comm *comm, Binding *binding, const DeviceList *list)
{
    const bool takes_processor = device_best_grade(list) < GRADE_INTEGRATED;
    Error cause;
    error_format(&cause, "OpenCL offers only the processor%s%s", *list->skipped.unusable ? ": " : "",
                 list->skipped.unusable);
    if (agree_with_place(comm, &binding->own, takes_processor ? STATUS_FAULT : STATUS_OK, &cause) !=
            STATUS_OK &&
        comm_sum(comm, list->has_gpu || nvidia_has_gpu()) > 0)
        error_format(&binding->idle_gpus, "there is a GPU, but %s. To run on that, name its --platform",
                     cause.message);
}

/* Left to itself, it takes the first backend for which every rank has a GPU. */
static Status choose_backend(const Comm *comm, const Options *options, Binding *binding, DeviceList *list,
                             Notes *notes, Error *error)
{
    if (options->has_backend || options->platform) {
        binding->backend = options->platform ? BACKEND_OPENCL : options->backend;
        TRY(list_backend(comm, options, binding, false, list, error));
        if (binding->backend == BACKEND_OPENCL && !options->platform)
            notice_processor_behind_opencl(comm, binding, list);
        return STATUS_OK;
    }
    Error cause = {""};
    for (binding->backend = 0; binding->backend < BACKEND_CPU; binding->backend++) {
        if (list_backend(comm, options, binding, true, list, error) == STATUS_OK) {
            if (*cause.message)
                notes_add(notes, NOTE_WARNING, "%.500s. The %s backend is used instead", cause.message,
                          backend_name(binding->backend));
            return STATUS_OK;
        }
        if (comm_sum(comm, list->has_gpu) > 0 && !*cause.message)
            cause = *error;
    }
    if (*cause.message)
        error_format(&binding->idle_gpus, "there is a GPU, but %s. To run on the CPU, give --backend cpu",
                     cause.message);
    return list_backend(comm, options, binding, false, list, error);
}

static void note_skipped(const Comm *comm, const Binding *binding, const DeviceInfo *skipped, Notes *notes)
{
    Error first;
    error_format(&first, "skipped %s device %d on %s, %s: %s", backend_name(binding->backend), skipped->index,
                 binding->own.host, skipped->name, skipped->unusable);
    if (comm_agree(comm, *skipped->unusable ? STATUS_FAULT : STATUS_OK, &first) != STATUS_OK)
        notes_add(notes, NOTE_WARNING, "%.560s; squall devices shows any others", first.message);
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
    View *views = NULL;
    Status status = comm_agree(comm, allocate_seats(comm, binding, &views, error), error);
    if (status == STATUS_OK) {
        const View view = seating_view(list);
        comm_gather_on_node(comm, &view, sizeof view, views);
        binding->hides_peers = comm_sum(comm, !seating_same_view(&view, &views[0])) > 0;
        status = seating_take(views, comm->node_rank, list, binding->backend, options, own, error);
    }
    free(views);
    return comm_agree(comm, status, error);
}

Status binding_choose(const Comm *comm, const Options *options, Binding *binding, Notes *notes, Error *error)
{
    DeviceList list;
    binding->own = (Seat){.rank = comm->rank, .node = comm->node_leader, .threads = choose_threads(comm)};
    gethostname(binding->own.host, sizeof binding->own.host - 1);
    TRY(choose_backend(comm, options, binding, &list, notes, error));
    const Command command = options->command;
    if (*binding->idle_gpus.message &&
        (command == COMMAND_RUN || command == COMMAND_BENCH || command == COMMAND_VERIFY))
        return FAIL(error, STATUS_FAULT, "%s", binding->idle_gpus.message);
    if (*binding->idle_gpus.message)
        notes_add(notes, NOTE_WARNING, "a run would be refused: %.600s", binding->idle_gpus.message);
    TRY(take_seat(comm, options, &list, binding, error));
    if (options->device_count == 0)
        note_skipped(comm, binding, &list.skipped, notes);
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

json_t *binding_describe(const Binding *binding)
{
    json_t *ranks = json_array();
    for (const Seat *seat = binding->seats; seat < binding->seats + binding->seat_count; seat++)
        ranks = json_with_item(
            ranks, json_pack("{sisosisososi}", "rank", seat->rank, "host", json_any_text(seat->host),
                             "device", seat->device.index, "name", json_any_text(seat->device.name), "driver",
                             json_any_text(seat->device.driver), "threads", seat->threads));
    return ranks;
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
