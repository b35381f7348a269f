/* Shortcuts in NVIDIA's PTX, for CUDA and for NVIDIA's OpenCL alike. None changes a result.
 * NVIDIA_ARCHITECTURE is the compute capability, such as 90. */

INLINE uint32_t word_from_lane(uint32_t word, bool is_below)
{
    if (is_below)
        PTX volatile("shfl.sync.up.b32 %0, %0, 1, 0, -1;" : "+r"(word));
    else
        PTX volatile("shfl.sync.down.b32 %0, %0, 1, 31, -1;" : "+r"(word));
    return word;
}

INLINE real from_lane(real value, bool is_below)
{
    const uint64_t bits = REAL_TO_BITS(value);
    const uint64_t high = PRECISION == 64 ? word_from_lane((uint32_t)(bits >> 32), is_below) : 0;
    return REAL_FROM_BITS(high << 32 | word_from_lane((uint32_t)bits, is_below));
}
#define FROM_LANE_BELOW(value) from_lane(value, true)
#define FROM_LANE_ABOVE(value) from_lane(value, false)

#if PRECISION == 32
/* The compiler's own sequences, without their branch for tiny and huge arguments. From 2^-101 to 2^125 they
 * round correctly. */
INLINE float quick_root(float value)
{
    float inverse;
    PTX("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
    const float root = value * inverse;
    return FMA(FMA(-root, root, value), 0.5f * inverse, root);
}

INLINE float quick_inverse(float value)
{
    float inverse;
    PTX("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
    return FMA(inverse, FMA(-value, inverse, 1.0f), inverse);
}
#define QUICK_ROOT quick_root
#define QUICK_INVERSE quick_inverse
#endif

/* By way of a shuffle, the compiler knows that a warp agrees on it. */
INLINE int32_t same_in_warp(int32_t value)
{
    PTX volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}
#define WARP_INDEX same_in_warp(THREAD_INDEX / TILE_WIDTH)

#define PREFETCH_TO_CACHE(address) PTX volatile("prefetch.global.L2 [%0];" : : "l"((uint64_t)(address)))

/* The cache adds it, so the thread need not wait for the old value. */
#define ADD_TO(address, value)                                                                               \
    PTX volatile("red.global.add.u64 [%0], %1;" : : "l"((uint64_t)(address)), "l"(value))

/* As in prelude_gpu.h. */
#if STORAGE == 16
INLINE void from_shorts(uint32_t word, float values[2])
{
    float first, second;
    PTX("{.reg .b16 a, b; mov.b32 {a, b}, %2; cvt.rn.f32.s16 %0, a; cvt.rn.f32.s16 %1, b;}"
        : "=f"(first), "=f"(second)
        : "r"(word));
    values[0] = first, values[1] = second;
}

INLINE uint32_t low_shorts(uint32_t first, uint32_t second)
{
    PTX("prmt.b32 %0, %0, %1, 0x5410;" : "+r"(first) : "r"(second));
    return first;
}

INLINE void from_halves(uint32_t word, float values[2])
{
    float first, second;
    PTX("{.reg .b16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b;}"
        : "=f"(first), "=f"(second)
        : "r"(word));
    values[0] = first, values[1] = second;
}

INLINE uint32_t to_halves(const float values[2])
{
    uint32_t word;
#if NVIDIA_ARCHITECTURE >= 80
    PTX("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(values[0]), "f"(values[1]));
#else
    PTX("{.reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b};}"
        : "=r"(word)
        : "f"(values[0]), "f"(values[1]));
#endif
    return word;
}
#endif

/* The tile overlap is read again by neighbouring tiles, and what a tile writes is not. So reads ask the L2
 * cache to keep them longest. */
#if defined(TILE_WARPS) && STORAGE == 32 && NVIDIA_ARCHITECTURE >= 80
INLINE uint64_t keeping_policy(void)
{
    uint64_t policy;
    PTX("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
    return policy;
}

INLINE real4 read_four(GLOBAL const real4 *address)
{
    float x, y, z, w;
    PTX volatile("ld.global.nc.L2::cache_hint.L2::256B.v4.f32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
                 : "l"(address), "l"(keeping_policy()));
    const real4 four = {x, y, z, w};
    return four;
}

INLINE real2 read_two(GLOBAL const real2 *address)
{
    float x, y;
    PTX volatile("ld.global.nc.L2::cache_hint.v2.f32 {%0, %1}, [%2], %3;"
                 : "=f"(x), "=f"(y)
                 : "l"(address), "l"(keeping_policy()));
    const real2 two = {x, y};
    return two;
}
#define READ_FOUR read_four
#define READ_TWO read_two
#endif
