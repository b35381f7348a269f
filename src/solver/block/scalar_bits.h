/* Converts between the host's doubles and the bit patterns that kernels take. */
#ifndef SQUALL_SOLVER_BLOCK_SCALAR_BITS_H
#define SQUALL_SOLVER_BLOCK_SCALAR_BITS_H

#include <math.h>
#include <stdbool.h>

#include "kernels/exact.h"
#include "kernels/storage/half.h"

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

/* A zero always comes out as no bits at all, which is how kernels test for one. */
static inline Number number_from(double value, int precision)
{
    if (precision < 64)
        return (float)value == 0 ? 0 : (FloatBits){.value = (float)value}.bits;
    return value == 0 ? 0 : (DoubleBits){.value = value}.bits;
}

/* The inverse of reduction_key(). */
static inline double number_from_key(int64_t key, int precision)
{
    const uint64_t bits = (uint64_t)(key < 0 ? -key : key);
    const double magnitude =
        precision < 64 ? (double)(FloatBits){.bits = (uint32_t)bits}.value : (DoubleBits){.bits = bits}.value;
    return key < 0 ? -magnitude : magnitude;
}

/* A sum that is in units of 2^-bits. */
static inline double number_from_sum(ExactSum sum, int bits)
{
    const bool is_negative = sum.high >> 63;
    if (is_negative)
        sum = exact_add((ExactSum){~sum.low, ~sum.high}, exact_from(1));
    const double magnitude = ldexp(ldexp((double)sum.high, 64) + (double)sum.low, -bits);
    return is_negative ? -magnitude : magnitude;
}

#endif
