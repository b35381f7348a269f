/* Seeded random numbers for property tests. */
#ifndef SQUALL_TESTS_DICE_H
#define SQUALL_TESTS_DICE_H

#include <math.h>
#include <stdint.h>

#include "base/vector.h"

static inline double uniform(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

static inline int pick(uint64_t *seed, int count)
{
    return (int)uniform(seed, 0, count);
}

static inline double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(1 - uniform(seed, 0, 1)));
    return radius * cos(uniform(seed, 0, 2 * PI));
}

#endif
