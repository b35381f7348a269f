/* Loading and storing a cell in each lane, where the cells are not a whole block of storage. */

/* The entry of a list that a lane takes. Lanes past the end repeat the last. */
#define LISTED(list, count, lane) (&(list)[lesser(WORK_ITEM * LANES + (lane), (count)-1)])

/* The lanes of the work item that have an entry, which may be none. */
#define LANES_USED(count) ((int)greater(lesser((count)-WORK_ITEM * LANES, LANES), 0))

/* A Neighbourhood in each lane. */
typedef struct {
    vindex index;
    vint jump[8], split[3];
} Neighbours;

INLINE void read_neighbourhood(GLOBAL const Neighbourhood *listed, int lane, Neighbours *neighbours)
{
    LANE(neighbours->index, lane) = TO_INDEX(listed->index);
    UNROLL
    for (int part = 0; part < 8; part++)
        LANE(neighbours->jump[part], lane) = listed->jump[part];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        LANE(neighbours->split[axis], lane) = listed->split[axis];
}

/* What to add, beyond the strides, to the index of the cell at this offset. */
INLINE vint jump_to(const Neighbours *neighbours, int x, int y, int z)
{
    const int offset[3] = {x, y, z};
    vint jumps[8];
    UNROLL
    for (int part = 0; part < 8; part++)
        jumps[part] = neighbours->jump[part];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const LaneMask is_beyond = neighbours->split[axis] <= offset[axis];
        UNROLL
        for (int part = 0; part < 4; part++)
            if (part < 4 >> axis)
                jumps[part] = SELECT_INT(is_beyond, jumps[part + part + 1], jumps[part + part]);
    }
    return jumps[0];
}

INLINE vindex neighbour_at(const Neighbours *neighbours, int64_t row, int64_t plane, int x, int y, int z)
{
    return INDEX_PLUS(neighbours->index + TO_INDEX(x + row * y + plane * z), jump_to(neighbours, x, y, z));
}

#if LANES == 1

INLINE void load_cells(const Coding coding, STATE_IN(state), vindex index, vreal q[MOMENTS])
{
    load_block(coding, STATE(state), index, q);
}

/* Lanes in `stays` take the cell at `own_index` instead, which `own` holds. */
INLINE void load_cells_unless(const Coding coding, STATE_IN(state), vindex index, LaneMask stays,
                              vindex own_index, const vreal own[MOMENTS], vreal q[MOMENTS])
{
    (void)own;
    load_block(coding, STATE(state), stays ? own_index : index, q);
}

#else

/* Listed cells mostly share blocks, so permuting each block beats a gather, which many processors do slowly.
 */
INLINE void load_lanes(const Coding coding, STATE_IN(state), vindex index, LaneMask wanted, vreal q[MOMENTS])
{
    const vindex blocks = index / LANES, places = index % LANES;
    for (uint32_t left = LANE_BITS(wanted); left;) {
        const RealBits block = blocks[__builtin_ctz(left)];
        const LaneMask is_here = (blocks == block) & wanted;
        vreal whole[MOMENTS];
        load_block(coding, STATE(state), (int64_t)block * LANES, whole);
        UNROLL
        for (int k = 0; k < MOMENTS; k++)
            q[k] = SELECT(is_here, PERMUTE(whole[k], places), q[k]);
        left &= ~LANE_BITS(is_here);
    }
}

INLINE void load_cells(const Coding coding, STATE_IN(state), vindex index, vreal q[MOMENTS])
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = CONSTANT(0.0);
    load_lanes(coding, STATE(state), index, lane_numbers() < LANES, q);
}

INLINE void load_cells_unless(const Coding coding, STATE_IN(state), vindex index, LaneMask stays,
                              vindex own_index, const vreal own[MOMENTS], vreal q[MOMENTS])
{
    (void)own_index;
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        q[k] = own[k];
    load_lanes(coding, STATE(state), index, ~stays, q);
}

#endif

/* Density and velocity alone. */
INLINE void load_flow(const Coding coding, STATE_IN(state), vindex index, vreal flow[FLOW_VALUES])
{
    vreal q[MOMENTS];
    load_cells(coding, STATE(state), index, q); /* of which the compiler drops the stresses */
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        flow[k] = q[k];
}

/* Stores the first `lanes` of them. */
INLINE void store_cells(const Coding coding, STATE_OUT(state), vindex index, int lanes,
                        const vreal q[MOMENTS], vreal dither)
{
    Stored block;
    encode(coding, q, dither, &block);
    for (int lane = 0; lane < lanes; lane++)
        put_lane(STATE(state), (int64_t)LANE(index, lane), &block, lane);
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
