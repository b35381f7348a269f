/* Predicts the memory that a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_MEMORY_MODEL_H
#define SQUALL_PLAN_MEMORY_MODEL_H

#include "plan/pass_costs.h"
#include "solver/footprint.h"

/* This process's resident and peak bytes once it has read the bodies. A run's will be the same. */
typedef struct {
    int64_t resident, peak;
} Baseline;

/* The most bytes that any rank takes at once. The host's are the whole process's, so on a CPU they include
 * the device's. */
MUST_CHECK Status memory_model_of(const Machine *machine, const Problem *problem, const WallRates *rates,
                                  const DeviceTraits *traits, Baseline baseline, Footprint *footprint,
                                  Error *error);

/* On a rank's GPU, or else in its process. */
static inline int64_t memory_model_bytes(const Machine *machine, Footprint footprint)
{
    return machine->device.is_gpu ? footprint.device : footprint.host;
}

/* The largest buffer, over the device's limit for one. */
double memory_model_buffer_fullness(const Machine *machine, Footprint footprint);

/* Over what the machine has: on the device, in one buffer or on the host, whichever is the fullest. */
double memory_model_fullness(const Machine *machine, Footprint footprint);

#endif
