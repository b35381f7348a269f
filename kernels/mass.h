/* Adds one amount to every density, ghosts and halos too, which therefore stay in step. */
KERNEL void shift_density(ARGUMENTS(ShiftArgs), GLOBAL real *flow)
{
    const int64_t end = lesser((WORK_ITEM + 1) * args.run, args.count);
    for (int64_t cell = WORK_ITEM * args.run; cell < end; cell++)
        flow[storage_offset(cell, 4)] += REAL_FROM_BITS(args.shift);
}
