/* The memory that a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_MEMORY_MODEL_H
#define SQUALL_PLAN_MEMORY_MODEL_H

#include "plan/work_model.h"

/* What this process held once it had read the bodies, as a run's will: then, and at the most until then. */
typedef struct {
    int64_t resident, peak;
} Baseline;

/* The most bytes that any rank takes at once. The host's are the whole process's, so on a processor they
 * include the device's. */
Footprint memory_model_of(const Machine *machine, const Problem *problem, const CellCounts *counts,
                          const DeviceTraits *traits, Baseline baseline);

/* On a rank's GPU, or else in its process. */
static inline int64_t memory_model_bytes(const Machine *machine, Footprint demand)
{
    return machine->device.is_gpu ? demand.device : demand.host;
}

/* The largest buffer, over the device's limit for one. */
double memory_model_buffer_fullness(const Machine *machine, Footprint demand);

/* Over what the machine has: on the device, in one buffer or on the host, whichever is the fullest. */
double memory_model_fullness(const Machine *machine, Footprint demand);

#endif
