/* What the CUDA and OpenCL backends share: the shape of a tile, the program's text, and loading a driver. */
#ifndef SQUALL_DEVICE_GPU_H
#define SQUALL_DEVICE_GPU_H

#include "base/text.h"
#include "device/backend.h"

/* The files of kernels/, embedded when Squall is built. */
extern const char kernel_prelude_cuda[], kernel_prelude_opencl[], kernel_sources[];

typedef struct {
    int precision;
    int rows;     /* of threads in a tile, two of them rim */
    int depth;    /* planes that it marches through */
    int buffers;  /* in local memory, 1 or 2 */
    int resident; /* tiles that should fit on one multiprocessor, which bounds the registers */
} GpuShape;

typedef struct {
    int group_threads;   /* the most in a work group */
    int64_t local_bytes; /* the most for one */
} GpuLimits;

/* Applies SQUALL_TILE to the shape, then shrinks it until the device can hold it. */
MUST_CHECK Status gpu_fit_shape(GpuShape *shape, GpuLimits limits, Error *error);

int gpu_group_threads(GpuShape shape, KernelId kernel);
int64_t gpu_local_bytes(GpuShape shape, KernelId kernel);
DeviceTraits gpu_traits(GpuShape shape, int multiprocessors);

/* The whole program, with the shape as constants. */
void gpu_append_program(Text *program, const char *prelude, GpuShape shape);

/* A function of a driver, and where its address goes in a table. */
typedef struct {
    const char *name;
    size_t offset;
} DriverSymbol;

/* Declares a table's member, with the type that the vendor's header gives the function. */
#define DRIVER_POINTER(function) __typeof__(function) *(function);

/* Loads the first of `files` that exists. It is never unloaded: drivers leave threads and exit handlers. */
MUST_CHECK Status gpu_load_driver(const char *const *files, const DriverSymbol *symbols, int symbol_count,
                                  void *table, Error *error);

#endif
