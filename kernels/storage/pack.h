/* Copies listed cells as they are stored, for halos, probes, fields and checkpoints. */

/* A face across x has one cell in each row, which no hardware prefetcher foresees. */
INLINE void prefetch_listed(STATE_IN(state), GLOBAL const int64_t *cells, int64_t position, int64_t count)
{
    const int64_t ahead = cells[lesser(position + 4, count - 1)];
    if (LANES > 1 && ahead > 0 && ahead != cells[position] + 4)
        prefetch_cell(STATE(state), ahead);
}

/* NO_CELL gives zeros. */
KERNEL void pack_cells(ARGUMENTS(PackArgs), STATE_IN(state), GLOBAL const int64_t *RESTRICT cells,
                       GLOBAL code *RESTRICT packed)
{
    for (int64_t i = WORK_ITEM * args.run; i < lesser((WORK_ITEM + 1) * args.run, args.count); i++) {
        const int64_t cell = cells[i];
        prefetch_listed(STATE(state), cells, i, args.count);
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            if (k < args.values)
                packed[i * args.values + k] = cell == NO_CELL ? 0 : *MOMENT_AT(state, cell, k);
    }
}

/* Takes whole cells only. */
KERNEL void unpack_cells(ARGUMENTS(PackArgs), STATE_OUT(state), GLOBAL const int64_t *RESTRICT cells,
                         GLOBAL const code *RESTRICT packed)
{
    for (int64_t i = WORK_ITEM * args.run; i < lesser((WORK_ITEM + 1) * args.run, args.count); i++) {
        const int64_t cell = cells[i];
        prefetch_listed(STATE(state), cells, i, args.count);
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            if (cell != NO_CELL)
                *MOMENT_AT(state, cell, k) = packed[i * MOMENTS + k];
    }
}

/* Within one state. A work item takes one entry. */
KERNEL void copy_cells(ARGUMENTS(PackArgs), STATE_OUT(state), GLOBAL const CellCopy *RESTRICT copies)
{
    if (WORK_ITEM >= args.count)
        return;
    const CellCopy copy = copies[WORK_ITEM];
    Stored block;
    fetch_block(STATE(state), copy.from, &block);
    if (LANES == 1 || copy.span == LANES) {
        put_block(STATE(state), copy.to, &block);
        return;
    }
    for (int i = 0; i < copy.span; i++)
        put_lane(STATE(state), copy.to + i, &block, (int)((copy.from + i) % LANES));
}
