/* LANES cells at a time on the CPU: AVX-512, AVX2, or whatever the compiler makes of 16-byte vectors. */
typedef real vreal __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef real UnalignedVector __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(sizeof(real))));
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

#define FMA vector_fma
#define SQRT vector_sqrt
#define SPLAT(value) ((value) - (vreal){0}) /* subtracting zero keeps the sign of a zero */
#define STORE_PAST_CACHE(address, value) (*(address) = (value))
#define STORE_FENCE() ((void)0)
#endif

/* The lanes below `count` from `low`, the rest from `high`. */
INLINE vreal vector_splice(vreal low, vreal high, int count)
{
    LaneMask lane = {0};
    UNROLL
    for (int i = 0; i < LANES; i++)
        lane[i] = (RealBits)i;
    const LaneMask is_low = (LaneMask)(lane < (RealBits)count);
    return (vreal)(((LaneMask)low & is_low) | ((LaneMask)high & ~is_low));
}
