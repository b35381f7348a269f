/* The CPU's kernels. cpu_bulk.c and cpu_items.c are compiled once for each path and precision. */
#ifndef SQUALL_DEVICE_CPU_KERNELS_H
#define SQUALL_DEVICE_CPU_KERNELS_H

#include "device/backend.h"

/* Runs work items `first` to `end` on the calling thread, which lends CPU_SCRATCH_REALS of its own. */
typedef void CpuKernel(const Launch *launch, int64_t first, int64_t end, void *scratch);

CpuKernel cpu_bulk_64_32, cpu_bulk_64_64, cpu_items_64_32, cpu_items_64_64;
CpuKernel cpu_bulk_32_32, cpu_bulk_32_64, cpu_items_32_32, cpu_items_32_64;
CpuKernel cpu_bulk_16_32, cpu_bulk_16_64, cpu_items_16_32, cpu_items_16_64;

/* The name for this compilation: NAME_<bytes in a vector>_<precision>. */
#define CPU_VARIANT(name) CPU_VARIANT_OF(name, VECTOR_BYTES, PRECISION)
#define CPU_VARIANT_OF(name, bytes, precision) CPU_VARIANT_JOINED(name, bytes, precision)
#define CPU_VARIANT_JOINED(name, bytes, precision) name##_##bytes##_##precision

/* The first n buffers of a launch, as arguments. */
#define BUFFERS_1 launch->buffers[0]
#define BUFFERS_2 BUFFERS_1, launch->buffers[1]
#define BUFFERS_3 BUFFERS_2, launch->buffers[2]
#define BUFFERS_5 BUFFERS_3, launch->buffers[3], launch->buffers[4]
#define BUFFERS_6 BUFFERS_5, launch->buffers[5]
#define BUFFERS_8 BUFFERS_6, launch->buffers[6], launch->buffers[7]
#define BUFFERS_11 BUFFERS_8, launch->buffers[8], launch->buffers[9], launch->buffers[10]

#endif
