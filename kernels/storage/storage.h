/* How a state lies in memory: three arrays, of four, four and two moments a cell, or in 16 bits of eight,
 * none and two. Each holds blocks of LANES cells, moment by moment. With one lane, as on GPUs, a cell is then
 * a wide load from each. */

#if STORAGE == 16
typedef uint16_t code;
#else
typedef real code;
#endif

#define STATE_IN(name)                                                                                       \
    GLOBAL const code *RESTRICT name##_flow, GLOBAL const code *RESTRICT name##_stress,                      \
        GLOBAL const code *RESTRICT name##_shear
#define STATE_OUT(name)                                                                                      \
    GLOBAL code *RESTRICT name##_flow, GLOBAL code *RESTRICT name##_stress, GLOBAL code *RESTRICT name##_shear
#define STATE(name) name##_flow, name##_stress, name##_shear

INLINE int64_t cell_index(const Layout layout, int32_t x, int32_t y, int32_t z)
{
    return layout.origin + x + layout.row * y + layout.plane * z;
}

/* Ghosts along x are the costliest to fill, with one in each row. So where x wraps round within the box, they
 * are left empty, and the step reads the cells that they stand for. */
INLINE int32_t wrapped_x(const Layout layout, int32_t x)
{
    return x < 0 ? x + layout.x_period : x < layout.size[0] ? x : x - layout.x_period;
}

/* The table has the wind's factors for each y of the block's own cells, and then for each z. */
INLINE real wind_at(GLOBAL const Number *wind, const Layout layout, int32_t y, int32_t z)
{
    return REAL_FROM_BITS(wind[y - layout.lo[1]]) * REAL_FROM_BITS(wind[layout.size[1] + z - layout.lo[2]]);
}

/* The place in its level of the cell at an index. `bricks` has that of each brick's first cell. */
INLINE void find_cell(const Layout layout, GLOBAL const int32_t *bricks, int64_t index, int32_t at[3])
{
    if (layout.brick_cells) {
        const int32_t brick = (int32_t)index / layout.brick_cells,
                      within = (int32_t)index % layout.brick_cells;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            at[axis] = bricks[3 * brick + axis] + (within >> BRICK_SHIFT * axis) % BRICK_SIDE;
        return;
    }
    const int64_t offset = index - layout.origin, z = layout.plane ? offset / layout.plane : 0;
    const int64_t in_plane = offset - z * layout.plane, y = in_plane / layout.row;
    at[0] = layout.lo[0] + (int32_t)(in_plane - y * layout.row);
    at[1] = layout.lo[1] + (int32_t)y;
    at[2] = layout.lo[2] + (int32_t)z;
}

INLINE int64_t cell_number(const Numbering numbering, const int32_t at[3])
{
    return numbering.origin + at[0] + numbering.row * at[1] + numbering.plane * at[2];
}

/* Where the first of a cell's `width` values lies in one array; the others follow LANES apart. */
INLINE int64_t storage_offset(int64_t cell, int width)
{
    const int64_t lane = cell & (LANES - 1);
    return (cell - lane) * width + lane;
}

#define MOMENT_AT(state, cell, k)                                                                            \
    ((k) < FLOW_WIDTH(STORAGE)                                                                               \
         ? state##_flow + storage_offset(cell, FLOW_WIDTH(STORAGE)) + (int64_t)(k)*LANES                     \
     : (k) < SXZ ? state##_stress + storage_offset(cell, SXZ - SXX) + (int64_t)((k)-SXX) * LANES             \
                 : state##_shear + storage_offset(cell, MOMENTS - SXZ) + (int64_t)((k)-SXZ) * LANES)

/* A block as it is stored, which quantize.h turns into numbers. fetch_block() and put_block() take its first
 * cell. */

#if LANES > 1

typedef code vcode __attribute__((vector_size(LANES * sizeof(code))));
typedef struct {
    vcode moments[MOMENTS];
} Stored;

INLINE void fetch_block(STATE_IN(state), int64_t cell, Stored *block)
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        block->moments[k] = *(const vcode *)MOMENT_AT(state, cell & -(int64_t)LANES, k);
}

INLINE void put_block(STATE_OUT(state), int64_t cell, const Stored *block)
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        *(vcode *)MOMENT_AT(state, cell & -(int64_t)LANES, k) = block->moments[k];
}

INLINE void put_block_past_cache(STATE_OUT(state), int64_t cell, const Stored *block)
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        STORE_PAST_CACHE((vcode *)MOMENT_AT(state, cell & -(int64_t)LANES, k), block->moments[k]);
}

INLINE void put_lane(STATE_OUT(state), int64_t cell, const Stored *block, int lane)
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        *MOMENT_AT(state, cell, k) = block->moments[k][lane];
}

INLINE code code_in(const Stored *block, int k, int lane)
{
    return block->moments[k][lane];
}

INLINE void prefetch_lanes(const code *array, int64_t cell, int width)
{
    const code *block = array + (cell & -(int64_t)LANES) * width;
    UNROLL
    for (int byte = 0; byte < width * (int)sizeof(vcode); byte += 64)
        __builtin_prefetch((const char *)block + byte, 0, 2);
}

INLINE void prefetch_cell(STATE_IN(state), int64_t cell)
{
    prefetch_lanes(state_flow, cell, FLOW_WIDTH(STORAGE));
    if (STORAGE != 16)
        prefetch_lanes(state_stress, cell, SXZ - SXX);
    prefetch_lanes(state_shear, cell, MOMENTS - SXZ);
}

#else

#define put_lane(state, cell, block, lane) put_block(state, cell, block)

INLINE void prefetch_cell(STATE_IN(state), int64_t cell)
{
    PREFETCH_TO_CACHE(state_flow + cell * FLOW_WIDTH(STORAGE));
    if (STORAGE != 16)
        PREFETCH_TO_CACHE(state_stress + cell * (SXZ - SXX));
    PREFETCH_TO_CACHE(state_shear + cell * (MOMENTS - SXZ));
}

#if STORAGE == 16

/* Each word is two codes, the first in its low half. */
typedef struct {
    word4 first;
    uint32_t last;
} Stored;

INLINE void fetch_block(STATE_IN(state), int64_t cell, Stored *block)
{
    (void)state_stress;
    block->first = ((GLOBAL const word4 *)state_flow)[cell];
    block->last = ((GLOBAL const uint32_t *)state_shear)[cell];
}

INLINE void put_block(STATE_OUT(state), int64_t cell, const Stored *block)
{
    (void)state_stress;
    ((GLOBAL word4 *)state_flow)[cell] = block->first;
    ((GLOBAL uint32_t *)state_shear)[cell] = block->last;
}

INLINE code code_in(const Stored *block, int k, int lane)
{
    (void)lane;
    const uint32_t words[MOMENTS / 2] = {block->first.x, block->first.y, block->first.z, block->first.w,
                                         block->last};
    return (code)(words[k / 2] >> k % 2 * 16);
}

#else

#ifndef READ_FOUR
#define READ_FOUR(address) (*(address))
#define READ_TWO(address) (*(address))
#endif

typedef struct {
    real4 flow, stress;
    real2 shear;
} Stored;

INLINE void fetch_block(STATE_IN(state), int64_t cell, Stored *block)
{
    block->flow = READ_FOUR((GLOBAL const real4 *)state_flow + cell);
    block->stress = READ_FOUR((GLOBAL const real4 *)state_stress + cell);
    block->shear = READ_TWO((GLOBAL const real2 *)state_shear + cell);
}

INLINE void put_block(STATE_OUT(state), int64_t cell, const Stored *block)
{
    ((GLOBAL real4 *)state_flow)[cell] = block->flow;
    ((GLOBAL real4 *)state_stress)[cell] = block->stress;
    ((GLOBAL real2 *)state_shear)[cell] = block->shear;
}

INLINE code code_in(const Stored *block, int k, int lane)
{
    (void)lane;
    const code codes[MOMENTS] = {block->flow.x,   block->flow.y,   block->flow.z,   block->flow.w,
                                 block->stress.x, block->stress.y, block->stress.z, block->stress.w,
                                 block->shear.x,  block->shear.y};
    return codes[k];
}

#endif
#endif
