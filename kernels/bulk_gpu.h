/* The bulk step on a GPU. A work group holds TILE_WIDTH x TILE_ROWS cells, of which the outermost are rim,
 * and marches through z. Parts move along x by shuffle where the dialect has one, along y through local
 * memory, and along z in registers. Each cell is read about 1.3 times, mostly from cache, and written once.
 */

#define TILE_THREADS (TILE_WIDTH * TILE_ROWS)

/* In units of real4. With two buffers in turn, an exchange needs one barrier instead of two. */
#define EXCHANGE_SIZE(threads) ((threads)*EXCHANGED_VALUES / 4)

typedef struct {
    LOCAL real4 *memory;
    int threads, thread;
    int turn;
} Exchange;

INLINE void put_nine(LOCAL real4 *fours, LOCAL real *ones, int threads, int thread, const real values[9])
{
    const real4 first = {values[0], values[1], values[2], values[3]};
    const real4 second = {values[4], values[5], values[6], values[7]};
    fours[thread] = first;
    fours[threads + thread] = second;
    ones[thread] = values[8];
}

INLINE void get_nine(LOCAL const real4 *fours, LOCAL const real *ones, int threads, int thread,
                     real values[9])
{
    const real4 first = fours[thread], second = fours[threads + thread];
    values[0] = first.x, values[1] = first.y, values[2] = first.z, values[3] = first.w;
    values[4] = second.x, values[5] = second.y, values[6] = second.z, values[7] = second.w;
    values[8] = ones[thread];
}

/* Every thread of the group must call this. Those that receive get `up` from the thread `distance` below
 * and `down` from the one above. */
INLINE void exchange_parts(Exchange *exchange, Parts *parts, int distance, bool receives)
{
    const int threads = exchange->threads, thread = exchange->thread;
    LOCAL real4 *up = exchange->memory + exchange->turn * EXCHANGE_SIZE(threads), *down = up + 2 * threads;
    LOCAL real *last_up = (LOCAL real *)(down + 2 * threads), *last_down = last_up + threads;
    put_nine(up, last_up, threads, thread, parts->up);
    put_nine(down, last_down, threads, thread, parts->down);
    BARRIER();
    if (receives) {
        get_nine(up, last_up, threads, thread - distance, parts->up);
        get_nine(down, last_down, threads, thread + distance, parts->down);
    }
#if EXCHANGE_BUFFERS == 1
    BARRIER();
#else
    exchange->turn ^= 1;
#endif
}

INLINE void stream_x(Exchange *exchange, const real q[MOMENTS], real h[3][3][3])
{
    Parts parts;
    expand(q, h);
    split_x(h, &parts);
#ifdef FROM_LANE_BELOW
    (void)exchange;
    UNROLL
    for (int k = 0; k < 9; k++) {
        parts.up[k] = FROM_LANE_BELOW(parts.up[k]);
        parts.down[k] = FROM_LANE_ABOVE(parts.down[k]);
    }
#else
    exchange_parts(exchange, &parts, 1, exchange->thread > 0 && exchange->thread < exchange->threads - 1);
#endif
    join_x(&parts, h);
}

INLINE void swap_parts(real *a, real *b, int count)
{
    UNROLL
    for (int k = 0; k < count; k++) {
        const real kept = a[k];
        a[k] = b[k];
        b[k] = kept;
    }
}

/* Threads past the tile's rim repeat the rim's cell: they must reach the barriers, but load nothing new. */
INLINE int32_t within_rim(int32_t position, int32_t end)
{
    return position < end ? position : end;
}

GROUP_KERNEL(TILE_THREADS, RESIDENT_TILES) void step_bulk(const BulkArgs args, STATE_IN(old), STATE_OUT(next))
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_BUFFERS * EXCHANGE_SIZE(TILE_THREADS));
    Exchange exchange = {memory, TILE_THREADS, THREAD_INDEX, 0};
    const Tile tile = tile_at(args, GROUP_INDEX);
    const int32_t x = tile.lo[0] - 1 + THREAD_INDEX % TILE_WIDTH,
                  y = tile.lo[1] - 1 + THREAD_INDEX / TILE_WIDTH;
    const bool row_is_owned = y >= tile.lo[1] && y < tile.hi[1];
    const bool is_owned = row_is_owned && x >= tile.lo[0] && x < tile.hi[0];
    const int64_t plane = args.layout.plane;
    int64_t cell =
        cell_index(args.layout, within_rim(x, tile.hi[0]), within_rim(y, tile.hi[1]), tile.lo[2] - 1);

    real stay[Z_LINES] = {0}, up[Z_LINES] = {0}, later_up[Z_LINES] = {0}, q[MOMENTS];
    load_cell(STATE(old), cell, q);
    for (int32_t z = tile.lo[2] - 1; z <= tile.hi[2]; z++, cell += plane) {
        real current[MOMENTS], h[3][3][3];
        Parts parts;
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            current[k] = q[k];
        if (z < tile.hi[2]) /* a plane ahead, so that the load hides behind the arithmetic */
            load_cell(STATE(old), cell + plane, q);
        stream_x(&exchange, current, h);
        split_y(h, &parts);
        exchange_parts(&exchange, &parts, TILE_WIDTH, row_is_owned);
        if (row_is_owned) {
            join_y(&parts, h);
            march_z(h, stay, up);
            swap_parts(up, later_up, Z_LINES);
            if (is_owned && z > tile.lo[2]) {
                collide(h, args.fluid, current);
                store_cell(STATE(next), cell - plane, current);
            }
        }
    }
}

/* On a flat grid a group is one row, and marches through y. */
GROUP_KERNEL(TILE_WIDTH, 1) void step_bulk_flat(const BulkArgs args, STATE_IN(old), STATE_OUT(next))
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_BUFFERS * EXCHANGE_SIZE(TILE_WIDTH));
    Exchange exchange = {memory, TILE_WIDTH, THREAD_INDEX, 0};
    const Tile tile = tile_at(args, GROUP_INDEX);
    const int32_t x = tile.lo[0] - 1 + THREAD_INDEX;
    const bool is_owned = x >= tile.lo[0] && x < tile.hi[0];
    const int64_t row = args.layout.row;
    int64_t cell = cell_index(args.layout, within_rim(x, tile.hi[0]), tile.lo[1] - 1, 0);

    real stay[9] = {0}, up[9] = {0}, later_up[9] = {0}, q[MOMENTS];
    load_cell(STATE(old), cell, q);
    for (int32_t y = tile.lo[1] - 1; y <= tile.hi[1]; y++, cell += row) {
        real current[MOMENTS], h[3][3][3];
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            current[k] = q[k];
        if (y < tile.hi[1])
            load_cell(STATE(old), cell + row, q);
        stream_x(&exchange, current, h);
        march_y(h, stay, up);
        swap_parts(up, later_up, 9);
        if (is_owned && y > tile.lo[1]) {
            wrap_z(h);
            collide(h, args.fluid, current);
            store_cell(STATE(next), cell - row, current);
        }
    }
}
