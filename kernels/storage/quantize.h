/* Encodes and decodes stored cells.
 *
 * In 16 bits, density and velocity are in fixed point and the stresses are IEEE halves. A slow change is less
 * than half a code a step and would round away, so a dither of up to half a code is added first. A cell that
 * leaves the range saturates: its first six codes all become SATURATED, which as a half is NaN. So it cannot
 * recover before the next reduction, any more than a NaN could. */

/* The low bits of a cell's number in the whole grid. */
INLINE uint32_t cell_tag(const Numbering numbering, int32_t x, int32_t y, int32_t z)
{
    return (uint32_t)(numbering.origin + x + numbering.row * y + numbering.plane * z);
}

#define NO_DITHER SPLAT(REAL(0.0))

#if STORAGE == 16

/* Evenly spread over +-2^31. One serves a cell's four values, whose fractions of a code differ anyway. */
INLINE vreal dither_at(uint32_t seed, vbits tag)
{
    const vbits key = tag * 0x85EBCA6BU + seed;
    return SIGNED_TO_REAL((key ^ key >> 15) * 0xC2B2AE35U);
}

#define SCALE_OF(coding, k) ((k) == DENSITY ? (coding).density : (coding).velocity)

/* Adding the shifter rounds to a whole code, and leaves that in the low bits. */
INLINE vbits to_fixed(const Coding coding, const vreal q[MOMENTS], int k, vreal dither)
{
    const FixedPoint scale = SCALE_OF(coding, k);
    return BITS_OF(FMA(dither, SPLAT(REAL_FROM_BITS(scale.dither_unit)), q[k]) +
                   REAL_FROM_BITS(scale.shifter));
}

/* False of NaN too. */
INLINE LaneMask is_in_range(const Coding coding, const vreal q[MOMENTS])
{
    LaneMask fits = ABS(q[DENSITY]) < REAL_FROM_BITS(coding.density.limit);
    UNROLL
    for (int k = UX; k <= UZ; k++)
        fits &= ABS(q[k]) < REAL_FROM_BITS(coding.velocity.limit);
    return fits;
}

#if LANES > 1

INLINE void decode(const Coding coding, const Stored *block, vreal q[MOMENTS])
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = k < SXX ? from_shorts(block->moments[k]) * REAL_FROM_BITS(SCALE_OF(coding, k).unit)
                       : from_halves(block->moments[k]);
}

INLINE void encode(const Coding coding, const vreal q[MOMENTS], vreal dither, Stored *block)
{
    const LaneMask is_saturated = ~is_in_range(coding, q);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        block->moments[k] = k < SXX ? low_shorts(to_fixed(coding, q, k, dither)) : to_halves(q[k]);
    if (!ANY(is_saturated))
        return;
    const vcode mask = low_shorts((vbits)is_saturated);
    UNROLL
    for (int k = 0; k < SZZ; k++)
        block->moments[k] = (block->moments[k] & ~mask) | (mask & SATURATED);
}

#else

INLINE void decode(const Coding coding, const Stored *block, real q[MOMENTS])
{
    from_shorts(block->first.x, q + DENSITY);
    from_shorts(block->first.y, q + UY);
    UNROLL
    for (int k = 0; k < SXX; k++)
        q[k] *= REAL_FROM_BITS(SCALE_OF(coding, k).unit);
    from_halves(block->first.z, q + SXX);
    from_halves(block->first.w, q + SZZ);
    from_halves(block->last, q + SXZ);
}

INLINE void encode(const Coding coding, const real q[MOMENTS], real dither, Stored *block)
{
    const uint32_t saturated = (uint32_t)SATURATED << 16 | SATURATED;
    const bool fits = is_in_range(coding, q);
    const uint32_t first = low_shorts(to_fixed(coding, q, DENSITY, dither), to_fixed(coding, q, UX, dither));
    const uint32_t second = low_shorts(to_fixed(coding, q, UY, dither), to_fixed(coding, q, UZ, dither));
    const uint32_t third = to_halves(q + SXX);
    block->first.x = fits ? first : saturated;
    block->first.y = fits ? second : saturated;
    block->first.z = fits ? third : saturated;
    block->first.w = to_halves(q + SZZ);
    block->last = to_halves(q + SXZ);
}

#endif
#else

#define dither_at(seed, tag) ((void)(seed), (void)(tag), NO_DITHER)

INLINE void decode(const Coding coding, const Stored *block, vreal q[MOMENTS])
{
    (void)coding;
#if LANES > 1
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = block->moments[k];
#else
    q[DENSITY] = block->flow.x, q[UX] = block->flow.y, q[UY] = block->flow.z, q[UZ] = block->flow.w;
    q[SXX] = block->stress.x, q[SYY] = block->stress.y, q[SZZ] = block->stress.z, q[SXY] = block->stress.w;
    q[SXZ] = block->shear.x, q[SYZ] = block->shear.y;
#endif
}

INLINE void encode(const Coding coding, const vreal q[MOMENTS], vreal dither, Stored *block)
{
    (void)coding, (void)dither;
#if LANES > 1
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        block->moments[k] = q[k];
#else
    block->flow.x = q[DENSITY], block->flow.y = q[UX], block->flow.z = q[UY], block->flow.w = q[UZ];
    block->stress.x = q[SXX], block->stress.y = q[SYY], block->stress.z = q[SZZ], block->stress.w = q[SXY];
    block->shear.x = q[SXZ], block->shear.y = q[SYZ];
#endif
}

#endif

INLINE void load_block(const Coding coding, STATE_IN(state), int64_t cell, vreal q[MOMENTS])
{
    Stored block;
    fetch_block(STATE(state), cell, &block);
    decode(coding, &block, q);
}
