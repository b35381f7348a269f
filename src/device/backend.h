/* What a backend implements. device.c validates, records faults and formats the messages, so a backend only
 * makes its calls and names the one that failed. */
#ifndef SQUALL_DEVICE_BACKEND_H
#define SQUALL_DEVICE_BACKEND_H

#include "device/device.h"

/* With the arguments, they fit in the 1,024 bytes that every OpenCL device takes. */
enum { KERNEL_MAX_BUFFERS = 32 };

typedef struct {
    const char *name;
    size_t argument_bytes;
    int buffer_count;
} KernelInfo;

const KernelInfo *kernel_info(KernelId kernel);

typedef struct {
    KernelId kernel;
    int64_t items; /* at least one */
    const void *arguments;
    void *buffers[KERNEL_MAX_BUFFERS];
} Launch;

/* SQUALL_TILE: the rows and planes of the largest tile, which are 0 if it does not give them. */
typedef struct {
    int rows, depth;
    bool forces_autotune;
} TileSetting;

/* Some bytes of a buffer. */
typedef struct {
    void *handle;
    int64_t offset, bytes;
} BufferPart;

void device_mark_unusable(DeviceInfo *info, const Error *reason);

/* `self` is whatever open() stored. It stores it first, and close() accepts it half built. */
typedef struct {
    Status (*list)(const char *platform, DeviceList *list, Error *error);
    Status (*open)(const DeviceInfo *info, DeviceSettings settings, TileSetting tile, void **self,
                   DeviceTraits *traits, Notes *notes, Error *error);
    void (*close)(void *self);
    void (*make_current)(void *self); /* if the backend has such a thing */
    Status (*use_tiling)(void *self, int choice, BulkNeeds needs, Tiling *tiling, Error *error);
    Status (*allocate)(void *self, Buffer *buffer, Error *error); /* buffer->bytes of them */
    void (*release)(void *self, Buffer buffer);
    Status (*allocate_staging)(void *self, int64_t bytes, Staging *staging, Error *error);
    void (*release_staging)(void *self, Staging staging);
    Status (*zero)(void *self, Buffer buffer, Error *error);
    Status (*upload)(void *self, Queue queue, BufferPart to, const void *from, Error *error);
    Status (*download)(void *self, Queue queue, void *to, BufferPart from, Error *error);
    Status (*copy)(void *self, void *to, void *from, int64_t bytes, Error *error);
    Status (*launch)(void *self, const Launch *launch, Error *error);
    Status (*order)(void *self, Queue waiting, Queue first, Error *error);
    Status (*wait)(void *self, Queue queue, Error *error);
    Status (*poll)(void *self, bool *is_busy, Error *error); /* unless the device is synchronous */

    /* If the traits say that it can record. */
    Status (*record)(void *self, Error *error);
    Status (*stop_recording)(void *self, Recording *recording, Error *error);
    Status (*replay)(void *self, Recording recording, Error *error);
    void (*release_recording)(void *self, Recording recording);
} Backend;

extern const Backend cpu_backend, opencl_backend, cuda_backend;

#endif
