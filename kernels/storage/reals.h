/* Arrays that have one `real` for each index, whatever the state's storage: nu_tilde and the eddy viscosity.
 */

/* In a message, nu_tilde follows a cell's moments. */
#define PACKED_NU_TILDE(type, packed, cell)                                                                  \
    ((GLOBAL type *)((packed) + (cell)*BAND_VALUES(STORAGE) + MOMENTS))

/* Here and in store_reals(), `cell` is the first of a block. */
INLINE vreal load_real_block(GLOBAL const real *array, int64_t cell)
{
    return *(GLOBAL const vreal *)(array + cell);
}

#if LANES == 1

INLINE vreal load_reals(GLOBAL const real *array, vindex cells)
{
    return array[cells];
}

INLINE void store_reals(GLOBAL real *array, int64_t cell, LaneMask wanted, vreal values)
{
    if (wanted)
        array[cell] = values;
}

#else

/* A block at a time, as in load_lanes(). */
INLINE vreal load_reals(const real *array, vindex cells)
{
    const vindex blocks = cells / LANES, places = cells % LANES;
    vreal values = {0};
    for (uint32_t left = (1U << LANES) - 1; left;) {
        const RealBits block = blocks[__builtin_ctz(left)];
        const LaneMask is_here = blocks == block;
        values = SELECT(is_here, PERMUTE(load_real_block(array, (int64_t)block * LANES), places), values);
        left &= ~LANE_BITS(is_here);
    }
    return values;
}

/* Another thread may have the other lanes. */
INLINE void store_reals(real *array, int64_t cell, LaneMask wanted, vreal values)
{
    if (!ANY(~wanted)) {
        *(vreal *)(array + cell) = values;
        return;
    }
    for (uint32_t left = LANE_BITS(wanted); left; left &= left - 1)
        array[cell + __builtin_ctz(left)] = values[__builtin_ctz(left)];
}

#endif
