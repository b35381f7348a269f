/* Walking one work item's share of a list of slabs:
 *     for (Cursor c = slab_range_begin(range, slabs, item); c.position < c.end; slab_range_next(&c, slabs))
 * Each turn takes one cell, or a span of them if it begins with slab_range_widen(). */
typedef struct {
    int64_t position, end; /* counted in cells from the start of the list */
    int32_t at[3];
    int32_t slab;
    int32_t span; /* cells that the next move passes: 1, unless widened */
} Cursor;

INLINE Cursor slab_range_begin(const SlabRange slab_range, GLOBAL const Slab *slabs, int64_t item)
{
    Cursor cursor = {
        item * slab_range.run, lesser((item + 1) * slab_range.run, slab_range.cells), {0, 0, 0}, 0, 1};
    if (cursor.position >= cursor.end)
        return cursor;
    for (int32_t beyond = slab_range.slabs; beyond - cursor.slab > 1;) {
        const int32_t middle = (cursor.slab + beyond) / 2;
        if (slabs[middle].first <= cursor.position)
            cursor.slab = middle;
        else
            beyond = middle;
    }
    const Slab slab = slabs[cursor.slab];
    const int64_t offset = cursor.position - slab.first, row = offset / slab.size[0],
                  plane = row / slab.size[1];
    cursor.at[0] = slab.lo[0] + (int32_t)(offset - row * slab.size[0]) * slab.x_step;
    cursor.at[1] = slab.lo[1] + (int32_t)(row - plane * slab.size[1]);
    cursor.at[2] = slab.lo[2] + (int32_t)plane;
    return cursor;
}

/* Takes in the cells that follow in the same row and block of storage. Ghosts along x stay on their own. */
INLINE void slab_range_widen(Cursor *cursor, GLOBAL const Slab *slabs, const Layout layout)
{
    const int32_t x = cursor->at[0];
    if (LANES == 1 || x < 0 || x >= layout.size[0])
        return;
    const int64_t row_end = lesser(slabs[cursor->slab].lo[0] + slabs[cursor->slab].size[0], layout.size[0]);
    cursor->span = (int32_t)lesser(lesser(row_end - x, LANES - x % LANES), cursor->end - cursor->position);
}

INLINE void slab_range_next(Cursor *cursor, GLOBAL const Slab *slabs)
{
    cursor->position += cursor->span;
    cursor->at[0] += cursor->span - 1;
    cursor->span = 1;
    if (cursor->position == cursor->end)
        return;
    GLOBAL const Slab *slab = &slabs[cursor->slab];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int32_t step = axis == 0 ? slab->x_step : 1;
        cursor->at[axis] += step;
        if (cursor->at[axis] < slab->lo[axis] + slab->size[axis] * step)
            return;
        cursor->at[axis] = slab->lo[axis];
    }
    cursor->slab++;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        cursor->at[axis] = slab[1].lo[axis];
}

/* Fetches a cell some rows on from `at`. A slab across x has one cell in each row, which no hardware
 * prefetcher foresees. */
#define prefetch_rows_ahead(state, layout, at)                                                               \
    prefetch_cell(STATE(state), lesser(cell_index(layout, (at)[0], (at)[1] + 4, (at)[2]), (layout).count - 1))
