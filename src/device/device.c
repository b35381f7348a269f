#include "config.h"

#include "device/backend.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "device/nvidia.h"

struct Device {
    BackendKind kind;
    const Backend *backend;
    void *self;
    DeviceInfo info;
    DeviceSettings settings;
    DeviceTraits traits;
    int64_t bytes_allocated;

    int64_t step, settled_step; /* no fault can surface from before the settled step */
    const char *last_kernel;
    bool is_recording;
    Status status;
    Error fault;
};

static const struct {
    const char *name;
    const Backend *backend;
} backends[BACKEND_COUNT] = {
#ifdef HAVE_CUDA
    [BACKEND_CUDA] = {"cuda", &cuda_backend},
#else
    [BACKEND_CUDA] = {"cuda", NULL},
#endif
#ifdef HAVE_OPENCL
    [BACKEND_OPENCL] = {"opencl", &opencl_backend},
#else
    [BACKEND_OPENCL] = {"opencl", NULL},
#endif
    [BACKEND_CPU] = {"cpu", &cpu_backend},
};

const char *backend_name(BackendKind backend)
{
    return backends[backend].name;
}

const KernelInfo *kernel_info(KernelId kernel)
{
#define KERNEL_INFO(name, constant, arguments, buffers) [constant] = {#name, sizeof(arguments), buffers},
    static const KernelInfo kernels[KERNEL_COUNT] = {
        [KERNEL_BULK] = {"step_bulk", sizeof(BulkArgs), 9},
        [KERNEL_BULK_2D] = {"step_bulk_2d", sizeof(BulkArgs), 8},
        [KERNEL_BRICKS] = {"step_bricks", sizeof(BrickArgs), 10},
        [KERNEL_BRICKS_2D] = {"step_bricks_2d", sizeof(BrickArgs), 10},
        FOR_EACH_ITEM_KERNEL(KERNEL_INFO)};
    return &kernels[kernel];
}

static Status read_tile_setting(TileSetting *tile, Error *error)
{
    const char *setting = getenv("SQUALL_TILE");
    *tile = (TileSetting){.forces_autotune = setting && strcmp(setting, "trial") == 0};
    if (!setting || !*setting || tile->forces_autotune)
        return STATUS_OK;
    char *end;
    const long rows = strtol(setting, &end, 10);
    const long depth = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || rows < 1 || rows > 256 || depth < 1 || depth > 65536)
        return FAIL(
            error, STATUS_BAD_INPUT,
            "SQUALL_TILE is '%s'; give 1 to 256 rows and 1 to 65536 planes, such as 10x32, or 'trial'",
            setting);
    *tile = (TileSetting){(int)rows, (int)depth, false};
    return STATUS_OK;
}

void device_mark_unusable(DeviceInfo *info, const Error *reason)
{
    snprintf(info->unusable, sizeof info->unusable, "%.*s", (int)sizeof info->unusable - 1, reason->message);
}

int device_best_grade(const DeviceList *list)
{
    int64_t best = GRADE_UNUSABLE;
    for (int i = 0; i < list->count; i++)
        best = size_max(best, device_grade(&list->items[i]));
    return (int)best;
}

Status device_list(BackendKind backend, const char *platform, DeviceList *list, Error *error)
{
    *list = (DeviceList){.has_gpu = backend == BACKEND_CUDA && nvidia_has_gpu()};
    if (!backends[backend].backend)
        return FAIL(error, STATUS_FAULT, "not built: Squall was configured without it");
    TRY(backends[backend].backend->list(platform, list, error));
    for (int i = list->count - 1; i >= 0; i--)
        if (*list->items[i].unusable)
            list->skipped = list->items[i];
    if (device_best_grade(list) == GRADE_UNUSABLE)
        return FAIL(error, STATUS_FAULT, "no device: %s is unusable: %s", list->items[0].name,
                    list->items[0].unusable);
    return STATUS_OK;
}

static Status name_device(const Device *device, Status status, Error *error)
{
    if (status != STATUS_OK)
        error_prefix(error, "rank %d, device %d (%s): ", device->settings.rank, device->info.index,
                     device->info.name);
    return status;
}

Status device_open(BackendKind backend, const DeviceInfo *info, DeviceSettings settings, Device **result,
                   Notes *notes, Error *error)
{
    TileSetting tile;
    *result = NULL;
    TRY(read_tile_setting(&tile, error));
    TRY(ALLOCATE(*result, 1, error));
    Device *device = *result;
    device->kind = backend;
    device->backend = backends[backend].backend;
    device->info = *info;
    device->settings = settings;
    device->last_kernel = "none";
    const Status status = name_device(
        device, device->backend->open(info, settings, tile, &device->self, &device->traits, notes, error),
        error);
    device->traits.autotune = tile.forces_autotune         ? AUTOTUNE_ALWAYS
                              : info->is_gpu && !tile.rows ? AUTOTUNE_IF_LARGE
                                                           : AUTOTUNE_NEVER;
    if (status != STATUS_OK) {
        device_close(device);
        *result = NULL;
    }
    return status;
}

void device_close(Device *device)
{
    if (device && device->self)
        device->backend->close(device->self);
    free(device);
}

void device_make_current(Device *device)
{
    if (device->backend->make_current)
        device->backend->make_current(device->self);
}

const DeviceTraits *device_traits(const Device *device)
{
    return &device->traits;
}

int device_precision(const Device *device)
{
    return device->settings.precision;
}

int64_t device_bytes_allocated(const Device *device)
{
    return device->bytes_allocated;
}

void device_describe(const Device *device, Text *text)
{
    text_append(text, "%s, %s, %d bits, %d threads", backend_name(device->kind), device->info.name,
                device->settings.precision, device->info.is_gpu ? 0 : device->settings.threads);
}

Status device_use_tiling(Device *device, int choice, BulkNeeds needs, Tiling *tiling, Error *error)
{
    assert(choice >= 0 && choice < device->traits.tilings);
    return name_device(device, device->backend->use_tiling(device->self, choice, needs, tiling, error),
                       error);
}

/* Kernels run behind the host, so a fault that a call reports may come from earlier work. */
static void record_fault(Device *device, Status status, const char *doing)
{
    if (status == STATUS_OK)
        return;
    char steps[64];
    if (device->settled_step < device->step)
        snprintf(steps, sizeof steps, "steps %" PRId64 " to %" PRId64, device->settled_step, device->step);
    else
        snprintf(steps, sizeof steps, "step %" PRId64, device->step);
    error_prefix(&device->fault, "%s kernel %s, %s: ", doing, device->last_kernel, steps);
    device->status = name_device(device, status, &device->fault);
}

Status device_allocate(Device *device, int64_t bytes, const void *contents, Buffer *buffer, Error *error)
{
    /* No backend takes an empty buffer, and kernels need a handle even for an empty list. */
    Buffer made = {NULL, size_round_up(size_max(bytes, 1), 64)};
    Status status = device->backend->allocate(device->self, &made, error);
    if (status == STATUS_OK) {
        *buffer = made;
        device->bytes_allocated += made.bytes;
        if (device->status == STATUS_OK) /* some drivers allocate only on first use */
            status = device->backend->zero(device->self, made, error);
    }
    if (status != STATUS_OK) {
        error_prefix(error, "cannot allocate %" PRId64 " bytes: ", bytes);
        return name_device(device, status, error);
    }
    if (contents)
        device_upload(device, QUEUE_COMPUTE, made, contents, bytes);
    return device_finish(device, error);
}

void device_release(Device *device, Buffer *buffer)
{
    if (buffer->handle) {
        device->backend->release(device->self, *buffer);
        device->bytes_allocated -= buffer->bytes;
    }
    *buffer = (Buffer){0};
}

Status device_allocate_staging(Device *device, int64_t bytes, Staging *staging, Error *error)
{
    return name_device(
        device, device->backend->allocate_staging(device->self, size_max(bytes, 1), staging, error), error);
}

void device_release_staging(Device *device, Staging *staging)
{
    if (staging->data || staging->handle)
        device->backend->release_staging(device->self, *staging);
    *staging = (Staging){0};
}

void device_upload_part(Device *device, Queue queue, Buffer to, const void *from, int64_t offset,
                        int64_t bytes)
{
    assert(offset + bytes <= to.bytes);
    if (device->status == STATUS_OK && bytes > 0)
        record_fault(device,
                     device->backend->upload(device->self, queue, (BufferPart){to.handle, offset, bytes},
                                             (const char *)from + offset, &device->fault),
                     "uploading after");
}

void device_download_part(Device *device, Queue queue, void *to, Buffer from, int64_t offset, int64_t bytes)
{
    assert(offset + bytes <= from.bytes);
    if (device->status == STATUS_OK && bytes > 0)
        record_fault(device,
                     device->backend->download(device->self, queue, (char *)to + offset,
                                               (BufferPart){from.handle, offset, bytes}, &device->fault),
                     "downloading after");
}

void device_upload(Device *device, Queue queue, Buffer to, const void *from, int64_t bytes)
{
    device_upload_part(device, queue, to, from, 0, bytes);
}

void device_download(Device *device, Queue queue, void *to, Buffer from, int64_t bytes)
{
    device_download_part(device, queue, to, from, 0, bytes);
}

void device_copy(Device *device, Buffer to, Buffer from)
{
    if (device->status == STATUS_OK && to.bytes > 0)
        record_fault(device,
                     device->backend->copy(device->self, to.handle, from.handle,
                                           size_min(to.bytes, from.bytes), &device->fault),
                     "copying after");
}

void device_launch(Device *device, KernelId kernel, int64_t items, const void *arguments,
                   const Buffer *buffers)
{
    if (device->status != STATUS_OK || items == 0)
        return;
    Launch launch = {kernel, items, arguments, {0}};
    for (int i = 0; i < kernel_info(kernel)->buffer_count; i++)
        launch.buffers[i] = buffers[i].handle;
    device->last_kernel = kernel_info(kernel)->name;
    record_fault(device, device->backend->launch(device->self, &launch, &device->fault), "launching");
}

void device_record(Device *device)
{
    assert(device->traits.can_record);
    if (device->status == STATUS_OK)
        record_fault(device, device->backend->record(device->self, &device->fault), "recording after");
    device->is_recording = device->status == STATUS_OK;
}

void device_stop_recording(Device *device, Recording *recording)
{
    if (!device->is_recording)
        return;
    /* Also after a fault, or the queue could not even be waited for. */
    Error later;
    const bool is_ok = device->status == STATUS_OK;
    const Status status =
        device->backend->stop_recording(device->self, recording, is_ok ? &device->fault : &later);
    if (is_ok)
        record_fault(device, status, "recording");
    device->is_recording = false;
}

void device_replay(Device *device, Recording recording)
{
    if (device->status == STATUS_OK)
        record_fault(device, device->backend->replay(device->self, recording, &device->fault),
                     "replaying up to");
}

void device_release_recording(Device *device, Recording *recording)
{
    if (recording->handle)
        device->backend->release_recording(device->self, *recording);
    *recording = (Recording){0};
}

void device_order(Device *device, Queue waiting)
{
    const Queue first = waiting == QUEUE_COMPUTE ? QUEUE_COPY : QUEUE_COMPUTE;
    if (device->status == STATUS_OK)
        record_fault(device, device->backend->order(device->self, waiting, first, &device->fault),
                     "ordering queues after");
}

void device_wait(Device *device, Queue queue)
{
    /* Also after a fault: copies that were queued before it may still be using the caller's memory. */
    Error later;
    const bool is_ok = device->status == STATUS_OK;
    const Status status = device->backend->wait(device->self, queue, is_ok ? &device->fault : &later);
    if (is_ok)
        record_fault(device, status, "waiting for");
    if (queue == QUEUE_COMPUTE)
        device->settled_step = device->step + 1;
}

bool device_is_busy(Device *device)
{
    bool is_busy = false;
    if (device->status == STATUS_OK && !device->traits.is_synchronous)
        record_fault(device, device->backend->poll(device->self, &is_busy, &device->fault), "waiting for");
    return is_busy;
}

Status device_finish(Device *device, Error *error)
{
    device_wait(device, QUEUE_COPY);
    device_wait(device, QUEUE_COMPUTE);
    if (device->status != STATUS_OK)
        *error = device->fault;
    return device->status;
}

void device_set_step(Device *device, int64_t step)
{
    device->step = step;
}
