/* The kernels that take one work item at a time, each as a loop over items. */
#include "device/cpu_kernels.h"

/* They include nothing themselves, so the order matters. */
/* clang-format off */
#include "kernels/dialect/prelude_c.h"
#include "kernels/dialect/prelude_c_vector.h"
#include "kernels/dialect/prelude_c_shorts.h"
#include "kernels/dialect/arithmetic.h"
#include "kernels/features.h"
#include "kernels/exact.h"
#include "kernels/storage/storage.h"
#include "kernels/storage/reals.h"
#include "kernels/bulk/stream.h"
#include "kernels/storage/quantize.h"
#include "kernels/bulk/collide.h"
#include "kernels/refinement/targets.h"
#include "kernels/boundary/mass.h"
#include "kernels/boundary/motion.h"
#include "kernels/boundary/population.h"
#include "kernels/diagnostics/reduction.h"
#include "kernels/storage/pack.h"
#include "kernels/wall_model/wall_law.h"
#include "kernels/wall_model/aperture.h"

/* At -O3, gcc 12 takes a vector that is filled lane by lane for unset, even if it was cleared. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include "kernels/storage/lanes.h"
#include "kernels/boundary/gusts.h"
#include "kernels/boundary/faces.h"
#include "kernels/bulk/start.h"
#include "kernels/diagnostics/field_sample.h"
#include "kernels/refinement/band_transfer.h"
#include "kernels/refinement/level_transfer.h"
#include "kernels/refinement/reflux.h"
#include "kernels/refinement/view.h"
#include "kernels/boundary/wall_batch.h"
#include "kernels/wall_model/frame_batch.h"
#include "kernels/turbulence/spalart_allmaras.h"
#include "kernels/turbulence/band.h"
#include "kernels/sources/drive.h"
#include "kernels/sources/elementary.h"
#include "kernels/sources/porous.h"
#include "kernels/sources/blades.h"
#include "kernels/sources/sources.h"
#include "kernels/sources/midstep.h"
#include "kernels/scalars/transport.h"
#include "kernels/scalars/ports.h"
#include "kernels/diagnostics/scalar_sample.h"
#pragma GCC diagnostic pop

#include "kernels/boundary/walls.h"
#include "kernels/wall_model/wall_fluxes.h"
#include "kernels/wall_model/wall_friction.h"
#include "kernels/wall_model/separation.h"
#include "kernels/wall_model/modelled_walls.h"
#include "kernels/turning/level_set.h"
#include "kernels/turning/swept_cells.h"
#include "kernels/turning/sliding_wall.h"
#include "kernels/turning/turning_walls.h"
#include "kernels/diagnostics/wall_sums.h"
/* clang-format on */

#define DEFINE_LOOP(name, constant, Arguments, buffer_count)                                                 \
    static void loop_##name(const Launch *launch, int64_t first, int64_t end)                                \
    {                                                                                                        \
        const Arguments args = *(const Arguments *)launch->arguments;                                        \
        for (int64_t item = first; item < end; item++)                                                       \
            name(item, args, BUFFERS_##buffer_count);                                                        \
    }
FOR_EACH_ITEM_KERNEL(DEFINE_LOOP)

void CPU_VARIANT(cpu_items)(const Launch *launch, int64_t first, int64_t end, void *scratch)
{
#define LIST_LOOP(name, constant, Arguments, buffer_count) [constant] = loop_##name,
    static void (*const loops[KERNEL_COUNT])(const Launch *, int64_t,
                                             int64_t) = {FOR_EACH_ITEM_KERNEL(LIST_LOOP)};
    (void)scratch;
    loops[launch->kernel](launch, first, end);
#ifdef __AVX__
    /* gcc leaves this out after calls that pass vectors, and the host's scalar code then runs at half speed.
     */
    __builtin_ia32_vzeroupper();
#endif
}
