/* The bulk step on a CPU. A thread takes a tile row by row. Parts move along x by unaligned loads from a row
 * buffer, and along y and z through rolling buffers that stay in cache.
 * A tile must start on a whole vector, and end on one or at the end of the row. */

enum {
    ROW_VECTORS = CPU_TILE_WIDTH / LANES,
    CACHED_STATE_BYTES = 8 << 20, /* a larger state is stored past the cache, which saves reading it first */
};

typedef struct {
    vreal x_up[9][ROW_VECTORS + 3],
        x_down[9][ROW_VECTORS + 3]; /* an odd length spreads them over the cache */
    struct {
        vreal x_stay[9], y_stay[9], y_up[2][9];
    } row[ROW_VECTORS];
    struct {
        vreal stay[Z_LINES], up[2][Z_LINES];
    } plane[CPU_TILE_AREA / LANES];
} Scratch;
_Static_assert(sizeof(Scratch) <= CPU_SCRATCH_REALS * sizeof(real), "the host allocates too little scratch");

INLINE void load_vectors(STATE_IN(state), int64_t cell, vreal q[MOMENTS])
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = k < SXX   ? ((const vreal *)(state_flow + 4 * cell))[k]
               : k < SXZ ? ((const vreal *)(state_stress + 4 * cell))[k - SXX]
                         : ((const vreal *)(state_shear + 2 * cell))[k - SXZ];
}

INLINE void prefetch_vectors(STATE_IN(state), int64_t cell)
{
    UNROLL
    for (int64_t byte = 0; byte < 4L * VECTOR_BYTES; byte += 64) {
        __builtin_prefetch((const char *)(state_flow + 4 * cell) + byte, 0, 2);
        __builtin_prefetch((const char *)(state_stress + 4 * cell) + byte, 0, 2);
        if (byte < 2L * VECTOR_BYTES)
            __builtin_prefetch((const char *)(state_shear + 2 * cell) + byte, 0, 2);
    }
}

INLINE void store_vectors(STATE_OUT(state), int64_t cell, const vreal q[MOMENTS], bool past_cache)
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++) {
        vreal *address = k < SXX   ? (vreal *)(state_flow + 4 * cell) + k
                         : k < SXZ ? (vreal *)(state_stress + 4 * cell) + (k - SXX)
                                   : (vreal *)(state_shear + 2 * cell) + (k - SXZ);
        if (past_cache)
            STORE_PAST_CACHE(address, q[k]);
        else
            *address = q[k];
    }
}

/* Splits a row along x. The cells before and after it share one vector, as its last and first lanes. */
INLINE void split_row(STATE_IN(old), int64_t start, int64_t vectors, Scratch *RESTRICT scratch)
{
    vreal q[MOMENTS], after[MOMENTS], h[3][3][3];
    Parts parts;
    load_vectors(STATE(old), start - LANES, q);
    load_vectors(STATE(old), start + vectors * LANES, after);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = vector_splice(after[k], q[k], 1);
    expand(q, h);
    split_x(h, &parts);
    UNROLL
    for (int k = 0; k < 9; k++) {
        scratch->x_up[k][0] = parts.up[k];
        scratch->x_down[k][vectors + 1] = parts.down[k];
    }
    for (int64_t v = 0; v < vectors; v++) {
        load_vectors(STATE(old), start + v * LANES, q);
        expand(q, h);
        UNROLL
        for (int k = 0; k < 9; k++)
            split(h[0][k / 3][k % 3], h[1][k / 3][k % 3], h[2][k / 3][k % 3], &scratch->row[v].x_stay[k],
                  &scratch->x_up[k][v + 1], &scratch->x_down[k][v + 1]);
    }
}

INLINE void join_row_vector(const Scratch *RESTRICT scratch, int64_t v, vreal h[3][3][3])
{
    UNROLL
    for (int k = 0; k < 9; k++) {
        const vreal up = *(const UnalignedVector *)((const real *)&scratch->x_up[k][v + 1] - 1);
        const vreal down = *(const UnalignedVector *)((const real *)&scratch->x_down[k][v + 1] + 1);
        join(scratch->row[v].x_stay[k], up, down, &h[0][k / 3][k % 3], &h[1][k / 3][k % 3],
             &h[2][k / 3][k % 3]);
    }
}

/* Takes in row y of plane z, and writes the row that this completes: one back along y and along z. */
INLINE void step_row(const BulkArgs *args, const Tile *tile, int32_t y, int32_t z, bool is_flat,
                     STATE_IN(old), STATE_OUT(next), Scratch *RESTRICT scratch)
{
    const Layout layout = args->layout;
    const Fluid fluid = args->fluid;
    const int64_t width = tile->hi[0] - tile->lo[0], vectors = (width + LANES - 1) / LANES;
    const int64_t start = cell_index(layout, tile->lo[0], y, z);
    const int64_t ahead = y < tile->hi[1]   ? start + layout.row
                          : z < tile->hi[2] ? cell_index(layout, tile->lo[0], tile->lo[1] - 1, z + 1)
                                            : start;
    const int64_t target = start - layout.row - layout.plane, row_in_plane = (y - 1 - tile->lo[1]) * vectors;
    const bool completes_y = y > tile->lo[1], completes_z = is_flat || z > tile->lo[2];
    const bool past_cache = layout.count > CACHED_STATE_BYTES / (MOMENTS * (int64_t)sizeof(real));

    split_row(STATE(old), start, vectors, scratch);
    prefetch_vectors(STATE(old), ahead + vectors * LANES);
    for (int64_t v = 0; v < vectors; v++) {
        vreal h[3][3][3], q[MOMENTS];
        prefetch_vectors(STATE(old), ahead + v * LANES);
        join_row_vector(scratch, v, h);
        march_y(h, scratch->row[v].y_stay, scratch->row[v].y_up[y & 1]);
        if (!completes_y)
            continue;
        if (is_flat)
            wrap_z(h);
        else
            march_z(h, scratch->plane[row_in_plane + v].stay, scratch->plane[row_in_plane + v].up[z & 1]);
        if (!completes_z)
            continue;
        collide(h, fluid, q);
        if ((v + 1) * LANES > width) { /* padding, and ghosts that are filled later */
            UNROLL
            for (int k = 0; k < MOMENTS; k++)
                q[k] = vector_splice(q[k], CONSTANT(0.0), (int)(width - v * LANES));
        }
        store_vectors(STATE(next), target + v * LANES, q, past_cache);
    }
}

INLINE void step_tile(const BulkArgs *args, int32_t index, bool is_flat, STATE_IN(old), STATE_OUT(next),
                      Scratch *RESTRICT scratch)
{
    const Tile tile = tile_at(*args, index);
    const int32_t rim = is_flat ? 0 : 1;
    for (int32_t z = tile.lo[2] - rim; z < tile.hi[2] + rim; z++)
        for (int32_t y = tile.lo[1] - 1; y <= tile.hi[1]; y++)
            step_row(args, &tile, y, z, is_flat, STATE(old), STATE(next), scratch);
    STORE_FENCE();
}
