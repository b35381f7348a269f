/* The bulk step of a 2D grid on a GPU. A work group is one row, with a thread of tile overlap at each end,
 * and marches through y. */
GROUP_KERNEL(TILE_WIDTH, 1)
void step_bulk_2d(const BulkArgs args, STATE_IN(old), STATE_OUT(next),
                  GLOBAL const real *RESTRICT eddy_viscosity, GLOBAL const StepParams *RESTRICT step_table)
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_BUFFERS * EXCHANGE_SIZE(TILE_WIDTH));
    TileExchange exchange = {memory, TILE_WIDTH, THREAD_INDEX, 0};
    const Tile tile = tile_at(args, GROUP_INDEX);
    const int32_t x = tile.lo[0] - 1 + THREAD_INDEX;
    const bool is_owned = x >= tile.lo[0] && x < tile.hi[0];
    const uint32_t seed = step_table[args.slot].dither;
    const int64_t row = args.layout.row;
    int64_t cell = cell_index(args.layout, wrapped_x(args.layout, at_most(x, tile.hi[0])), tile.lo[1] - 1, 0);

    real stay[9] = {0}, up[9] = {0}, later_up[9] = {0};
    Stored ahead;
    fetch_block(STATE(old), cell, &ahead);
    for (int32_t y = tile.lo[1] - 1; y <= tile.hi[1]; y++, cell += row) {
        real q[MOMENTS], h[3][3][3];
        Parts parts;
        const bool is_written = is_owned && y > tile.lo[1];
        const real eddy =
            is_written ? load_eddy_viscosity(args.fluid, eddy_viscosity, cell - row) : REAL(0.0);
        decode(args.layout.coding, &ahead, q);
        if (y < tile.hi[1]) /* a row ahead, so that the load hides behind the arithmetic */
            fetch_block(STATE(old), cell + row, &ahead);
        expand(q, h);
        split_x(h, &parts);
        exchange_along_x(&exchange, &parts);
        join_x(&parts, h);
        march_y(h, stay, up);
        UNROLL
        for (int k = 0; k < 9; k++) {
            const real own = up[k];
            up[k] = later_up[k];
            later_up[k] = own;
        }
        if (is_written) {
            wrap_z(h);
            collide(h, args.fluid, eddy, q);
            store_span(args.layout.coding, STATE(next), cell - row, 1, q,
                       dither_at(seed, cell_tag(args.numbering, x, y - 1, 0)));
        }
    }
}
