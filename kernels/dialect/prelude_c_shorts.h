/* Vectors of 16-bit codes on the CPU, to and from vectors of floats. */
#if STORAGE == 16
#include "kernels/storage/half.h"

typedef uint16_t vshort __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef int32_t vsigned __attribute__((vector_size(VECTOR_BYTES)));

#if defined(__clang__) || __GNUC__ >= 9
#define CONVERT_LANES(vector, type) __builtin_convertvector(vector, type)
#else
#define CONVERT_LANES(vector, type)                                                                          \
    __extension__({                                                                                          \
        const __auto_type given = (vector);                                                                  \
        type converted = {0};                                                                                \
        for (int lane = 0; lane < LANES; lane++)                                                             \
            converted[lane] = given[lane];                                                                   \
        converted;                                                                                           \
    })
#endif

#define BITS_OF(value) ((vbits)(value))
#define SIGNED_TO_REAL(bits) CONVERT_LANES((vsigned)(bits), vreal)
#define ABS(value) ((vreal)(BITS_OF(value) & 0x7FFFFFFFU))

#if VECTOR_BYTES == 64
#define from_shorts(codes) SIGNED_TO_REAL(_mm512_cvtepi16_epi32((__m256i)(codes)))
#define low_shorts(bits) ((vshort)_mm512_cvtepi32_epi16((__m512i)(bits)))
#define from_halves(codes) ((vreal)_mm512_cvtph_ps((__m256i)(codes)))
#define to_halves(value) ((vshort)_mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT))
#undef STORE_PAST_CACHE
#define STORE_PAST_CACHE(address, value) _mm256_stream_si256((__m256i *)(address), (__m256i)(value))

#elif VECTOR_BYTES == 32
#define from_shorts(codes) SIGNED_TO_REAL(_mm256_cvtepi16_epi32((__m128i)(codes)))
#define from_halves(codes) ((vreal)_mm256_cvtph_ps((__m128i)(codes)))
#define to_halves(value) ((vshort)_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT))
#undef STORE_PAST_CACHE
#define STORE_PAST_CACHE(address, value) _mm_stream_si128((__m128i *)(address), (__m128i)(value))

INLINE vshort low_shorts(vbits bits)
{
    const __m256i low = (__m256i)(bits & 0xFFFFU);
    return (vshort)_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
}

#else
typedef int16_t vsigned_short __attribute__((vector_size(VECTOR_BYTES / 2)));
#define from_shorts(codes) CONVERT_LANES((vsigned_short)(codes), vreal)
#define low_shorts(bits) CONVERT_LANES(bits, vshort)

/* Not inlined, since they are long and every load and store has six. */
__attribute__((noinline, unused)) static vreal from_halves(vshort codes)
{
    vreal values = {0};
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = half_to_float(codes[lane]);
    return values;
}

__attribute__((noinline, unused)) static vshort to_halves(vreal values)
{
    vshort codes = {0};
    for (int lane = 0; lane < LANES; lane++)
        codes[lane] = half_from_float(values[lane]);
    return codes;
}
#endif
#endif
