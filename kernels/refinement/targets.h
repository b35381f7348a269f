/* Where the cells that pass between levels are read and written. */

#define TRANSFER_BUFFERS STATE_IN(source), STATE_OUT(target), GLOBAL code *RESTRICT packed
#define TRANSFER_TARGETS STATE(target), packed

/* From one plane of a brick to the next, on a grid whose cells have so many children. */
INLINE int32_t brick_plane(int32_t children)
{
    return children == 8 ? BRICK_SIDE * BRICK_SIDE : 0;
}

/* From the first of 2 x 2 x 2 cells to another: in a brick, and among the dither's tags. */
INLINE int32_t child_offset(int child)
{
    return (child & 1) + BRICK_SIDE * ((child >> 1 & 1) + BRICK_SIDE * (child >> 2));
}

INLINE uint32_t child_tag(const Numbering numbering, int child)
{
    return (uint32_t)((child & 1) + numbering.row * (child >> 1 & 1) + numbering.plane * (child >> 2));
}

INLINE void store_target(const TransferArgs args, int64_t index, const Stored *block, int lane,
                         STATE_OUT(target), GLOBAL code *packed)
{
    if (!args.is_packed) {
        put_lane(STATE(target), index, block, lane);
        return;
    }
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        packed[index * args.values + k] = code_in(block, k, lane);
}

/* From the first of a group of targets to one that is wanted. */
INLINE int32_t member_offset(const TransferArgs args, uint32_t wanted, int member)
{
    int32_t offset = args.is_packed ? 0 : child_offset(member);
    for (int before = 0; args.is_packed && before < member; before++)
        offset += (int32_t)(wanted >> before & 1);
    return offset;
}

/* One of a group of targets, if it is wanted. */
INLINE void store_member(const TransferArgs args, int64_t first, uint32_t wanted, int member,
                         const Stored *block, int lane, STATE_OUT(target), GLOBAL code *packed)
{
    if (wanted >> member & 1)
        store_target(args, first + member_offset(args, wanted, member), block, lane, STATE(target), packed);
}
