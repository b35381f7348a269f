/* Reductions, all in integers so that order cannot matter. */

/* A 128-bit integer in two's complement. */
typedef struct {
    uint64_t low, high;
} ExactSum;

typedef struct {
    ExactSum sum[6];
    int64_t overflows;
} LoadTotal;

/* Consecutive loads on one body, or with a body of -1, loads that do not count. */
typedef struct {
    int32_t first, count, body;
} LoadSpan;

/* A link group over the averaging window: its force at every step, and its cell's density less 1 and the wall
 * law's shear stress at each sample. Those are in units of 2^-SAMPLE_BITS. */
enum { SAMPLE_BITS = 38 };
typedef struct {
    ExactSum force[3];
    int64_t density, stress[3];
} LinkGroupSums;

/* A link group's pressure, averaged over each of a series of intervals. */
typedef struct {
    uint64_t integral;    /* at the end of the last */
    Number mean, squares; /* the second sums squared deviations */
    Number least, most;
} PressureStatistics;

/* Unless pressure is sampled, its integral is of forces in units of 2^-IMPULSE_BITS. */
enum { IMPULSE_BITS = 28 };
typedef struct {
    int64_t count, number; /* of link groups; and of the interval that ends, or 0 as the first begins */
    Number scale;          /* from a change of the integral to a pressure */
    Number share, rest;    /* 1 / number, and 1 less that */
    int64_t is_sampled;
} IntervalArgs;

/* Over fluid cells. Sums are in units of 2^-REDUCTION_BITS; extremes are bit patterns, put in order by
 * reduction_key(). A cell that is not finite, or has diverged, counts in nothing else but `fluid`. */
enum { REDUCTION_BITS = 60 };
typedef struct {
    ExactSum speed_squared, density;
    int64_t fluid, not_finite;
    int64_t volume;    /* of the fluid, in finest cells; kernels leave it to the host */
    int64_t runaway;   /* the density is off by 1, or a velocity component is a cell a step */
    int64_t first_bad; /* the lowest number of such a cell */
    int64_t speed_squared_min, speed_squared_max, density_min, density_max;
    int64_t fastest; /* the lowest number of a cell with the greatest speed */
    uint64_t digest[2];
} Reduction;

/* `width` neighbouring work items share each range of indices. */
typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    int32_t items, width;
    int32_t thorough, unused; /* thorough: read the stresses too, and make the digest */
} ReductionArgs;

typedef struct {
    int32_t inputs, outputs;
} FoldArgs;
