/* IEEE half precision in software, for the host and for processors without F16C. */
#ifndef SQUALL_KERNELS_STORAGE_HALF_H
#define SQUALL_KERNELS_STORAGE_HALF_H

#include <stdint.h>

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

enum {
    HALF_INFINITY = 0x7C00,
    HALF_LEAST_NORMAL = 0x0400,
    HALF_REBIAS = (127 - 15) << 23,
    HALF_DROPPED_BITS = 13
};

static inline float half_to_float(uint16_t half)
{
    const uint32_t magnitude = half & 0x7FFFU, widened = magnitude << HALF_DROPPED_BITS;
    FloatBits number = {.bits = widened + HALF_REBIAS};
    if (magnitude >= HALF_INFINITY)
        number.bits = widened | 0x7F800000U;
    else if (magnitude < HALF_LEAST_NORMAL)
        number.value = (float)magnitude * 0x1p-24F;
    number.bits |= (uint32_t)(half & 0x8000U) << 16;
    return number.value;
}

/* To the nearest, and from a tie to the even one. */
static inline uint16_t half_from_float(float value)
{
    const uint32_t bits = (FloatBits){.value = value}.bits, sign = bits >> 16 & 0x8000U;
    const FloatBits magnitude = {.bits = bits & 0x7FFFFFFFU};
    if (!(magnitude.value < 65520.0F))
        return (uint16_t)(sign | HALF_INFINITY | (magnitude.bits > 0x7F800000U ? 0x200U : 0));
    if (magnitude.value < 0x1p-14F) /* the last digit of a half is worth as much as that of 0.5 */
        return (uint16_t)(sign | ((FloatBits){.value = magnitude.value + 0.5F}.bits & 0x7FFU));
    const uint32_t rounding = 0xFFFU + (magnitude.bits >> HALF_DROPPED_BITS & 1);
    return (uint16_t)(sign | (magnitude.bits - HALF_REBIAS + rounding) >> HALF_DROPPED_BITS);
}

#endif
