/* The bulk step on bricks, on a GPU. A warp takes a tile of 8 x 4 columns, and marches along z. Each thread
 * has one cell, and also one of the 28 round the tile, of which it streams only what enters. Parts move along
 * x and y through local memory, and along z in registers. */

enum {
    BRICK_TILE_X = GPU_TILE_COLUMNS * BRICK_SIDE,
    BRICK_PLANE = BRICK_SIDE * BRICK_SIDE,
    BRICK_LAYER = 3 * (GPU_TILE_COLUMNS + 2), /* entries of the table */
};

/* As many as leave each thread the registers that it needs. */
#define RESIDENT_BRICK_TILES (PRECISION == 64 ? 10 : 20)

/* Follows a column up through the bricks, with the next one looked up a layer ahead. */
typedef struct {
    int32_t x, y, entry;
    uint32_t brick, next_brick, within;
} Column;

INLINE Column column_at(int32_t x, int32_t y, int32_t table)
{
    const int32_t across = (x + BRICK_SIDE) / BRICK_SIDE, up = (y + BRICK_SIDE) / BRICK_SIDE;
    const Column column = {x, y, table + up * (GPU_TILE_COLUMNS + 2) + across,
                           0, 0, (uint32_t)((y & (BRICK_SIDE - 1)) * BRICK_SIDE + (x & (BRICK_SIDE - 1)))};
    return column;
}

/* First the rows below and above the tile, and then the columns beside it. Spare threads repeat the last. */
INLINE Column overlap_column(int32_t table)
{
    const int32_t thread = THREAD_INDEX, beside = at_most(thread - 2 * BRICK_TILE_X, 2 * BRICK_SIDE + 3);
    if (beside < 0)
        return column_at(thread % BRICK_TILE_X, thread < BRICK_TILE_X ? -1 : BRICK_SIDE, table);
    return column_at(beside % 2 ? BRICK_TILE_X : -1, beside / 2 - 1, table);
}

INLINE void enter_layer(Column *column, GLOBAL const uint32_t *table)
{
    column->brick = column->next_brick;
    column->next_brick = table[column->entry];
    column->entry += BRICK_LAYER;
}

INLINE uint32_t cell_in(const Column *column, uint32_t brick, int32_t z)
{
    return (brick & ~(uint32_t)IS_READ_ONLY) + column->within +
           (uint32_t)(z & (BRICK_SIDE - 1)) * BRICK_PLANE;
}

INLINE TileExchange exchange_x(LOCAL real4 *memory, const Column *column)
{
    const TileExchange exchange = {memory, BRICK_X_SLOTS,
                                   (column->y + 1) * (BRICK_TILE_X + 2) + column->x + 1, 0};
    return exchange;
}

INLINE TileExchange exchange_y(LOCAL real4 *memory, const Column *column)
{
    const TileExchange exchange = {memory + EXCHANGE_SIZE(BRICK_X_SLOTS), BRICK_Y_SLOTS,
                                   (column->y + 1) * BRICK_TILE_X + column->x, 0};
    return exchange;
}

INLINE void leave_along_x(const Coding coding, const Stored *cell, const TileExchange exchange, Parts *parts)
{
    real q[MOMENTS], h[3][3][3];
    decode(coding, cell, q);
    expand(q, h);
    split_x(h, parts);
    write_parts(&exchange, GOING_UP, parts->up);
    write_parts(&exchange, GOING_DOWN, parts->down);
}

INLINE void arrive(const TileExchange exchange, int distance, Parts *parts)
{
    read_parts(&exchange, GOING_UP, distance, parts->up);
    read_parts(&exchange, GOING_DOWN, distance, parts->down);
}

/* From the parts that leave_along_x() gave to the thread's cell, streamed along x and y. */
INLINE void stream_across(LOCAL real4 *memory, const Column *own, Parts *parts, const Column *overlap,
                          Parts *outer, real h[3][3][3])
{
    BARRIER();
    if (THREAD_INDEX < 2 * BRICK_TILE_X) {
        const TileExchange exchange = exchange_y(memory, overlap);
        const real sign = overlap->y < 0 ? REAL(1.0) : REAL(-1.0);
        real entering[9];
        arrive(exchange_x(memory, overlap), 1, outer);
        join_x(outer, h);
        UNROLL
        for (int k = 0; k < 9; k++) /* as split() does it */
            entering[k] = FMA(sign, h[k / 3][1][k % 3], FMA(h[k / 3][0][k % 3], THIRD, h[k / 3][2][k % 3]));
        write_parts(&exchange, overlap->y < 0 ? GOING_UP : GOING_DOWN, entering);
    }
    const TileExchange exchange = exchange_y(memory, own);
    arrive(exchange_x(memory, own), 1, parts);
    join_x(parts, h);
    split_y(h, parts);
    write_parts(&exchange, GOING_UP, parts->up);
    write_parts(&exchange, GOING_DOWN, parts->down);
    BARRIER();
    arrive(exchange, BRICK_TILE_X, parts);
    join_y(parts, h);
}

INLINE void finish_cell(const BrickArgs args, STATE_OUT(next), uint32_t cell, real h[3][3][3], real eddy,
                        uint32_t seed, uint32_t tag)
{
    real q[MOMENTS];
    collide(h, args.fluid, eddy, q);
    store_span(args.layout.coding, STATE(next), cell, 1, q, dither_at(seed, tag));
}

#define BRICK_BUFFERS                                                                                        \
    STATE_IN(old), STATE_OUT(next), GLOBAL const real *RESTRICT eddy_viscosity,                              \
        GLOBAL const StepParams *RESTRICT step_table, GLOBAL const BrickTile *RESTRICT tiles,                \
        GLOBAL const uint32_t *RESTRICT table

GROUP_KERNEL(TILE_WIDTH, RESIDENT_BRICK_TILES)
void step_bricks(const BrickArgs args, BRICK_BUFFERS)
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_SIZE(BRICK_X_SLOTS + BRICK_Y_SLOTS));
    const BrickTile tile = tiles[args.first + GROUP_INDEX];
    const int32_t planes = tile.layers * BRICK_SIDE;
    const uint32_t seed = step_table[args.slot].dither;
    Column own = column_at(THREAD_INDEX % BRICK_TILE_X, THREAD_INDEX / BRICK_TILE_X, tile.table);
    Column overlap = overlap_column(tile.table);
    const uint32_t tag = tile.tag + (uint32_t)(own.x + args.numbering.row * own.y);
    uint32_t behind = 0;
    UNROLL
    for (int i = 0; i < 2; i++) {
        enter_layer(&own, table);
        enter_layer(&overlap, table);
    }
    Stored own_cell, overlap_cell;
    fetch_block(STATE(old), cell_in(&overlap, overlap.brick, -1), &overlap_cell);
    fetch_block(STATE(old), cell_in(&own, own.brick, -1), &own_cell);
    real stay[Z_LINES] = {0}, up[Z_LINES] = {0}, later_up[Z_LINES] = {0};

    /* Takes in plane z, writes z - 1, and loads z + 1. */
    KEEP_ROLLED
    for (int32_t z = -1; z <= planes; z++) {
        const uint32_t written = behind;
        /* Loaded first, so that the streaming hides it. Before the first plane it is brick 0's. */
        const real eddy = load_eddy_viscosity(args.fluid, eddy_viscosity, cell_in(&own, written, z - 1));
        behind = own.brick;
        if (((z + 1) & (BRICK_SIDE - 1)) == 0) {
            enter_layer(&own, table);
            enter_layer(&overlap, table);
        }
        const uint32_t cached =
            own.brick & ~(uint32_t)IS_READ_ONLY; /* for the last loads, which nothing needs */
        Parts parts, outer;
        real h[3][3][3];
        leave_along_x(args.layout.coding, &overlap_cell, exchange_x(memory, &overlap), &outer);
        fetch_block(STATE(old), z < planes ? cell_in(&overlap, overlap.brick, z + 1) : cached, &overlap_cell);
        leave_along_x(args.layout.coding, &own_cell, exchange_x(memory, &own), &parts);
        fetch_block(STATE(old), z < planes ? cell_in(&own, own.brick, z + 1) : cached, &own_cell);
        stream_across(memory, &own, &parts, &overlap, &outer, h);
        march_z(h, stay, up);
        UNROLL
        for (int k = 0; k < Z_LINES; k++) {
            const real newest = up[k];
            up[k] = later_up[k];
            later_up[k] = newest;
        }
        if (z > 0 && !(written & IS_READ_ONLY))
            finish_cell(args, STATE(next), cell_in(&own, written, z - 1), h, eddy, seed,
                        tag + (uint32_t)(z - 1) * (uint32_t)args.numbering.plane);
    }
}

GROUP_KERNEL(TILE_WIDTH, 1)
void step_bricks_2d(const BrickArgs args, BRICK_BUFFERS)
{
    LOCAL_ARRAY(real4, memory, EXCHANGE_SIZE(BRICK_X_SLOTS + BRICK_Y_SLOTS));
    const BrickTile tile = tiles[args.first + GROUP_INDEX];
    const Column own = column_at(THREAD_INDEX % BRICK_TILE_X, THREAD_INDEX / BRICK_TILE_X, tile.table);
    const Column overlap = overlap_column(tile.table);
    const uint32_t brick = table[own.entry];
    Stored own_cell, overlap_cell;
    fetch_block(STATE(old), cell_in(&overlap, table[overlap.entry], 0), &overlap_cell);
    fetch_block(STATE(old), cell_in(&own, brick, 0), &own_cell);
    const real eddy = load_eddy_viscosity(args.fluid, eddy_viscosity, cell_in(&own, brick, 0));
    Parts parts, outer;
    real h[3][3][3];
    leave_along_x(args.layout.coding, &overlap_cell, exchange_x(memory, &overlap), &outer);
    leave_along_x(args.layout.coding, &own_cell, exchange_x(memory, &own), &parts);
    stream_across(memory, &own, &parts, &overlap, &outer, h);
    wrap_z(h);
    if (!(brick & IS_READ_ONLY))
        finish_cell(args, STATE(next), cell_in(&own, brick, 0), h, eddy, step_table[args.slot].dither,
                    tile.tag + (uint32_t)(own.x + args.numbering.row * own.y));
}
