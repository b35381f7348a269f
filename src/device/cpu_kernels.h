/* The CPU's kernels. cpu_bulk.c and cpu_items.c are compiled once for each path and precision. */
#ifndef SQUALL_DEVICE_CPU_KERNELS_H
#define SQUALL_DEVICE_CPU_KERNELS_H

#include "device/backend.h"

/* Runs work items `first` to `end` on the calling thread, whose `scratch` holds CPU_SCRATCH_REALS. */
typedef void CpuKernel(const Launch *launch, int64_t first, int64_t end, void *scratch);

#define CPU_KERNELS(name, bytes) name##_##bytes##_16, name##_##bytes##_32, name##_##bytes##_64
CpuKernel CPU_KERNELS(cpu_bulk, 64), CPU_KERNELS(cpu_bricks, 64), CPU_KERNELS(cpu_items, 64);
CpuKernel CPU_KERNELS(cpu_bulk, 32), CPU_KERNELS(cpu_bricks, 32), CPU_KERNELS(cpu_items, 32);
CpuKernel CPU_KERNELS(cpu_bulk, 16), CPU_KERNELS(cpu_bricks, 16), CPU_KERNELS(cpu_items, 16);

/* The name for this compilation: NAME_<bytes in a vector>_<precision>. */
#define CPU_VARIANT(name) CPU_VARIANT_OF(name, VECTOR_BYTES, STORAGE)
#define CPU_VARIANT_OF(name, bytes, precision) CPU_VARIANT_JOINED(name, bytes, precision)
#define CPU_VARIANT_JOINED(name, bytes, precision) name##_##bytes##_##precision

/* The first n buffers of a launch, as arguments. */
#define BUFFERS_1 launch->buffers[0]
#define BUFFERS_2 BUFFERS_1, launch->buffers[1]
#define BUFFERS_3 BUFFERS_2, launch->buffers[2]
#define BUFFERS_4 BUFFERS_3, launch->buffers[3]
#define BUFFERS_5 BUFFERS_4, launch->buffers[4]
#define BUFFERS_6 BUFFERS_5, launch->buffers[5]
#define BUFFERS_7 BUFFERS_6, launch->buffers[6]
#define BUFFERS_8 BUFFERS_7, launch->buffers[7]
#define BUFFERS_9 BUFFERS_8, launch->buffers[8]
#define BUFFERS_10 BUFFERS_9, launch->buffers[9]
#define BUFFERS_11 BUFFERS_10, launch->buffers[10]
#define BUFFERS_12 BUFFERS_11, launch->buffers[11]
#define BUFFERS_13 BUFFERS_12, launch->buffers[12]
#define BUFFERS_14 BUFFERS_13, launch->buffers[13]
#define BUFFERS_15 BUFFERS_14, launch->buffers[14]
#define BUFFERS_16 BUFFERS_15, launch->buffers[15]

#endif
