/* Compiling the kernels for CUDA, with NVRTC. This needs no GPU. */
#ifndef SQUALL_DEVICE_CUDA_COMPILER_H
#define SQUALL_DEVICE_CUDA_COMPILER_H

#include "device/gpu.h"

/* Gives the version, such as 13000, of the first NVRTC that suits the GPU's architecture and its driver. */
MUST_CHECK Status cuda_compiler_find(const Gpu *gpu, int *version, Error *error);

/* Appends a CUBIN, from the cache if it is there. PTX would need a driver as new as NVRTC. */
MUST_CHECK Status cuda_compile(const Gpu *gpu, TileShape shape, Text *cubin, Error *error);

#endif
