/* What every kernel knows: a cell's moments, where and how it is stored, the fluid, and the step. */

/* A cell after collision: rho - 1, the velocity, and S = (central second moment) / rho - I / 3. */
enum { DENSITY, UX, UY, UZ, SXX, SYY, SZZ, SXY, SXZ, SYZ, MOMENTS };
enum { FLOW_VALUES = UZ + 1 };

/* On a GPU, for kernels whose threads do not cooperate. */
enum { ITEM_GROUP_THREADS = 64 };

enum { BRICK_SHIFT = 2, BRICK_SIDE = 1 << BRICK_SHIFT };

/* The bits of a float or a double, whichever the run uses. */
typedef uint64_t Number;

/* The moments in a state's first array. The second holds the rest but for the last two. */
#define FLOW_WIDTH(storage) ((storage) == 16 ? SXZ : SXX)

/* 16-bit fixed point, as the bits of floats. See quantize.h. */
enum { SATURATED = 0x7FFF };
typedef struct {
    uint32_t unit;        /* what one code is worth: a power of two */
    uint32_t dither_unit; /* unit / 2^32 */
    uint32_t shifter;     /* 1.5 x 2^23 units */
    uint32_t limit;       /* the least value that saturates */
} FixedPoint;

typedef struct {
    FixedPoint density, velocity;
} Coding;

/* A block is stored in one of two ways.
 *  - As a box. Cell (x, y, z), counted from `lo`, has the index origin + x + row * y + plane * z. Ghosts and
 *    halos lie at -1 and at `size`.
 *  - As bricks, one after another, in each of which the same holds. Brick 0 stands for all that are missing.
 * On a 2D grid `plane` is 0, which makes each cell its own neighbour along z. */
typedef struct {
    int64_t origin, row, plane;
    int64_t count;          /* indices in all, with ghosts and padding */
    int32_t lo[3], size[3]; /* the bounds of the block's own cells */
    int32_t x_period;       /* size[0] if the box is its own neighbour along x, otherwise 0 */
    int32_t brick_cells;    /* or 0 for a box */
    Coding coding;
} Layout;

/* The same cell's global number, which does not depend on the split. */
typedef struct {
    int64_t origin, row, plane;
} Numbering;

/* Where the cells round one are stored. Along each axis they lie in two bricks at most, the second from the
 * offset `split` on. A cell's index follows from the strides, plus its brick's `jump`. */
typedef struct {
    int64_t index;
    int32_t jump[8];
    int16_t split[3], unused;
} Neighbourhood;

typedef struct {
    Number relaxation_time;
    Number subgrid; /* 18 sqrt(2) Cs^2 */
    Number acceleration[3];
    int32_t has_band, unused; /* whether cells have nu_tilde and an eddy viscosity */
} Fluid;

/* Parameters that change at every step. Kernels read them from a table, so that recorded launches can be
 * replayed. */
typedef struct {
    Number ramp; /* the share of the wind in the walls' velocity */
    Number wall_relaxation_time;
    Number inlet_admittance[3]; /* 1 / the inlet impedance: velocity for a unit of density */
    int64_t step;               /* of the level */
    uint32_t dither;            /* the seed of the dither */
    int32_t is_first;           /* step 0: inlets and outlets have no previous state */
} StepParams;

typedef struct {
    int64_t count;
} CountArgs;
