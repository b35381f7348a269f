/* How a state lies in memory: three arrays, of four, four and two moments a cell. Each holds blocks of
 * LANES cells, moment by moment. With one lane, as on GPUs, a cell is then three wide loads. */

#define STATE_IN(name)                                                                                       \
    GLOBAL const real *RESTRICT name##_flow, GLOBAL const real *RESTRICT name##_stress,                      \
        GLOBAL const real *RESTRICT name##_shear
#define STATE_OUT(name)                                                                                      \
    GLOBAL real *RESTRICT name##_flow, GLOBAL real *RESTRICT name##_stress, GLOBAL real *RESTRICT name##_shear
#define STATE(name) name##_flow, name##_stress, name##_shear

INLINE int64_t cell_index(const Layout layout, int32_t x, int32_t y, int32_t z)
{
    return layout.origin + x + layout.row * y + layout.plane * z;
}

/* Tables of the wind cover the box's y and z, ghosts included. */
INLINE real wind_at(GLOBAL const Number *wind, const Layout layout, int32_t y, int32_t z)
{
    return REAL_FROM_BITS(wind[(int64_t)(z + 1) * (layout.size[1] + 2) + y + 1]);
}

/* Where the first of a cell's `width` values lies in one array; the others follow LANES apart. */
INLINE int64_t storage_offset(int64_t cell, int width)
{
    const int64_t lane = cell & (LANES - 1);
    return (cell - lane) * width + lane;
}

#if LANES == 1

INLINE void load_four(GLOBAL const real *array, int64_t cell, real values[4])
{
    const real4 four = ((GLOBAL const real4 *)array)[cell];
    values[0] = four.x, values[1] = four.y, values[2] = four.z, values[3] = four.w;
}

INLINE void load_two(GLOBAL const real *array, int64_t cell, real values[2])
{
    const real2 two = ((GLOBAL const real2 *)array)[cell];
    values[0] = two.x, values[1] = two.y;
}

INLINE void store_four(GLOBAL real *array, int64_t cell, const real values[4])
{
    const real4 four = {values[0], values[1], values[2], values[3]};
    ((GLOBAL real4 *)array)[cell] = four;
}

INLINE void store_two(GLOBAL real *array, int64_t cell, const real values[2])
{
    const real2 two = {values[0], values[1]};
    ((GLOBAL real2 *)array)[cell] = two;
}

#define prefetch_cell(state, cell) /* a GPU has other threads to run meanwhile */

#else

INLINE void prefetch_lanes(const real *array, int64_t cell, int width)
{
    const real *block = array + (cell & -(int64_t)LANES) * width;
    UNROLL
    for (int byte = 0; byte < width * VECTOR_BYTES; byte += 64)
        __builtin_prefetch((const char *)block + byte, 0, 2);
}

INLINE void prefetch_cell(STATE_IN(state), int64_t cell)
{
    prefetch_lanes(state_flow, cell, 4);
    prefetch_lanes(state_stress, cell, 4);
    prefetch_lanes(state_shear, cell, 2);
}

INLINE void load_lane(const real *array, int64_t cell, int width, real *values)
{
    UNROLL
    for (int64_t k = 0; k < width; k++)
        values[k] = array[storage_offset(cell, width) + k * LANES];
}

INLINE void store_lane(real *array, int64_t cell, int width, const real *values)
{
    UNROLL
    for (int64_t k = 0; k < width; k++)
        array[storage_offset(cell, width) + k * LANES] = values[k];
}

#define load_four(array, cell, values) load_lane(array, cell, 4, values)
#define load_two(array, cell, values) load_lane(array, cell, 2, values)
#define store_four(array, cell, values) store_lane(array, cell, 4, values)
#define store_two(array, cell, values) store_lane(array, cell, 2, values)

#endif

INLINE void load_cell(STATE_IN(state), int64_t cell, real q[MOMENTS])
{
    load_four(state_flow, cell, q);
    load_four(state_stress, cell, q + SXX);
    load_two(state_shear, cell, q + SXZ);
}

INLINE void store_cell(STATE_OUT(state), int64_t cell, const real q[MOMENTS])
{
    store_four(state_flow, cell, q);
    store_four(state_stress, cell, q + SXX);
    store_two(state_shear, cell, q + SXZ);
}
