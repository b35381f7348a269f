/* Restores the mass: adds one amount to every density, in ghost cells and halos too, so that they stay
 * consistent. */
KERNEL void shift_density(ARGUMENTS(ShiftArgs), GLOBAL code *flow)
{
    const int64_t end = lesser((WORK_ITEM + 1) * args.run, args.count);
    for (int64_t cell = WORK_ITEM * args.run; cell < end; cell++) {
        GLOBAL code *density = flow + storage_offset(cell, FLOW_WIDTH(STORAGE));
#if STORAGE == 16
        *density = (code)greater(lesser((int16_t)*density + args.codes, SATURATED - 1), 1 - SATURATED);
#else
        *density += REAL_FROM_BITS(args.shift);
#endif
    }
}
