/* Passive scalars. See scalars/transport.h. */

/* Consecutive cells, with masks as in a BandGroup. The `members` are fluid that the level owns. */
enum { SCALAR_GROUP = BRICK_SIDE * BRICK_SIDE };
typedef struct {
    int64_t first;
    int32_t jump[6];
    uint16_t jumping[6];
    uint16_t joined[6]; /* the neighbour is such a cell too, and no wall parts them */
    uint16_t open[6];   /* the side is an inlet or an outlet */
    uint32_t members;
} ScalarGroup;

/* The arrays of reals that a block's scalars work in, one after another. The last is one for each side. */
enum { WORK_POTENTIAL, WORK_EDDY_VISCOSITY, WORK_NEXT_POTENTIAL, WORK_GIVEN };

/* The potential loses a share of itself in each step, and this share of its cell's net outflow of air. */
#define POTENTIAL_GAIN 0.125F
#define POTENTIAL_LEAK 0.00006103515625F

typedef struct {
    Coding coding;
    Fluid fluid;
    int64_t strides[3];
    int64_t items, work_length;
    Number smagorinsky_squared;
    Number diffusivity, by_schmidt, most_diffusivity;
    int32_t substep; /* of the two in one of the next level's */
    int32_t is_last; /* of the scalars */
} ScalarArgs;

/* A port is a side of a cell that opens into a cell of the next level. Each level has a record of its end. */
typedef struct {
    int32_t cell, beyond; /* the second is in the coarse-fine buffer */
    int32_t side, ports;  /* of the cell, in all */
} FinePort;

typedef struct {
    int32_t cell, neighbours[6]; /* the cell itself where it is not joined */
    int16_t child, ports;        /* a bit for each axis along which the port is in its upper half */
} CoarsePort;

/* What the coarser end tells the finer. */
enum { OFFER_CONCENTRATION, OFFER_EDDY_VISCOSITY, OFFER_MOST, OFFER_VALUES };

/* A cell, and the consecutive rows of a table that it gains. */
typedef struct {
    int64_t cell;
    int32_t first, end;
} Deposit;

typedef struct {
    int64_t count;
    Number factor;
    int32_t width, from, to; /* of a row, and the columns that count */
    int32_t is_exact;        /* the array has remainders */
} DepositArgs;

typedef struct {
    int64_t count;
    Number share;            /* as in SampleArgs */
    int32_t scalar, scalars; /* a cell's means lie together */
    int32_t run, unused;
} ScalarSampleArgs;
