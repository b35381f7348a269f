/* Whether a node has an NVIDIA GPU, whatever backends are built. */
#ifndef SQUALL_DEVICE_NVIDIA_H
#define SQUALL_DEVICE_NVIDIA_H

#include <stdbool.h>

/* It is true too if the driver is there but fails to start, as it does on a faulty node. */
bool nvidia_has_gpu(void);

#endif
