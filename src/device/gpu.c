#include "device/gpu.h"

#include <dlfcn.h>
#include <string.h>

enum { ITEM_GROUP_THREADS = 64 };

int gpu_group_threads(GpuShape shape, KernelId kernel)
{
    return kernel == KERNEL_BULK        ? TILE_WIDTH * shape.rows
           : kernel == KERNEL_BULK_FLAT ? TILE_WIDTH
                                        : ITEM_GROUP_THREADS;
}

int64_t gpu_local_bytes(GpuShape shape, KernelId kernel)
{
    if (kernel != KERNEL_BULK && kernel != KERNEL_BULK_FLAT)
        return 0;
    return (int64_t)shape.buffers * EXCHANGED_VALUES * gpu_group_threads(shape, kernel) *
           (shape.precision / 8);
}

Status gpu_fit_shape(GpuShape *shape, GpuLimits limits, Error *error)
{
    int owned_rows = shape->rows - 2;
    TRY(backend_tile_override(&owned_rows, &shape->depth, error));
    if (owned_rows + 2 > shape->rows)
        shape->resident = shape->resident * shape->rows / (owned_rows + 2);
    shape->resident = shape->resident > 1 ? shape->resident : 1;
    const int buffers = shape->buffers;
    for (shape->rows = owned_rows + 2; shape->rows >= 3; shape->rows--)
        for (shape->buffers = buffers; shape->buffers >= 1; shape->buffers--)
            if (gpu_group_threads(*shape, KERNEL_BULK) <= limits.group_threads &&
                gpu_local_bytes(*shape, KERNEL_BULK) <= limits.local_bytes)
                return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "its work groups are too small: a tile needs %d threads",
                3 * TILE_WIDTH);
}

DeviceTraits gpu_traits(GpuShape shape, int multiprocessors)
{
    return (DeviceTraits){
        .lanes = 1,
        .tile = {TILE_WIDTH - 2, shape.rows - 2, shape.depth},
        .tile_area = (TILE_WIDTH - 2) * (shape.rows - 2),
        .tile_threads = gpu_group_threads(shape, KERNEL_BULK),
        .flat_threads = gpu_group_threads(shape, KERNEL_BULK_FLAT),
        .busy_tiles = 2 * multiprocessors,
        .run = 1,
        .row_width = 32,
        .busy_items = 1024 * multiprocessors,
    };
}

void gpu_append_program(Text *program, const char *prelude, GpuShape shape)
{
    text_append(program,
                "#define PRECISION %d\n#define TILE_ROWS %d\n#define EXCHANGE_BUFFERS %d\n"
                "#define RESIDENT_TILES %d\n%s%s",
                shape.precision, shape.rows, shape.buffers, shape.resident, prelude, kernel_sources);
}

Status gpu_load_driver(const char *const *files, const DriverSymbol *symbols, int symbol_count, void *table,
                       Error *error)
{
    void *library = NULL;
    for (const char *const *file = files; *file && !library; file++)
        library = dlopen(*file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, STATUS_FAULT, "no driver: cannot load %s", files[0]);
    for (int i = 0; i < symbol_count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return FAIL(error, STATUS_FAULT, "no driver: %s is too old to have %s", files[0],
                        symbols[i].name);
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return STATUS_OK;
}
