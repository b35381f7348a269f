/* The kernels that take one work item at a time, each as a loop over items. */
#include "device/cpu_kernels.h"

#include "kernels/prelude_c.h"

#include "kernels/prelude_c_vector.h"

#include "kernels/prelude_c_shorts.h"

#include "kernels/exact.h"
#include "kernels/storage.h"
#include "kernels/stream.h"
#include "kernels/sweep.h"

#include "kernels/codes.h"
#include "kernels/collide.h"

#include "kernels/lanes.h"

#include "kernels/landing.h"

#include "kernels/faces.h"
#include "kernels/interface.h"
#include "kernels/mass.h"
#include "kernels/motion.h"
#include "kernels/population.h"
#include "kernels/start.h"
#include "kernels/survey.h"
#include "kernels/transfer.h"
#include "kernels/wall_law.h"

/* At -O3, gcc 12 takes a vector that is filled lane by lane for unset, even if it was cleared. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include "kernels/picking.h"
#include "kernels/wall_batch.h"
#include "kernels/wall_layer.h"
#pragma GCC diagnostic pop

#include "kernels/wall_slip.h"
#include "kernels/walls.h"

#include "kernels/wall_sums.h"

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
