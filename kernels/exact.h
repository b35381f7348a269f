/* Integer reductions, shared by the kernels and the host. */
#ifndef SQUALL_KERNELS_EXACT_H
#define SQUALL_KERNELS_EXACT_H

#ifdef INLINE
#define EXACT_INLINE INLINE
#else
#include "kernels/abi.h"
#define EXACT_INLINE static inline
#endif

#define GREATEST_KEY ((int64_t)(~(uint64_t)0 >> 1))

EXACT_INLINE ExactSum exact_add(ExactSum a, ExactSum b)
{
    a.low += b.low;
    a.high += b.high + (a.low < b.low ? 1 : 0);
    return a;
}

EXACT_INLINE ExactSum exact_from(int64_t value)
{
    const ExactSum sum = {(uint64_t)value, value < 0 ? ~(uint64_t)0 : 0};
    return sum;
}

/* An integer that sorts as the floating-point number with these bits does. */
EXACT_INLINE int64_t reduction_key(uint64_t bits, int precision)
{
    const uint64_t sign = (uint64_t)1 << (precision - 1);
    const int64_t magnitude = (int64_t)(bits & (sign - 1));
    return bits & sign ? -magnitude : magnitude;
}

EXACT_INLINE int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

EXACT_INLINE int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The reduction of no cells: the identity of every operator. */
EXACT_INLINE Reduction reduction_identity(void)
{
    const int64_t most = GREATEST_KEY;
    const Reduction reduction = {{0, 0}, {0, 0}, 0, 0, 0, 0, most, most, -most, most, -most, most, {0, 0}};
    return reduction;
}

EXACT_INLINE Reduction reduction_merge(Reduction a, Reduction b)
{
    a.speed_squared = exact_add(a.speed_squared, b.speed_squared);
    a.density = exact_add(a.density, b.density);
    a.fluid += b.fluid;
    a.volume += b.volume;
    a.not_finite += b.not_finite;
    a.runaway += b.runaway;
    a.first_bad = lesser(a.first_bad, b.first_bad);
    if (b.speed_squared_max == a.speed_squared_max)
        a.fastest = lesser(a.fastest, b.fastest);
    else if (b.speed_squared_max > a.speed_squared_max)
        a.fastest = b.fastest;
    a.speed_squared_min = lesser(a.speed_squared_min, b.speed_squared_min);
    a.speed_squared_max = greater(a.speed_squared_max, b.speed_squared_max);
    a.density_min = lesser(a.density_min, b.density_min);
    a.density_max = greater(a.density_max, b.density_max);
    a.digest[0] += b.digest[0];
    a.digest[1] += b.digest[1];
    return a;
}

/* The output function of SplitMix64 (Steele, Lea and Flood 2014): every bit in affects every bit out. */
EXACT_INLINE uint64_t scramble(uint64_t bits)
{
    bits += 0x9E3779B97F4A7C15UL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBUL;
    return bits ^ bits >> 31;
}

#endif
