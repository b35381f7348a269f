/* Packed cells on the device, on their way to other ranks or from them. */
#ifndef SQUALL_SOLVER_POUCH_H
#define SQUALL_SOLVER_POUCH_H

#include "device/device.h"

/* Starts as {0}. */
typedef struct {
    Buffer packed;
    Staging staging; /* a copy on the host, only if MPI cannot read the device's memory */
} Pouch;

/* Free it whatever the outcome. */
MUST_CHECK static inline Status pouch_create(Pouch *pouch, Device *device, int64_t bytes,
                                             bool mpi_reads_device, Error *error)
{
    TRY(device_allocate(device, bytes, NULL, &pouch->packed, error));
    if (bytes == 0 || mpi_reads_device || device_traits(device)->is_host_memory)
        return STATUS_OK;
    return device_allocate_staging(device, pouch->packed.bytes, &pouch->staging, error);
}

static inline void pouch_free(Pouch *pouch, Device *device)
{
    device_release(device, &pouch->packed);
    device_release_staging(device, &pouch->staging);
}

static inline bool pouch_is_staged(const Pouch *pouch)
{
    return pouch->staging.data != NULL;
}

/* What MPI is given. */
static inline void *pouch_address(const Pouch *pouch)
{
    return pouch_is_staged(pouch) ? pouch->staging.data : pouch->packed.handle;
}

#endif
