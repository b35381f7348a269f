/* Between a state and a plain buffer: halos, probes and fields all go through these. */

KERNEL void pack_cells(ARGUMENTS(TransferArgs), STATE_IN(state), GLOBAL const Slab *RESTRICT slabs,
                       GLOBAL real *RESTRICT packed)
{
    for (Cursor c = sweep_begin(args.sweep, slabs, WORK_ITEM); c.position < c.end; sweep_next(&c, slabs)) {
        real q[MOMENTS];
        load_cell(STATE(state), cell_index(args.layout, c.at[0], c.at[1], c.at[2]), q);
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            if (k < args.moments)
                packed[c.position * args.moments + k] = q[k];
    }
}

/* Takes whole cells only. */
KERNEL void unpack_cells(ARGUMENTS(TransferArgs), STATE_OUT(state), GLOBAL const Slab *RESTRICT slabs,
                         GLOBAL const real *RESTRICT packed)
{
    for (Cursor c = sweep_begin(args.sweep, slabs, WORK_ITEM); c.position < c.end; sweep_next(&c, slabs)) {
        real q[MOMENTS];
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            q[k] = packed[c.position * MOMENTS + k];
        store_cell(STATE(state), cell_index(args.layout, c.at[0], c.at[1], c.at[2]), q);
    }
}
