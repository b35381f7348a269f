/* Converts between the host's doubles and the bit patterns that kernels take. */
#ifndef SQUALL_SOLVER_BLOCK_NUMBER_H
#define SQUALL_SOLVER_BLOCK_NUMBER_H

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

static inline double number_value(Number number, int precision)
{
    return precision < 64 ? (double)(FloatBits){.bits = (uint32_t)number}.value
                          : (DoubleBits){.bits = number}.value;
}

/* The inverse of reduction_key(). */
static inline double number_from_key(int64_t key, int precision)
{
    const double magnitude = number_value((Number)(key < 0 ? -key : key), precision);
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
