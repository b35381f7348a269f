#include "solver/block/halo_trial.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "solver/block/message_buffer.h"

/* MPI changes its protocol with the size, and may handle device memory in only some of them. */
static const int trial_sizes[] = {8, 2 << 10, 48 << 10, 2 << 20};
enum { TRIAL_BYTES = 2 << 20, SENT = 0x5A, DECOY = 0xC3 };

static const double patience_seconds = 20, timing_seconds = 0.1;

typedef struct {
    Device *device;
    MessageBuffer outgoing, incoming;
    bool is_abandoned; /* to a message that never finished */
} Link;

static Status link_open(Link *link, int bytes, bool mpi_reads_device, Error *error)
{
    TRY(message_buffer_create(&link->outgoing, link->device, bytes, mpi_reads_device, error));
    return message_buffer_create(&link->incoming, link->device, bytes, mpi_reads_device, error);
}

static void link_close(Link *link)
{
    if (link->is_abandoned)
        return;
    message_buffer_free(&link->outgoing, link->device);
    message_buffer_free(&link->incoming, link->device);
}

static Status link_shift(Link *link, const Ring *ring, int bytes, Error *error)
{
    if (message_buffer_is_staged(&link->outgoing)) {
        device_download(link->device, QUEUE_COPY, link->outgoing.staging.data, link->outgoing.packed, bytes);
        device_wait(link->device, QUEUE_COPY);
    }
    const Status status = ring_shift(ring, message_buffer_address(&link->outgoing),
                                     message_buffer_address(&link->incoming), bytes, patience_seconds, error);
    link->is_abandoned |= status != STATUS_OK;
    if (message_buffer_is_staged(&link->incoming)) {
        device_upload(link->device, QUEUE_COPY, link->incoming.packed, link->incoming.staging.data, bytes);
        device_wait(link->device, QUEUE_COPY);
    }
    return status;
}

/* The kernel answers with EFAULT where the processor would fault. */
static Status is_host_readable(const void *address, bool *is_readable, Error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL(error, STATUS_FAULT, "cannot make a pipe: %s", strerror(errno));
    *is_readable = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return STATUS_OK;
}

static Status protect(Buffer buffer, int protection, Error *error)
{
    const size_t lead = (uintptr_t)buffer.handle % (size_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)buffer.handle - lead, lead + (size_t)buffer.bytes, protection) == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "device buffers cannot be tried safely: mprotect: %s", strerror(errno));
}

/* CUDA reserves a buffer's addresses on the host too, without access. While they hold a decoy, an MPI that
 * takes them for host memory moves the decoy, and neither it nor the kernel faults. */
static Status lay_decoy(const Link *link, Error *error)
{
    TRY(protect(link->outgoing.packed, PROT_READ | PROT_WRITE, error));
    memset(link->outgoing.packed.handle, DECOY, TRIAL_BYTES);
    return protect(link->incoming.packed, PROT_READ | PROT_WRITE, error);
}

static Status lift_decoy(const Link *link, Error *error)
{
    TRY(protect(link->outgoing.packed, PROT_NONE, error));
    return protect(link->incoming.packed, PROT_NONE, error);
}

static Status fill(const Link *link, Buffer buffer, int value, uint8_t *scratch, Error *error)
{
    memset(scratch, value, TRIAL_BYTES);
    device_upload(link->device, QUEUE_COMPUTE, buffer, scratch, TRIAL_BYTES);
    return device_finish(link->device, error);
}

static Status check_arrival(const Link *link, int bytes, uint8_t *scratch, Error *error)
{
    device_download(link->device, QUEUE_COMPUTE, scratch, link->incoming.packed, bytes);
    TRY(device_finish(link->device, error));
    for (int i = 0; i < bytes; i++)
        if (scratch[i] != SENT)
            return FAIL(error, STATUS_FAULT, "MPI took a device buffer of %d bytes for host memory", bytes);
    return STATUS_OK;
}

static Status prepare_message(const Link *link, bool has_decoy, uint8_t *scratch, Error *error)
{
    TRY(fill(link, link->outgoing.packed, SENT, scratch, error));
    TRY(fill(link, link->incoming.packed, 0, scratch, error));
    return has_decoy ? lay_decoy(link, error) : STATUS_OK;
}

static Status try_message(const Comm *comm, const Ring *ring, Link *link, bool has_decoy, int bytes,
                          uint8_t *scratch, Error *error)
{
    Status status = comm_agree(comm, prepare_message(link, has_decoy, scratch, error), error);
    if (status == STATUS_OK) /* a peer may read this rank's buffer until all have finished */
        status = comm_agree(comm, link_shift(link, ring, bytes, error), error);
    link->is_abandoned = comm_sum(comm, link->is_abandoned) > 0;
    Error later;
    const Status lifted = has_decoy && !link->is_abandoned ? lift_decoy(link, &later) : STATUS_OK;
    TRY(status);
    if (lifted != STATUS_OK)
        *error = later;
    return comm_agree(comm, lifted == STATUS_OK ? check_arrival(link, bytes, scratch, error) : lifted, error);
}

static Status prepare_trial(Link *link, uint8_t **scratch, bool *is_readable, Error *error)
{
    TRY(ALLOCATE(*scratch, TRIAL_BYTES, error));
    TRY(link_open(link, TRIAL_BYTES, true, error));
    return is_host_readable(link->outgoing.packed.handle, is_readable, error);
}

Status halo_trial_device(const Comm *comm, Device *device, Error *error)
{
    Link link = {.device = device};
    uint8_t *scratch = NULL;
    bool is_readable = false;
    Status status = comm_agree(comm, prepare_trial(&link, &scratch, &is_readable, error), error);
    for (RingKind kind = 0; kind < RING_KINDS && status == STATUS_OK; kind++) {
        Ring ring = ring_open(comm, kind);
        for (int i = 0; i < COUNT_OF(trial_sizes) && status == STATUS_OK; i++)
            status = try_message(comm, &ring, &link, !is_readable, trial_sizes[i], scratch, error);
        ring_close(&ring);
    }
    link_close(&link);
    free(scratch);
    return status;
}

static Status time_shifts(const Comm *comm, const Ring *ring, Link *link, int bytes, int count,
                          double *seconds, Error *error)
{
    Status status = STATUS_OK;
    const double start = clock_seconds();
    for (int i = 0; i < count && status == STATUS_OK; i++)
        status = link_shift(link, ring, bytes, error);
    *seconds = comm_max(comm, (clock_seconds() - start) / count);
    return comm_agree(comm, status == STATUS_OK ? device_finish(link->device, error) : status, error);
}

Status halo_trial_time(const Comm *comm, const Ring *ring, Device *device, bool mpi_reads_device, int bytes,
                       double *seconds, Error *error)
{
    enum { WARM_UP_ROUNDS = 2, MOST_MESSAGES = 1000 }; /* the first makes connections, and registers memory */
    Link link = {.device = device};
    Status status = comm_agree(comm, link_open(&link, bytes, mpi_reads_device, error), error);
    for (int i = 0; i < WARM_UP_ROUNDS && status == STATUS_OK; i++)
        status = time_shifts(comm, ring, &link, bytes, 1, seconds, error);
    if (status == STATUS_OK)
        status = time_shifts(comm, ring, &link, bytes,
                             (int)fmax(1, fmin(timing_seconds / *seconds, MOST_MESSAGES)), seconds, error);
    link_close(&link);
    return status;
}
