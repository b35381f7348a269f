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

static const double timeout_seconds = 20, timing_seconds = 0.1;

typedef struct {
    Device *device;
    MessageBuffer outgoing, incoming;
    bool is_abandoned; /* to a message that never finished */
} Channel;

static Status channel_open(Channel *channel, int bytes, bool mpi_reads_device, Error *error)
{
    TRY(message_buffer_create(&channel->outgoing, channel->device, bytes, mpi_reads_device, error));
    return message_buffer_create(&channel->incoming, channel->device, bytes, mpi_reads_device, error);
}

static void channel_close(Channel *channel)
{
    if (channel->is_abandoned)
        return;
    message_buffer_free(&channel->outgoing, channel->device);
    message_buffer_free(&channel->incoming, channel->device);
}

static Status channel_shift(Channel *channel, const Ring *ring, int bytes, Error *error)
{
    if (message_buffer_is_staged(&channel->outgoing)) {
        device_download(channel->device, QUEUE_COPY, channel->outgoing.staging.data, channel->outgoing.packed,
                        bytes);
        device_wait(channel->device, QUEUE_COPY);
    }
    const Status status =
        ring_shift(ring, message_buffer_address(&channel->outgoing),
                   message_buffer_address(&channel->incoming), bytes, timeout_seconds, error);
    channel->is_abandoned |= status != STATUS_OK;
    if (message_buffer_is_staged(&channel->incoming)) {
        device_upload(channel->device, QUEUE_COPY, channel->incoming.packed, channel->incoming.staging.data,
                      bytes);
        device_wait(channel->device, QUEUE_COPY);
    }
    return status;
}

/* The operating system answers with EFAULT where the processor would fault. */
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
    const size_t page_offset = (uintptr_t)buffer.handle % (size_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)buffer.handle - page_offset, page_offset + (size_t)buffer.bytes, protection) == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "device buffers cannot be tried safely: mprotect: %s", strerror(errno));
}

/* CUDA reserves a buffer's addresses on the host too, without access. While they hold a decoy, an MPI that
 * takes them for host memory moves the decoy, and neither it nor the operating system faults. */
static Status map_decoy(const Channel *channel, Error *error)
{
    TRY(protect(channel->outgoing.packed, PROT_READ | PROT_WRITE, error));
    memset(channel->outgoing.packed.handle, DECOY, TRIAL_BYTES);
    return protect(channel->incoming.packed, PROT_READ | PROT_WRITE, error);
}

static Status unmap_decoy(const Channel *channel, Error *error)
{
    TRY(protect(channel->outgoing.packed, PROT_NONE, error));
    return protect(channel->incoming.packed, PROT_NONE, error);
}

static Status fill(const Channel *channel, Buffer buffer, int value, uint8_t *scratch, Error *error)
{
    memset(scratch, value, TRIAL_BYTES);
    device_upload(channel->device, QUEUE_COMPUTE, buffer, scratch, TRIAL_BYTES);
    return device_finish(channel->device, error);
}

static Status check_arrival(const Channel *channel, int bytes, uint8_t *scratch, Error *error)
{
    device_download(channel->device, QUEUE_COMPUTE, scratch, channel->incoming.packed, bytes);
    TRY(device_finish(channel->device, error));
    for (int i = 0; i < bytes; i++)
        if (scratch[i] != SENT)
            return FAIL(error, STATUS_FAULT, "MPI took a device buffer of %d bytes for host memory", bytes);
    return STATUS_OK;
}

static Status prepare_message(const Channel *channel, bool has_decoy, uint8_t *scratch, Error *error)
{
    TRY(fill(channel, channel->outgoing.packed, SENT, scratch, error));
    TRY(fill(channel, channel->incoming.packed, 0, scratch, error));
    return has_decoy ? map_decoy(channel, error) : STATUS_OK;
}

static Status try_message(const Comm *comm, const Ring *ring, Channel *channel, bool has_decoy, int bytes,
                          uint8_t *scratch, Error *error)
{
    Status status = comm_agree(comm, prepare_message(channel, has_decoy, scratch, error), error);
    if (status == STATUS_OK) /* a peer may read this rank's buffer until all have finished */
        status = comm_agree(comm, channel_shift(channel, ring, bytes, error), error);
    channel->is_abandoned = comm_sum(comm, channel->is_abandoned) > 0;
    Error later;
    const Status unmapped = has_decoy && !channel->is_abandoned ? unmap_decoy(channel, &later) : STATUS_OK;
    TRY(status);
    if (unmapped != STATUS_OK)
        *error = later;
    return comm_agree(comm, unmapped == STATUS_OK ? check_arrival(channel, bytes, scratch, error) : unmapped,
                      error);
}

static Status prepare_trial(Channel *channel, uint8_t **scratch, bool *is_readable, Error *error)
{
    TRY(ALLOCATE(*scratch, TRIAL_BYTES, error));
    TRY(channel_open(channel, TRIAL_BYTES, true, error));
    return is_host_readable(channel->outgoing.packed.handle, is_readable, error);
}

/* At its first message, UCX takes the inaccessible address ranges for device memory. It would miss the
 * decoy's. */
static Status send_first_message(const Comm *comm, Error *error)
{
    static char words[2]; /* a message that fails may still use them */
    Ring ring = ring_open(comm, RING_WITHIN_NODE);
    const Status status = ring_shift(&ring, &words[0], &words[1], 1, timeout_seconds, error);
    ring_close(&ring);
    return comm_agree(comm, status, error);
}

Status halo_trial_device(const Comm *comm, Device *device, Error *error)
{
    TRY(send_first_message(comm, error));
    Channel channel = {.device = device};
    uint8_t *scratch = NULL;
    bool is_readable = false;
    Status status = comm_agree(comm, prepare_trial(&channel, &scratch, &is_readable, error), error);
    for (RingKind kind = 0; kind < RING_KINDS && status == STATUS_OK; kind++) {
        Ring ring = ring_open(comm, kind);
        for (int i = 0; i < COUNT_OF(trial_sizes) && status == STATUS_OK; i++)
            status = try_message(comm, &ring, &channel, !is_readable, trial_sizes[i], scratch, error);
        ring_close(&ring);
    }
    channel_close(&channel);
    free(scratch);
    return status;
}

static Status time_shifts(const Comm *comm, const Ring *ring, Channel *channel, int bytes, int count,
                          double *seconds, Error *error)
{
    Status status = STATUS_OK;
    const double start = clock_seconds();
    for (int i = 0; i < count && status == STATUS_OK; i++)
        status = channel_shift(channel, ring, bytes, error);
    *seconds = comm_max(comm, (clock_seconds() - start) / count);
    return comm_agree(comm, status == STATUS_OK ? device_finish(channel->device, error) : status, error);
}

Status halo_trial_time(const Comm *comm, const Ring *ring, Device *device, bool mpi_reads_device, int bytes,
                       double *seconds, Error *error)
{
    enum { WARM_UP_ROUNDS = 2, MOST_MESSAGES = 1000 }; /* the first makes connections, and registers memory */
    Channel channel = {.device = device};
    Status status = comm_agree(comm, channel_open(&channel, bytes, mpi_reads_device, error), error);
    for (int i = 0; i < WARM_UP_ROUNDS && status == STATUS_OK; i++)
        status = time_shifts(comm, ring, &channel, bytes, 1, seconds, error);
    if (status == STATUS_OK)
        status = time_shifts(comm, ring, &channel, bytes,
                             (int)fmax(1, fmin(timing_seconds / *seconds, MOST_MESSAGES)), seconds, error);
    channel_close(&channel);
    return status;
}
