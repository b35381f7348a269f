/* LANES cells at a time on the CPU: AVX-512, AVX2, or whatever the compiler makes of 16-byte vectors. */
typedef real vreal __attribute__((vector_size(VECTOR_BYTES)));
typedef RealBits vbits __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((vreal){0} < (vreal){0}) LaneMask; /* all ones in a lane where a comparison holds */
typedef RealSigned vint __attribute__((vector_size(VECTOR_BYTES)));
typedef vbits vindex;
#define LANE(vector, lane) (vector)[lane]
#define SELECT_INT(mask, chosen, otherwise) ((vint)SELECT(mask, (vreal)(chosen), (vreal)(otherwise)))
#define INDEX_PLUS(index, offset) ((index) + (vindex)(offset))
#define TO_INDEX(number) ((RealBits)(number))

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
#define SQRT INTRINSIC(sqrt)
#define SPLAT(value) ((vreal)INTRINSIC(set1)(value))
#define STORE_PAST_CACHE(address, value) INTRINSIC(stream)((real *)(address), value)
#define STORE_FENCE() _mm_sfence()

INLINE vreal vector_fma(vreal a, vreal b, vreal c)
{
    return INTRINSIC(fmadd)(a, b, c);
}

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

/* PERMUTE(value, from): in each lane, the lane of `value` that `from` names. */
#if VECTOR_BYTES == 64
#define PERMUTE(value, from) INTRINSIC(permutexvar)((__m512i)(from), value)
#elif PRECISION == 32
#define PERMUTE(value, from) _mm256_permutevar8x32_ps(value, (__m256i)(from))
#else /* AVX2 permutes only floats, so a double goes as its two halves */
#define PERMUTE(value, from)                                                                                 \
    ((vreal)_mm256_permutevar8x32_ps((__m256)(value), (__m256i)((from) << 1 | (from) << 33 | 1UL << 32)))
#endif

#if VECTOR_BYTES == 32
#define LANE_BITS(mask) ((uint32_t)INTRINSIC(movemask)((vreal)(mask)))
#define SELECT(mask, chosen, otherwise) ((vreal)INTRINSIC(blendv)(otherwise, chosen, (vreal)(mask)))
#else
#if PRECISION == 32
#define MASK_REGISTER(mask) _mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask))
#else
#define MASK_REGISTER(mask) _mm512_test_epi64_mask((__m512i)(mask), (__m512i)(mask))
#endif
#define LANE_BITS(mask) ((uint32_t)MASK_REGISTER(mask))
#define SELECT(mask, chosen, otherwise) ((vreal)INTRINSIC(mask_mov)(otherwise, MASK_REGISTER(mask), chosen))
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

INLINE vreal vector_permute(vreal value, vbits from)
{
    vreal result = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = value[from[lane]];
    return result;
}

INLINE uint32_t vector_lane_bits(LaneMask mask)
{
    uint32_t bits = 0;
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)mask[lane] & 1U << lane;
    return bits;
}

INLINE vreal vector_select(LaneMask mask, vreal chosen, vreal otherwise)
{
    return (vreal)((mask & (LaneMask)chosen) | (~mask & (LaneMask)otherwise));
}

#define LANES_FROM vector_lanes_from
#define SELECT vector_select
#define PERMUTE vector_permute
#define LANE_BITS vector_lane_bits
#define SQRT vector_sqrt
#define SPLAT(value) ((value) - (vreal){0}) /* subtracting zero keeps the sign of a zero */
#define STORE_PAST_CACHE(address, value) (*(address) = (value))
#define STORE_FENCE() ((void)0)
#endif

#define ANY(mask) (LANE_BITS(mask) != 0)

/* In each lane, the one that a constant `from` names among those of `low` and then of `high`. */
INLINE vreal shuffle_pair(vreal low, vreal high, vbits from)
{
#ifdef __clang__
    vreal result = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = (from[lane] < LANES ? low : high)[from[lane] % LANES];
    return result;
#else
    return __builtin_shuffle(low, high, from);
#endif
}

#define FMA(a, b, c) _Generic(a, real : SCALAR_FMA, default : vector_fma)(a, b, c)

INLINE vbits lane_numbers(void)
{
    vbits numbers = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        numbers[lane] = (RealBits)lane;
    return numbers;
}

/* For small integers. Put in the last digits of a power of two, they need no conversion, which doubles lack.
 */
INLINE vreal vector_to_real(vbits bits)
{
    const vreal power = SPLAT(PRECISION == 32 ? REAL(0x1p23) : REAL(0x1p52));
    return (vreal)((vbits)power | bits) - power;
}
#define TO_REAL vector_to_real

#define TAGS_FROM(first) (lane_numbers() + (first))
