/* The bulk step on a CPU. A thread takes a tile row by row, and marches along all three axes: parts move
 * along x by shifting lanes, and along y and z through rolling buffers that stay in cache.
 * A tile must start on a whole vector, and end on one or at the end of the row. */

enum { ROW_VECTORS = CPU_TILE_WIDTH / LANES };

/* A larger state is stored past the cache, which saves reading it first. */
INLINE bool is_past_cache(const Layout layout)
{
    return layout.count > (8 << 20) / (MOMENTS * (int64_t)sizeof(code));
}

typedef struct {
    vreal stay[9], up[9], down[9]; /* of the vector that is completed next, */
    vreal arrived[9];              /* and the up parts that have reached its lanes */
} Pipeline;

typedef struct {
    Pipeline line;
    struct {
        vreal y_stay[9], y_up[2][9];
    } row[ROW_VECTORS];
    struct {
        vreal stay[Z_LINES], up[2][Z_LINES];
    } plane[CPU_TILE_AREA / LANES];
} Scratch;
_Static_assert(sizeof(Scratch) <= CPU_SCRATCH_REALS * sizeof(real), "the host allocates too little scratch");

INLINE void split_vector(const vreal q[MOMENTS], Parts *parts)
{
    vreal h[3][3][3];
    expand(q, h);
    split_x(h, parts);
}

/* Takes in the next vector, which supplies the last part that the one before it was waiting for. */
INLINE void march_x(Pipeline *RESTRICT line, const vreal q[MOMENTS], vreal h[3][3][3])
{
    Parts parts;
    split_vector(q, &parts);
    UNROLL
    for (int k = 0; k < 9; k++) {
        join(line->stay[k], line->arrived[k], LANES_FROM(line->down[k], parts.down[k], 1),
             &h[0][k / 3][k % 3], &h[1][k / 3][k % 3], &h[2][k / 3][k % 3]);
        line->arrived[k] = LANES_FROM(line->up[k], parts.up[k], LANES - 1);
        line->stay[k] = parts.stay[k];
        line->up[k] = parts.up[k];
        line->down[k] = parts.down[k];
    }
}

/* The vector that starts at x. Where x wraps round, a ghost in it is taken from the row's other end. */
INLINE void load_in_row(const Layout layout, STATE_IN(old), int64_t row, int64_t x, vreal q[MOMENTS])
{
    const int64_t owned = x < 0 ? 0 : layout.size[0] - x;
    if (__builtin_expect(owned >= LANES || !layout.x_period, 1)) {
        load_block(layout.coding, STATE(old), row + x, q);
        return;
    }
    const int64_t image = x < 0 ? layout.size[0] - 1 : 0;
    vreal ends[MOMENTS];
    load_block(layout.coding, STATE(old), row + image, ends);
    load_block(layout.coding, STATE(old), row + (owned > 0 ? x : image), q);
    const LaneMask is_owned = lane_numbers() < (RealBits)(owned > 0 ? owned : 0);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = SELECT(is_owned, q[k], PERMUTE(ends[k], (vbits){0} + (RealBits)(image % LANES)));
}

INLINE void begin_row(Pipeline *RESTRICT line, const Layout layout, STATE_IN(old), int64_t row, int64_t x)
{
    vreal q[MOMENTS], h[3][3][3];
    Parts parts;
    load_in_row(layout, STATE(old), row, x - LANES, q);
    split_vector(q, &parts);
    UNROLL
    for (int k = 0; k < 9; k++)
        line->up[k] = parts.up[k];
    load_in_row(layout, STATE(old), row, x, q);
    march_x(line, q, h);
}

/* Takes in row y of plane z, and writes the row that this completes: one back along y and along z. */
INLINE void step_row(const BulkArgs *args, const Tile *tile, int32_t y, int32_t z, bool is_2d, STATE_IN(old),
                     STATE_OUT(next), const real *RESTRICT eddy_viscosity, uint32_t seed,
                     Scratch *RESTRICT scratch)
{
    const Layout layout = args->layout;
    const Fluid fluid = args->fluid;
    const uint32_t tag = cell_tag(args->numbering, tile->lo[0], y - 1, is_2d ? 0 : z - 1);
    const int64_t width = tile->hi[0] - tile->lo[0], vectors = (width + LANES - 1) / LANES;
    const int64_t start = cell_index(layout, tile->lo[0], y, z);
    const int64_t ahead = y < tile->hi[1]   ? start + layout.row
                          : z < tile->hi[2] ? cell_index(layout, tile->lo[0], tile->lo[1] - 1, z + 1)
                                            : start;
    const int64_t target = start - layout.row - layout.plane, row_in_plane = (y - 1 - tile->lo[1]) * vectors;
    const bool completes_y = y > tile->lo[1], completes_z = is_2d || z > tile->lo[2];
    const bool past_cache = is_past_cache(layout);

    begin_row(&scratch->line, layout, STATE(old), start - tile->lo[0], tile->lo[0]);
    if (tile->hi[0] != layout.x_period)
        prefetch_cell(STATE(old), ahead + vectors * LANES);
    for (int64_t v = 0; v < vectors; v++) {
        vreal h[3][3][3], q[MOMENTS];
        prefetch_cell(STATE(old), ahead + v * LANES);
        load_in_row(layout, STATE(old), start - tile->lo[0], tile->lo[0] + (v + 1) * LANES, q);
        march_x(&scratch->line, q, h);
        march_y(h, scratch->row[v].y_stay, scratch->row[v].y_up[y & 1]);
        if (!completes_y)
            continue;
        if (is_2d)
            wrap_z(h);
        else
            march_z(h, scratch->plane[row_in_plane + v].stay, scratch->plane[row_in_plane + v].up[z & 1]);
        if (!completes_z)
            continue;
        collide(h, fluid, load_eddy_viscosity(fluid, eddy_viscosity, target + v * LANES), q);
        if ((v + 1) * LANES > width) { /* padding, and ghosts that are filled later */
            UNROLL
            for (int k = 0; k < MOMENTS; k++)
                q[k] = SELECT(lane_numbers() < (RealBits)(width - v * LANES), q[k], CONSTANT(0.0));
        }
        Stored result;
        encode(layout.coding, q, dither_at(seed, TAGS_FROM(tag + (uint32_t)v * LANES)), &result);
        if (past_cache)
            put_block_past_cache(STATE(next), target + v * LANES, &result);
        else
            put_block(STATE(next), target + v * LANES, &result);
    }
}

INLINE void step_tile(const BulkArgs *args, int32_t index, bool is_2d, STATE_IN(old), STATE_OUT(next),
                      const real *RESTRICT eddy_viscosity, const StepParams *step_table,
                      Scratch *RESTRICT scratch)
{
    const Tile tile = tile_at(*args, index);
    const int32_t overlap = is_2d ? 0 : 1;
    for (int32_t z = tile.lo[2] - overlap; z < tile.hi[2] + overlap; z++)
        for (int32_t y = tile.lo[1] - 1; y <= tile.hi[1]; y++)
            step_row(args, &tile, y, z, is_2d, STATE(old), STATE(next), eddy_viscosity,
                     step_table[args->slot].dither, scratch);
    STORE_FENCE();
}
