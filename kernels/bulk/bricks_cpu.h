/* The bulk step on bricks, on a CPU. As in bulk_cpu.h a thread marches through a tile along all three axes,
 * but a vector is a patch of a brick's plane, and missing bricks are skipped. What then stays in the rolling
 * buffers reaches only cells that nothing reads. */

enum {
    PATCH_X = LANES < BRICK_SIDE ? LANES : BRICK_SIDE,
    PATCH_Y = LANES / PATCH_X,
    PATCHES_ALONG = BRICK_SIDE / PATCH_X, /* in a brick */
    PATCHES_UP = BRICK_SIDE / PATCH_Y,
};

typedef struct {
    Pipeline columns[CPU_TILE_COLUMNS * PATCHES_ALONG];
    struct {
        vreal stay[Z_LINES], up[2][Z_LINES];
    } plane[CPU_TILE_AREA / LANES];
} BrickScratch;
_Static_assert(sizeof(BrickScratch) <= CPU_SCRATCH_REALS * sizeof(real),
               "the host allocates too little scratch");

/* A row of a tile's table, with a bit for each brick that is stored, and for each that the tile updates. */
typedef struct {
    const uint32_t *entries;
    uint64_t stored, updated;
} BrickRow;

INLINE BrickRow brick_row(const BrickArgs *args, const uint32_t *layer, int32_t patch_row)
{
    BrickRow row = {layer + (int64_t)(patch_row + PATCHES_UP) / PATCHES_UP * (args->columns + 2), 0, 0};
    for (int32_t i = 0; i < args->columns + 2; i++) {
        row.stored |= (uint64_t)(row.entries[i] > IS_READ_ONLY) << i;
        row.updated |= (uint64_t) !(row.entries[i] & IS_READ_ONLY) << i;
    }
    return row;
}

/* `patch` counts along the row, from the brick before the tile's first. */
INLINE int64_t patch_index(const uint32_t *entries, int32_t patch, int32_t patch_row, int32_t z)
{
    const int32_t row = (patch_row & (PATCHES_UP - 1)) * PATCH_Y + (z & (BRICK_SIDE - 1)) * BRICK_SIDE;
    const int32_t within = row * BRICK_SIDE + patch % PATCHES_ALONG * PATCH_X;
    return (int64_t)(entries[patch / PATCHES_ALONG] & ~(uint32_t)IS_READ_ONLY) + within;
}

/* Takes in the parts of the next patch along x or y, and gives those that arrive in the one before it. */
INLINE void pass_parts(Pipeline *RESTRICT line, const Parts *parts, bool is_along_y, Parts *arrived)
{
    const vbits lanes = lane_numbers(), x = lanes % PATCH_X;
    const vbits from_before =
        is_along_y ? lanes + (LANES - PATCH_X) : lanes + (LANES - 1) - ((vbits)(x == 0) & (LANES - PATCH_X));
    const vbits from_after =
        is_along_y ? lanes + PATCH_X : lanes + 1 + ((vbits)(x == PATCH_X - 1) & (LANES - PATCH_X));
    UNROLL
    for (int k = 0; k < 9; k++) {
        arrived->stay[k] = line->stay[k];
        arrived->up[k] = line->arrived[k];
        arrived->down[k] = shuffle_pair(line->down[k], parts->down[k], from_after);
        line->arrived[k] = shuffle_pair(line->up[k], parts->up[k], from_before);
        line->stay[k] = parts->stay[k];
        line->up[k] = parts->up[k];
        line->down[k] = parts->down[k];
    }
}

/* Row y of patches in plane z comes in, and that completes the one back along y and along z. */
typedef struct {
    int32_t y, z;
    BrickRow taken, ahead, before, written;
    uint32_t tag, seed; /* the tag of the written row's first cell */
} PatchRow;

INLINE void finish_patch(const BrickArgs *args, const PatchRow *row, int32_t patch, bool is_2d,
                         vreal h[3][3][3], STATE_OUT(next), const real *RESTRICT eddy_viscosity,
                         BrickScratch *RESTRICT scratch)
{
    const int32_t column = patch - PATCHES_ALONG;
    Parts parts, arrived;
    split_y(h, &parts);
    pass_parts(&scratch->columns[column], &parts, true, &arrived);
    if (row->y <= 0 || !((row->before.stored | row->written.updated) >> patch / PATCHES_ALONG & 1))
        return;
    join_y(&arrived, h);
    const int32_t place = (row->y - 1) * args->columns * PATCHES_ALONG + column;
    if (is_2d)
        wrap_z(h);
    else
        march_z(h, scratch->plane[place].stay, scratch->plane[place].up[row->z & 1]);
    if (!(row->written.updated >> patch / PATCHES_ALONG & 1))
        return;
    const vbits tags = lane_numbers() % PATCH_X + lane_numbers() / PATCH_X * (uint32_t)args->numbering.row +
                       (row->tag + (uint32_t)column * PATCH_X);
    const int64_t target = patch_index(row->written.entries, patch, row->y - 1, is_2d ? 0 : row->z - 1);
    vreal q[MOMENTS];
    Stored result;
    collide(h, args->fluid, load_eddy_viscosity(args->fluid, eddy_viscosity, target), q);
    encode(args->layout.coding, q, dither_at(row->seed, tags), &result);
    if (is_past_cache(args->layout))
        put_block_past_cache(STATE(next), target, &result);
    else
        put_block(STATE(next), target, &result);
}

/* The patch past the end only supplies parts that nothing needs. */
INLINE void step_run(const BrickArgs *args, const PatchRow *row, int32_t first, int32_t end, bool is_2d,
                     STATE_IN(old), STATE_OUT(next), const real *RESTRICT eddy_viscosity,
                     BrickScratch *RESTRICT scratch)
{
    Pipeline line = {0};
    Parts parts = {0};
    for (int32_t patch = first; patch <= end; patch++) {
        vreal q[MOMENTS], h[3][3][3];
        Parts arrived;
        if (patch < end) {
            prefetch_cell(STATE(old), patch_index(row->ahead.entries, patch, row->y + 1, row->z));
            const int64_t taken = patch_index(row->taken.entries, patch, row->y, row->z);
            if (HAS_BAND(args->fluid)) /* for when the patch is complete */
                __builtin_prefetch(&eddy_viscosity[taken], 0, 2);
            load_block(args->layout.coding, STATE(old), taken, q);
            split_vector(q, &parts);
        }
        pass_parts(&line, &parts, false, &arrived);
        if (patch == first || patch <= PATCHES_ALONG || patch > (args->columns + 1) * PATCHES_ALONG)
            continue;
        join_x(&arrived, h);
        finish_patch(args, row, patch - 1, is_2d, h, STATE(next), eddy_viscosity, scratch);
    }
}

INLINE void step_brick_plane(const BrickArgs *args, const BrickTile tile, const uint32_t *table, int32_t z,
                             bool is_2d, uint32_t seed, STATE_IN(old), STATE_OUT(next),
                             const real *RESTRICT eddy_viscosity, BrickScratch *RESTRICT scratch)
{
    const int64_t entries = (int64_t)(args->columns + 2) * (args->rows + 2);
    const uint32_t *layer = table + tile.table + (is_2d ? 0 : (z + BRICK_SIDE) / BRICK_SIDE * entries);
    const uint32_t *written_layer = is_2d || z <= 0 || z % BRICK_SIDE ? layer : layer - entries;
    const int32_t last = args->rows * PATCHES_UP;
    PatchRow row = {.z = z, .ahead = brick_row(args, layer, -1), .seed = seed};
    for (row.y = -1; row.y <= last; row.y++) {
        row.before = row.taken;
        row.taken = row.ahead;
        if (row.y < last && (row.y + 1) % PATCHES_UP == 0)
            row.ahead = brick_row(args, layer, row.y + 1);
        if (row.y > 0 && (is_2d || z > 0))
            row.written = written_layer == layer ? row.before : brick_row(args, written_layer, row.y - 1);
        row.tag = tile.tag + (uint32_t)(args->numbering.row * (row.y - 1) * PATCH_Y +
                                        args->numbering.plane * (is_2d ? 0 : z - 1));
        for (uint64_t left = row.taken.stored | (row.y > 0 ? row.before.stored : 0) | row.written.updated;
             left;) {
            const int32_t first = __builtin_ctzll(left), end = first + __builtin_ctzll(~(left >> first));
            step_run(args, &row, first * PATCHES_ALONG, end * PATCHES_ALONG, is_2d, STATE(old), STATE(next),
                     eddy_viscosity, scratch);
            left &= ~UINT64_C(0) << end;
        }
    }
}

INLINE void step_brick_tile(const BrickArgs *args, int32_t index, bool is_2d, STATE_IN(old), STATE_OUT(next),
                            const real *RESTRICT eddy_viscosity, const StepParams *step_table,
                            const BrickTile *tiles, const uint32_t *table, BrickScratch *RESTRICT scratch)
{
    const BrickTile tile = tiles[args->first + index];
    for (int32_t z = is_2d ? 0 : -1; z <= (is_2d ? 0 : tile.layers * BRICK_SIDE); z++)
        step_brick_plane(args, tile, table, z, is_2d, step_table[args->slot].dither, STATE(old), STATE(next),
                         eddy_viscosity, scratch);
    STORE_FENCE();
}
