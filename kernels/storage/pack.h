/* Copies cells, as stored, between a state and a packed buffer, for halos, probes and fields. */

KERNEL void pack_cells(ARGUMENTS(PackArgs), STATE_IN(state), GLOBAL const Slab *RESTRICT slabs,
                       GLOBAL code *RESTRICT packed)
{
    for (Cursor c = slab_range_begin(args.slab_range, slabs, WORK_ITEM); c.position < c.end;
         slab_range_next(&c, slabs)) {
        slab_range_widen(&c, slabs, args.layout);
        prefetch_rows_ahead(state, args.layout, c.at);
        const int64_t first = cell_index(args.layout, c.at[0], c.at[1], c.at[2]);
        for (int i = 0; i < c.span; i++) {
            UNROLL
            for (int k = 0; k < MOMENTS; k++)
                if (k < args.moments)
                    packed[(c.position + i) * args.moments + k] = *MOMENT_AT(state, first + i, k);
        }
    }
}

/* Takes whole cells only. */
KERNEL void unpack_cells(ARGUMENTS(PackArgs), STATE_OUT(state), GLOBAL const Slab *RESTRICT slabs,
                         GLOBAL const code *RESTRICT packed)
{
    for (Cursor c = slab_range_begin(args.slab_range, slabs, WORK_ITEM); c.position < c.end;
         slab_range_next(&c, slabs)) {
        slab_range_widen(&c, slabs, args.layout);
        prefetch_rows_ahead(state, args.layout, c.at);
        const int64_t first = cell_index(args.layout, c.at[0], c.at[1], c.at[2]);
        for (int i = 0; i < c.span; i++) {
            UNROLL
            for (int k = 0; k < MOMENTS; k++)
                *MOMENT_AT(state, first + i, k) = packed[(c.position + i) * MOMENTS + k];
        }
    }
}
