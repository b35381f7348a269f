/* For output: the mean flow of the fluid in each covered cell, and in FLUID_SHARE how much of the cell that
 * is. A lane takes one cell of a listed group. `unowned` marks all of the source's cells but its own fluid.
 */
KERNEL void average_cells(ARGUMENTS(TransferArgs), TRANSFER_BUFFERS, GLOBAL const Averaging *RESTRICT list,
                          GLOBAL const uint32_t *RESTRICT unowned)
{
    const int64_t count = (int64_t)args.count * args.children;
    const int lanes = LANES_USED(count), shift = args.children == 8 ? 3 : 2;
    if (lanes == 0)
        return;
    vindex first = {0};
    vbits owned = {0}, covered = {0}; /* from the first child on */
    for (int lane = 0; lane < LANES; lane++) {
        const int64_t cell = lesser(WORK_ITEM * LANES + lane, count - 1);
        GLOBAL const Averaging *listed = &list[cell >> shift];
        const int32_t offset = 2 * child_offset((int)cell & (args.children - 1)),
                      index = listed->brick + offset;
        LANE(first, lane) = TO_INDEX(index);
        LANE(owned, lane) = ~unowned[index >> 5] >> (index & 31);
        LANE(covered, lane) = (uint32_t)(listed->covered >> offset);
    }
    vreal mean[MOMENTS] = {CONSTANT(0.0)}, total = CONSTANT(0.0);
    for (int child = 0; child < args.children; child++) {
        const uint32_t bit = 1U << child_offset(child);
        vreal q[MOMENTS];
        load_cells(args.coding, STATE(source), first + TO_INDEX(child_offset(child)), q);
        const vreal share = SELECT((owned & bit) != 0, CONSTANT(1.0),
                                   SELECT((covered & bit) != 0, q[FLUID_SHARE], CONSTANT(0.0)));
        UNROLL
        for (int k = 0; k < FLOW_VALUES; k++)
            mean[k] = SELECT(share > REAL(0.0), FMA(share, q[k], mean[k]), mean[k]);
        total += share;
    }
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        mean[k] = SELECT(total > REAL(0.0), mean[k] / total, CONSTANT(0.0));
    UNROLL
    for (int k = 0; k < 3; k++)
        mean[UX + k] += REAL_FROM_BITS(args.force_shift[k]);
    mean[FLUID_SHARE] = total / (real)args.children;
    Stored block;
    encode(args.coding, mean, NO_DITHER, &block);
    for (int lane = 0; lane < lanes; lane++) {
        const int64_t cell = WORK_ITEM * LANES + lane;
        store_member(args, list[cell >> shift].target, list[cell >> shift].wanted,
                     (int)cell & (args.children - 1), &block, lane, TRANSFER_TARGETS);
    }
}
