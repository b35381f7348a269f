/* Loading and storing a cell in each lane, where the cells are not a whole block of storage. */

#if LANES > 1
/* The blocks that hold a cell for each lane. */
typedef struct {
    vbits block, place; /* for each lane: which block, and where in it */
    int64_t first_cell[LANES];
    int count;
} Blocks;
#endif

/* Cells that may lie anywhere. Fill in `index` and `beside`, then call locate_cells(). */
typedef struct {
    int64_t index[LANES];
    int32_t beside[3][LANES]; /* from there to the cells at x - 1, x and x + 1 */
#if LANES > 1
    Blocks blocks[3]; /* of those three; a step along y or z moves whole blocks */
#endif
} Scattered;

#if LANES == 1

#define locate_cells(cells)
#define prefetch_scattered(state, cells, across)

/* The cells `along` from each in its row. */
INLINE void load_beside(const Coding coding, STATE_IN(state), const Scattered *cells, int along,
                        vreal q[MOMENTS])
{
    load_block(coding, STATE(state), cells->index[0] + cells->beside[along + 1][0], q);
}

/* Each cell's neighbour, `along` cells on in its row and `across` indices on from there. Lanes in `stays`
 * take their own cell instead, which `own` holds. */
INLINE void load_neighbours(const Coding coding, STATE_IN(state), const Scattered *cells, int along,
                            int64_t across, LaneMask stays, const vreal own[MOMENTS], vreal q[MOMENTS])
{
    (void)own;
    load_block(coding, STATE(state),
               stays ? cells->index[0] : cells->index[0] + (cells->beside[along + 1][0] + across), q);
}

#else

INLINE void locate_cells(Scattered *cells)
{
    for (int along = -1; along <= 1; along++) {
        Blocks *blocks = &cells->blocks[along + 1];
        int64_t previous = -1;
        int last = -1;
        for (int lane = 0; lane < LANES; lane++) {
            const int64_t cell = cells->index[lane] + cells->beside[along + 1][lane],
                          first_cell = cell & -(int64_t)LANES;
            last += first_cell != previous;
            blocks->first_cell[last] = previous = first_cell;
            blocks->block[lane] = (RealBits)last;
            blocks->place[lane] = (RealBits)(cell - first_cell);
        }
        blocks->count = last + 1;
    }
}

INLINE void prefetch_scattered(STATE_IN(state), const Scattered *cells, int64_t across)
{
    for (int i = 0; i < cells->blocks[1].count; i++)
        prefetch_cell(STATE(state), cells->blocks[1].first_cell[i] + across);
}

/* Listed cells mostly share blocks, so permuting each block beats a gather, which many processors do slowly.
 */
INLINE void load_from_blocks(const Coding coding, STATE_IN(state), const Blocks *blocks, int64_t shift,
                             vreal q[MOMENTS])
{
    vreal whole[MOMENTS];
    load_block(coding, STATE(state), blocks->first_cell[0] + shift, whole);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = PERMUTE(whole[k], blocks->place);
    for (int i = 1; i < blocks->count; i++) {
        const LaneMask is_here = blocks->block == (RealBits)i;
        load_block(coding, STATE(state), blocks->first_cell[i] + shift, whole);
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            q[k] = SELECT(is_here, PERMUTE(whole[k], blocks->place), q[k]);
    }
}

INLINE void load_beside(const Coding coding, STATE_IN(state), const Scattered *cells, int along,
                        vreal q[MOMENTS])
{
    load_from_blocks(coding, STATE(state), &cells->blocks[along + 1], 0, q);
}

INLINE void load_neighbours(const Coding coding, STATE_IN(state), const Scattered *cells, int along,
                            int64_t across, LaneMask stays, const vreal own[MOMENTS], vreal q[MOMENTS])
{
    load_from_blocks(coding, STATE(state), &cells->blocks[along + 1], across, q);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = SELECT(stays, own[k], q[k]);
}

#endif

/* Stores the first `lanes` of them. */
INLINE void store_scattered(const Coding coding, STATE_OUT(state), const Scattered *cells, int lanes,
                            const vreal q[MOMENTS], vreal dither)
{
    Stored block;
    encode(coding, q, dither, &block);
    for (int lane = 0; lane < lanes; lane++)
        put_lane(STATE(state), cells->index[lane], &block, lane);
}

/* A span is consecutive cells of one block, from `cell` on, in the first lanes. */
INLINE void load_span(const Coding coding, STATE_IN(state), int64_t cell, vreal q[MOMENTS])
{
#if LANES == 1
    load_block(coding, STATE(state), cell, q);
#else
    const vbits place = (lane_numbers() + (RealBits)cell) % LANES;
    load_block(coding, STATE(state), cell, q);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = PERMUTE(q[k], place);
#endif
}

INLINE void store_span(const Coding coding, STATE_OUT(state), int64_t cell, int span, const vreal q[MOMENTS],
                       vreal dither)
{
    Stored block;
    encode(coding, q, dither, &block);
    if (span == LANES) {
        put_block(STATE(state), cell, &block);
        return;
    }
    for (int lane = 0; lane < span; lane++)
        put_lane(STATE(state), cell + lane, &block, lane);
}
