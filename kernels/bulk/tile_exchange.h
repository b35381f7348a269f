/* Exchanges streamed parts between the threads of a GPU's work group: by shuffle where the dialect has one,
 * and otherwise through local memory. */

/* In units of real4. With two buffers in turn, an exchange needs one barrier instead of two. */
#define EXCHANGE_SIZE(threads) ((threads)*EXCHANGED_VALUES / 4)

typedef struct {
    LOCAL real4 *memory;
    int threads, thread;
    int turn;
} TileExchange;

enum { GOING_UP, GOING_DOWN };

/* A buffer holds each thread's first four values going up, its next four, the same going down, and last the
 * ninth of each. */
INLINE LOCAL real4 *fours_going(const TileExchange *exchange, int way)
{
    return exchange->memory + exchange->turn * EXCHANGE_SIZE(exchange->threads) + 2 * way * exchange->threads;
}

INLINE LOCAL real *ninths_going(const TileExchange *exchange, int way)
{
    return (LOCAL real *)fours_going(exchange, 2) + way * exchange->threads;
}

/* Every thread of the group calls this, then write_parts(), then BARRIER(), and then may call read_parts().
 */
INLINE void begin_exchange(TileExchange *exchange)
{
#if EXCHANGE_BUFFERS == 1
    (void)exchange;
    BARRIER();
#else
    exchange->turn ^= 1;
#endif
}

INLINE void write_parts(const TileExchange *exchange, int way, const real values[9])
{
    const real4 first = {values[0], values[1], values[2], values[3]};
    const real4 second = {values[4], values[5], values[6], values[7]};
    fours_going(exchange, way)[exchange->thread] = first;
    fours_going(exchange, way)[exchange->threads + exchange->thread] = second;
    ninths_going(exchange, way)[exchange->thread] = values[8];
}

/* From the thread that is `distance` back along the way. */
INLINE void read_parts(const TileExchange *exchange, int way, int distance, real values[9])
{
    const int sender = exchange->thread + (way == GOING_UP ? -distance : distance);
    const real4 first = fours_going(exchange, way)[sender];
    const real4 second = fours_going(exchange, way)[exchange->threads + sender];
    values[0] = first.x, values[1] = first.y, values[2] = first.z, values[3] = first.w;
    values[4] = second.x, values[5] = second.y, values[6] = second.z, values[7] = second.w;
    values[8] = ninths_going(exchange, way)[sender];
}

/* Every thread of the group must call this. The first and last of each row get nothing of use. */
INLINE void exchange_along_x(TileExchange *exchange, Parts *parts)
{
#ifdef FROM_LANE_BELOW
    (void)exchange;
    UNROLL
    for (int k = 0; k < 9; k++) {
        parts->up[k] = FROM_LANE_BELOW(parts->up[k]);
        parts->down[k] = FROM_LANE_ABOVE(parts->down[k]);
    }
#else
    begin_exchange(exchange);
    write_parts(exchange, GOING_UP, parts->up);
    write_parts(exchange, GOING_DOWN, parts->down);
    BARRIER();
    read_parts(exchange, GOING_UP, exchange->thread > 0, parts->up);
    read_parts(exchange, GOING_DOWN, exchange->thread < exchange->threads - 1, parts->down);
#endif
}

/* Threads past the tile overlap repeat its cell: they must reach the barriers, but load nothing new. */
INLINE int32_t at_most(int32_t position, int32_t end)
{
    return position < end ? position : end;
}
