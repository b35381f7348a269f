/* What the CUDA and OpenCL backends share: the programs' text, and loading a driver. */
#ifndef SQUALL_DEVICE_GPU_H
#define SQUALL_DEVICE_GPU_H

#include "device/tiles.h"

/* The files of kernels/, embedded when Squall is built. */
extern const char kernel_prelude_cuda[], kernel_prelude_opencl[], kernel_prelude_nvidia[];
extern const char kernel_sources_common[], kernel_sources_tile[], kernel_sources_other[];

/* A whole program: that of KERNEL_BULK with the shape as constants, or for NO_TILE that of the others. */
void gpu_append_program(Text *program, const char *prelude, const Gpu *gpu, TileShape shape);

/* A function of a driver, and where its address goes in a table. */
typedef struct {
    const char *name;
    size_t offset;
} DriverSymbol;

/* Declares a table's member, with the type that the vendor's header gives the function. */
#define DRIVER_POINTER(function) __typeof__(function) *(function);

/* Fills the table from a library that dlopen() gave. `file` is for the message. */
MUST_CHECK Status gpu_find_symbols(void *library, const char *file, const DriverSymbol *symbols,
                                   int symbol_count, void *table, Error *error);

/* Loads the first of `files` that exists. It is never unloaded: drivers leave threads and exit handlers. */
MUST_CHECK Status gpu_load_driver(const char *const *files, const DriverSymbol *symbols, int symbol_count,
                                  void *table, Error *error);

#endif
