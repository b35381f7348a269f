/* A GPU thread is a single lane, so the dialect's vectors are plain scalars. */
#define LANES 1
typedef real vreal;
typedef uint32_t vbits;
typedef bool LaneMask;
typedef int32_t vint;
typedef int64_t vindex;
#define SPLAT(value) (value)
#define SELECT_INT SELECT
#define INDEX_PLUS(index, offset) ((index) + (offset))
#define TO_INDEX(number) (number)
#define LANE(vector, lane) (*((void)(lane), &(vector)))
#define TO_REAL(bits) ((real)(bits))
#define SELECT(mask, chosen, otherwise) ((mask) ? (chosen) : (otherwise))
#define ANY(mask) (mask)
#ifndef UNROLL_ON_GPU
#define UNROLL_ON_GPU UNROLL
#endif
#ifndef PREFETCH_TO_CACHE
#define PREFETCH_TO_CACHE(address) ((void)(address))
#endif
#define KEEP_ROLLED _Pragma("unroll 1")
#define TAGS_FROM(first) (first)
#define BITS_OF(value) ((uint32_t)REAL_TO_BITS(value))
#define SIGNED_TO_REAL(bits) ((real)(int32_t)(bits))
#ifndef WARP_INDEX
#define WARP_INDEX (THREAD_INDEX / TILE_WIDTH)
#endif

/* Two 16-bit codes share a word, the first in its low half. */
#if STORAGE == 16 && !defined(NVIDIA_ARCHITECTURE)
INLINE void from_shorts(uint32_t word, float values[2])
{
    values[0] = (float)(int16_t)word;
    values[1] = (float)(int16_t)(word >> 16);
}

INLINE uint32_t low_shorts(uint32_t first, uint32_t second)
{
    return (first & 0xFFFFU) | second << 16;
}

INLINE void from_halves(uint32_t word, float values[2])
{
    const uint16_t codes[2] = {(uint16_t)word, (uint16_t)(word >> 16)};
    values[0] = vload_half(0, (const half *)codes);
    values[1] = vload_half(1, (const half *)codes);
}

INLINE uint32_t to_halves(const float values[2])
{
    uint16_t codes[2];
    vstore_half_rte(values[0], 0, (half *)codes);
    vstore_half_rte(values[1], 1, (half *)codes);
    return low_shorts(codes[0], codes[1]);
}
#endif
