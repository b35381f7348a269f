/* Loads and stores for transfers between levels: the coarse cells that a work item's lanes take, and the
 * destinations of their results. */

/* Lanes beyond `count` repeat the last. */
typedef struct {
    int count;
    int32_t at[3][LANES], slab[LANES];
} ParentBatch;

#define TRANSFER_BUFFERS                                                                                     \
    STATE_IN(source), STATE_OUT(target), GLOBAL const Slab *RESTRICT slabs,                                  \
        GLOBAL const Destination *RESTRICT destinations, GLOBAL code *RESTRICT packed
#define TRANSFER_TARGETS STATE(target), destinations, packed

/* Returns whether the work item has any cells. */
INLINE bool read_parents(const SlabRange slab_range, GLOBAL const Slab *slabs, int64_t item,
                         ParentBatch *parents)
{
    Cursor cursor = slab_range_begin(slab_range, slabs, item);
    if (cursor.position >= cursor.end)
        return false;
    parents->count = LANES == 1 ? 1 : (int)(cursor.end - cursor.position);
    for (int lane = 0; lane < LANES; lane++) {
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            parents->at[axis][lane] = cursor.at[axis];
        parents->slab[lane] = cursor.slab;
        if (lane + 1 < parents->count)
            slab_range_next(&cursor, slabs);
    }
    return true;
}

/* The target's cell is `scale` times the listed one, plus the bits of `child`. */
INLINE int32_t target_of(const ParentBatch *parents, int lane, int axis, int scale, int child)
{
    return scale * parents->at[axis][lane] + (child >> axis & 1);
}

INLINE vbits target_tags(const Numbering numbering, const ParentBatch *parents, int scale, int child)
{
    vbits tags = {0};
    for (int lane = 0; lane < LANES; lane++)
        LANE(tags, lane) =
            cell_tag(numbering, target_of(parents, lane, 0, scale, child),
                     target_of(parents, lane, 1, scale, child), target_of(parents, lane, 2, scale, child));
    return tags;
}

INLINE void store_targets(const ParentBatch *parents, int scale, int child, const Stored *block,
                          bool is_packed, STATE_OUT(target), GLOBAL const Destination *destinations,
                          GLOBAL code *packed)
{
    for (int lane = 0; lane < parents->count; lane++) {
        GLOBAL const Destination *destination = &destinations[parents->slab[lane]];
        int32_t at[3];
        bool is_wanted = true;
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = target_of(parents, lane, axis, scale, child);
            is_wanted &= (at[axis] >= destination->lo[axis]) & (at[axis] < destination->hi[axis]);
        }
        const int64_t index =
            destination->origin + at[0] + destination->row * at[1] + destination->plane * at[2];
        if (is_wanted && is_packed) {
            UNROLL
            for (int k = 0; k < MOMENTS; k++)
                packed[index * MOMENTS + k] = code_in(block, k, lane);
        } else if (is_wanted) {
            put_lane(STATE(target), index, block, lane);
        }
    }
}

/* Density and velocity in each lane's row, `along` cells from its middle. */
INLINE void load_flow(const Coding coding, STATE_IN(state), const Scattered *row, int along,
                      vreal flow[FLOW_VALUES])
{
    vreal q[MOMENTS];
    load_beside(coding, STATE(state), row, along, q); /* of which the compiler drops the stresses */
    UNROLL
    for (int k = 0; k < FLOW_VALUES; k++)
        flow[k] = q[k];
}
