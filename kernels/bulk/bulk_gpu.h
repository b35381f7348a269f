/* The bulk step on a GPU. A work group has TILE_WARPS rows of TILE_WIDTH threads, and each thread holds
 * THREAD_CELLS cells, one after another along y. The outermost cells are tile overlap. The group marches
 * through z: parts move along x between lanes, along y within a thread or through local memory, and along z
 * in registers.
 *
 * The region is cut along y into bands, which are laid end to end, each with its two ghost columns. Tiles are
 * cut from that one long band, so that no lanes idle at the end of a row, whatever its length. */

#define TILE_THREADS (TILE_WIDTH * TILE_WARPS)
#define BAND_ROWS (THREAD_CELLS * TILE_WARPS - 2)

/* What a thread carries from plane to plane. */
typedef struct {
    Stored ahead[THREAD_CELLS];
    real stay[THREAD_CELLS][Z_LINES], up[2][THREAD_CELLS][Z_LINES];
    TILE_INDEX cell[THREAD_CELLS];
    bool is_owned[THREAD_CELLS];
    uint32_t tag, seed; /* for the dither: the tag of its first cell a plane back, and the step's seed */
    int32_t warp, depth;
    int32_t planes_left;
} March;

/* Tiles are launched a strip of columns at a time, all the way through z. If a strip is a little less than
 * what runs at once, a tile starts just as the one before it along z reads the planes that they share. */
INLINE void find_tile(const BulkArgs args, int32_t *column, int32_t *layer)
{
    const int32_t strip_tiles = args.strip * args.tiles[2];
    const int32_t first = GROUP_INDEX / strip_tiles * args.strip, within = GROUP_INDEX % strip_tiles;
    const int32_t width = at_most(args.strip, args.tiles[0] - first);
    *column = first + within % width;
    *layer = within / width;
}

INLINE void begin_march(March *march, const BulkArgs args, int32_t column, int32_t layer, STATE_IN(old))
{
    const int32_t lane = THREAD_INDEX % TILE_WIDTH, along = column * (TILE_WIDTH - 2) + lane;
    march->warp = WARP_INDEX;
    const int32_t x = args.lo[0] - 1 + along % args.tile[0];
    const int32_t y = args.lo[1] - 1 + along / args.tile[0] * BAND_ROWS + march->warp * THREAD_CELLS;
    const int32_t z = args.lo[2] - 1 + layer * args.tile[2];
    const bool owns_column = lane > 0 && lane < TILE_WIDTH - 1 && x >= args.lo[0] && x < args.hi[0];
    march->depth = at_most(args.tile[2], args.hi[2] - z - 1);
    march->planes_left = march->depth + 1;
    march->tag = cell_tag(args.numbering, x, y, z - 1);
    UNROLL
    for (int i = 0; i < THREAD_CELLS; i++) {
        march->cell[i] = (TILE_INDEX)cell_index(args.layout, wrapped_x(args.layout, at_most(x, args.hi[0])),
                                                at_most(y + i, args.hi[1]), z);
        march->is_owned[i] = owns_column && y + i < args.hi[1];
        fetch_block(STATE(old), march->cell[i], &march->ahead[i]);
        UNROLL
        for (int k = 0; k < Z_LINES; k++)
            march->stay[i][k] = march->up[0][i][k] = march->up[1][i][k] = REAL(0.0);
    }
}

/* A plane ahead, so that the load hides behind the arithmetic. Under a condition a load is issued early,
 * which 16 bits gain from; wider cells have no registers for that, so at the end they load the same plane
 * again. */
INLINE void fetch_ahead(March *march, const Layout layout, STATE_IN(old), int i)
{
    const TILE_INDEX plane = (TILE_INDEX)layout.plane;
    if (STORAGE != 16)
        fetch_block(STATE(old), march->cell[i] + (march->planes_left > 0 ? plane : 0), &march->ahead[i]);
    else if (march->planes_left > 0)
        fetch_block(STATE(old), march->cell[i] + plane, &march->ahead[i]);
}

/* Streams a thread's cells along x, splits them along y, and writes what leaves the thread to local
 * memory. */
INLINE void spread_plane(March *march, TileExchange *exchange, const Layout layout, STATE_IN(old),
                         Parts parts[THREAD_CELLS])
{
    UNROLL
    for (int i = 0; i < THREAD_CELLS; i++) {
        real q[MOMENTS], h[3][3][3];
        decode(layout.coding, &march->ahead[i], q);
        expand(q, h);
        split_x(h, &parts[i]);
        fetch_ahead(march, layout, STATE(old), i);
        exchange_along_x(exchange, &parts[i]);
        join_x(&parts[i], h);
        split_y(h, &parts[i]);
    }
    begin_exchange(exchange);
    write_parts(exchange, GOING_DOWN, parts[0].down);
    write_parts(exchange, GOING_UP, parts[THREAD_CELLS - 1].up);
    BARRIER();
}

INLINE void gather_along_y(const TileExchange *exchange, const Parts parts[THREAD_CELLS], int i,
                           real h[3][3][3])
{
    Parts arrived;
    UNROLL
    for (int k = 0; k < 9; k++) {
        arrived.stay[k] = parts[i].stay[k];
        arrived.up[k] = parts[i > 0 ? i - 1 : i].up[k];
        arrived.down[k] = parts[i < THREAD_CELLS - 1 ? i + 1 : i].down[k];
    }
    if (i == 0)
        read_parts(exchange, GOING_UP, TILE_WIDTH, arrived.up);
    if (i == THREAD_CELLS - 1)
        read_parts(exchange, GOING_DOWN, TILE_WIDTH, arrived.down);
    join_y(&arrived, h);
}

INLINE bool is_written(const March *march, int i)
{
    return march->is_owned[i] && march->planes_left < march->depth;
}

/* Takes in a plane, and writes the one before it. */
INLINE void march_plane(March *march, TileExchange *exchange, const BulkArgs args, STATE_IN(old),
                        STATE_OUT(next), GLOBAL const real *RESTRICT eddy_viscosity, int parity)
{
    const TILE_INDEX plane = (TILE_INDEX)args.layout.plane;
    real eddy[THREAD_CELLS]; /* loaded first, so that the streaming hides it */
    UNROLL
    for (int i = 0; i < THREAD_CELLS; i++)
        eddy[i] = is_written(march, i)
                      ? load_eddy_viscosity(args.fluid, eddy_viscosity, march->cell[i] - plane)
                      : REAL(0.0);
    Parts parts[THREAD_CELLS];
    spread_plane(march, exchange, args.layout, STATE(old), parts);
    UNROLL
    for (int i = 0; i < THREAD_CELLS; i++) {
        if ((i == 0 && march->warp == 0) || (i == THREAD_CELLS - 1 && march->warp == TILE_WARPS - 1)) {
            /* The tile overlap needs none of these. Keeping them would cost the other branch register
             * moves. */
            UNROLL
            for (int k = 0; k < Z_LINES; k++)
                march->stay[i][k] = march->up[parity][i][k] = REAL(0.0);
        } else {
            real q[MOMENTS], h[3][3][3];
            gather_along_y(exchange, parts, i, h);
            march_z(h, march->stay[i], march->up[parity][i]);
            collide(h, args.fluid, eddy[i], q);
            const uint32_t tag = march->tag + (uint32_t)i * (uint32_t)args.numbering.row;
            Stored result;
            encode(args.layout.coding, q, dither_at(march->seed, tag), &result);
            if (is_written(march, i))
                put_block(STATE(next), march->cell[i] - plane, &result);
        }
        march->cell[i] += plane;
    }
    march->tag += (uint32_t)args.numbering.plane;
    march->planes_left--;
}

GROUP_KERNEL(TILE_THREADS, RESIDENT_TILES)
void step_bulk(const BulkArgs args, STATE_IN(old), STATE_OUT(next),
               GLOBAL const real *RESTRICT eddy_viscosity, GLOBAL const StepParams *RESTRICT step_table,
               GLOBAL const uint8_t *RESTRICT is_idle)
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_BUFFERS * EXCHANGE_SIZE(TILE_THREADS));
    TileExchange exchange = {memory, TILE_THREADS, THREAD_INDEX, 0};
    March march;
    march.seed = step_table[args.slot].dither;
    int32_t column, layer;
    find_tile(args, &column, &layer);
    begin_march(&march, args, column, layer, STATE(old));
    /* Only now, so that other tiles wait for this load and their first plane together. */
    if (args.first_flag >= 0 && is_idle[args.first_flag + column + (int64_t)args.tiles[0] * layer])
        return;
    /* Unrolled by two planes, so that values that wait two planes stay in their registers. */
    do {
        march_plane(&march, &exchange, args, STATE(old), STATE(next), eddy_viscosity, 0);
        if (march.planes_left < 0)
            break;
        march_plane(&march, &exchange, args, STATE(old), STATE(next), eddy_viscosity, 1);
    } while (march.planes_left >= 0);
}
