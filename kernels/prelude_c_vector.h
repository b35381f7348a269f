/* LANES cells at a time on the CPU: AVX-512, AVX2, or whatever the compiler makes of 16-byte vectors. */
typedef real vreal __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef RealBits LaneMask __attribute__((vector_size(VECTOR_BYTES)));

#if VECTOR_BYTES > 16
#include <immintrin.h>

#if VECTOR_BYTES == 64 && PRECISION == 32
#define INTRINSIC(name) _mm512_##name##_ps
#elif VECTOR_BYTES == 64
#define INTRINSIC(name) _mm512_##name##_pd
#elif PRECISION == 32
#define INTRINSIC(name) _mm256_##name##_ps
#else
#define INTRINSIC(name) _mm256_##name##_pd
#endif
#define FMA INTRINSIC(fmadd)
#define SQRT INTRINSIC(sqrt)
#define SPLAT INTRINSIC(set1)
#define STORE_PAST_CACHE(address, value) INTRINSIC(stream)((real *)(address), value)
#define STORE_FENCE() _mm_sfence()

/* LANES_FROM(low, high, count): lane `count` of `low` and those after it, running on into `high`. */
#if VECTOR_BYTES == 64 && PRECISION == 32
#define LANES_FROM(low, high, count) ((vreal)_mm512_alignr_epi32((__m512i)(high), (__m512i)(low), count))
#elif VECTOR_BYTES == 64
#define LANES_FROM(low, high, count) ((vreal)_mm512_alignr_epi64((__m512i)(high), (__m512i)(low), count))
#else /* AVX2 shifts only within each half, so this goes by way of the two middle halves; count is 1 or      \
         LANES - 1 */
#define MIDDLE_HALVES(low, high) _mm256_permute2x128_si256((__m256i)(low), (__m256i)(high), 0x21)
#define LANES_FROM(low, high, count)                                                                         \
    ((vreal)((count) == 1                                                                                    \
                 ? _mm256_alignr_epi8(MIDDLE_HALVES(low, high), (__m256i)(low), PRECISION / 8)               \
                 : _mm256_alignr_epi8((__m256i)(high), MIDDLE_HALVES(low, high), 16 - PRECISION / 8)))
#endif

#else
INLINE vreal vector_fma(vreal a, vreal b, vreal c)
{
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        c[lane] = SCALAR_FMA(a[lane], b[lane], c[lane]);
    return c;
}

INLINE vreal vector_sqrt(vreal a)
{
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = SCALAR_SQRT(a[lane]);
    return a;
}

INLINE vreal vector_lanes_from(vreal low, vreal high, int count)
{
    vreal result = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = (lane + count < LANES ? low : high)[(lane + count) % LANES];
    return result;
}

#define LANES_FROM vector_lanes_from
#define FMA vector_fma
#define SQRT vector_sqrt
#define SPLAT(value) ((value) - (vreal){0}) /* subtracting zero keeps the sign of a zero */
#define STORE_PAST_CACHE(address, value) (*(address) = (value))
#define STORE_FENCE() ((void)0)
#endif

/* Zeroes the lanes from `count` on. */
INLINE vreal vector_keep_lanes(vreal value, int count)
{
    LaneMask lane = {0};
    UNROLL
    for (int i = 0; i < LANES; i++)
        lane[i] = (RealBits)i;
    return (vreal)((LaneMask)value & (LaneMask)(lane < (RealBits)count));
}
