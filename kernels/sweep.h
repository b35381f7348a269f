/* Walking one work item's share of a list of slabs:
 *     for (Cursor c = sweep_begin(sweep, slabs, item); c.position < c.end; sweep_next(&c, slabs)) */
typedef struct {
    int64_t position, end; /* counted in cells from the start of the list */
    int32_t at[3];
    int32_t slab;
} Cursor;

INLINE Cursor sweep_begin(const Sweep sweep, GLOBAL const Slab *slabs, int64_t item)
{
    Cursor cursor = {item * sweep.run, lesser((item + 1) * sweep.run, sweep.cells), {0, 0, 0}, 0};
    if (cursor.position >= cursor.end)
        return cursor;
    for (int32_t beyond = sweep.slabs; beyond - cursor.slab > 1;) {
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

INLINE void sweep_next(Cursor *cursor, GLOBAL const Slab *slabs)
{
    if (++cursor->position == cursor->end)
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
