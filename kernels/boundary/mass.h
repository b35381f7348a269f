#if STORAGE == 16
/* To a fixed-point value, which stays short of saturating. */
INLINE code add_codes(code value, int32_t codes)
{
    return (code)greater(lesser((int16_t)value + codes, SATURATED - 1), 1 - SATURATED);
}
#endif

/* Restores the mass: adds one amount to every density, in ghost cells and halos too, so that they stay
 * consistent. */
KERNEL void shift_density(ARGUMENTS(ShiftArgs), GLOBAL code *flow)
{
    const int64_t end = lesser((WORK_ITEM + 1) * args.run, args.count);
    for (int64_t cell = WORK_ITEM * args.run; cell < end; cell++) {
        GLOBAL code *density = flow + storage_offset(cell, FLOW_WIDTH(STORAGE));
#if STORAGE == 16
        *density = add_codes(*density, args.codes);
#else
        *density += REAL_FROM_BITS(args.shift);
#endif
    }
}
