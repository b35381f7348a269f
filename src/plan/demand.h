/* The memory that a run will take. Nothing here is collective. */
#ifndef SQUALL_PLAN_DEMAND_H
#define SQUALL_PLAN_DEMAND_H

#include "plan/work.h"

/* What this process held once it had read the bodies, as a run's will: then, and at the most until then. */
typedef struct {
    int64_t resident, peak;
} Baseline;

/* The most bytes that any rank takes at once. The host's are the whole process's, so on a processor they
 * include the device's. */
Footprint demand_of(const Venue *venue, const Subject *subject, const Census *census,
                    const DeviceTraits *traits, Baseline baseline);

/* On a rank's GPU, or else in its process. */
static inline int64_t demand_bytes(const Venue *venue, Footprint demand)
{
    return venue->device.is_gpu ? demand.device : demand.host;
}

/* The largest buffer, over the device's limit for one. */
double demand_buffer_fullness(const Venue *venue, Footprint demand);

/* Over what the machine has: on the device, in one buffer or on the host, whichever is the fullest. */
double demand_fullness(const Venue *venue, Footprint demand);

#endif
