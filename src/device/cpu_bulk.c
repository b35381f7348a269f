/* The bulk step, on vectors of cells. */
#include "device/cpu_kernels.h"

#include "kernels/dialect/prelude_c.h"

#include "kernels/dialect/prelude_c_vector.h"

#include "kernels/dialect/prelude_c_shorts.h"

#include "kernels/dialect/arithmetic.h"

#include "kernels/bulk/stream.h"
#include "kernels/bulk/tile.h"
#include "kernels/features.h"
#include "kernels/storage/reals.h"
#include "kernels/storage/storage.h"

#include "kernels/bulk/collide.h"
#include "kernels/storage/quantize.h"

#include "kernels/bulk/bulk_cpu.h"

#include "kernels/bulk/bricks_cpu.h"

void CPU_VARIANT(cpu_bulk)(const Launch *launch, int64_t first, int64_t end, void *scratch)
{
    for (int32_t tile = (int32_t)first; tile < end; tile++) {
        if (launch->kernel == KERNEL_BULK_2D)
            step_tile(launch->arguments, tile, true, BUFFERS_8, scratch);
        else
            step_tile(launch->arguments, tile, false, BUFFERS_8, scratch);
    }
}

void CPU_VARIANT(cpu_bricks)(const Launch *launch, int64_t first, int64_t end, void *scratch)
{
    for (int32_t tile = (int32_t)first; tile < end; tile++) {
        if (launch->kernel == KERNEL_BRICKS_2D)
            step_brick_tile(launch->arguments, tile, true, BUFFERS_10, scratch);
        else
            step_brick_tile(launch->arguments, tile, false, BUFFERS_10, scratch);
    }
}
