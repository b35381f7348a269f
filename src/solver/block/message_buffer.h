/* Packed cells on the device, on their way to other ranks or from them. */
#ifndef SQUALL_SOLVER_BLOCK_MESSAGE_BUFFER_H
#define SQUALL_SOLVER_BLOCK_MESSAGE_BUFFER_H

#include "device/device.h"

/* Starts as {0}. */
typedef struct {
    Buffer packed;
    Staging staging; /* a copy on the host, only if MPI cannot read the device's memory */
} MessageBuffer;

/* Free it even after a failure. */
MUST_CHECK static inline Status message_buffer_create(MessageBuffer *message_buffer, Device *device,
                                                      int64_t bytes, bool mpi_reads_device, Error *error)
{
    TRY(device_allocate(device, bytes, NULL, &message_buffer->packed, error));
    if (bytes == 0 || mpi_reads_device || device_traits(device)->is_host_memory)
        return STATUS_OK;
    return device_allocate_staging(device, message_buffer->packed.bytes, &message_buffer->staging, error);
}

static inline void message_buffer_free(MessageBuffer *message_buffer, Device *device)
{
    device_release(device, &message_buffer->packed);
    device_release_staging(device, &message_buffer->staging);
}

static inline bool message_buffer_is_staged(const MessageBuffer *message_buffer)
{
    return message_buffer->staging.data != NULL;
}

/* What MPI is given. */
static inline void *message_buffer_address(const MessageBuffer *message_buffer)
{
    return message_buffer_is_staged(message_buffer) ? message_buffer->staging.data
                                                    : message_buffer->packed.handle;
}

#endif
