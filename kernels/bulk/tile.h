/* The cells of one tile of a bulk launch. */
typedef struct {
    int32_t lo[3], hi[3];
} Tile;

INLINE Tile tile_at(const BulkArgs args, int32_t index)
{
    Tile tile;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        tile.lo[axis] = args.lo[axis] + index % args.tiles[axis] * args.tile[axis];
        const int32_t end = tile.lo[axis] + args.tile[axis];
        tile.hi[axis] = end < args.hi[axis] ? end : args.hi[axis];
        index /= args.tiles[axis];
    }
    return tile;
}
