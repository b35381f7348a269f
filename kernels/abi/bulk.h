/* The bulk step, and the initial flow. */

/* On a box. A work group, or a CPU thread, takes one tile of the region from lo to hi.
 * In step_bulk() on a GPU, tile[0] is the length of a band, and tiles[0] counts the columns of all bands. */

typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    int32_t lo[3], hi[3];
    int32_t tile[3];
    int32_t tiles[3];
    int32_t strip; /* columns that are launched together */
    int32_t slot;
    int64_t first_flag; /* where its tiles start in `is_idle`, or -1 if none is idle */
} BulkArgs;

enum {
    TILE_WIDTH = 32,       /* GPU threads along x, two of them tile overlap */
    EXCHANGED_VALUES = 18, /* what a GPU thread hands to its neighbours along one axis */
    CPU_TILE_WIDTH = 512,  /* the most cells in a row of a CPU tile, */
    CPU_TILE_AREA = 8192,  /* and in its plane */
    CPU_SCRATCH_REALS = 18 * CPU_TILE_AREA + 64 * CPU_TILE_WIDTH,
};

/* On bricks. A tile's table has a layer of bricks after another, with one more all round.
 * An entry is the index of a brick's first cell, plus IS_READ_ONLY unless the tile updates it. */

enum { IS_READ_ONLY = 1 };

typedef struct {
    int32_t table, layers;
    uint32_t tag, unused; /* of its lowest cell */
} BrickTile;

typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    int32_t columns, rows; /* bricks in a tile */
    int32_t first, slot;
} BrickArgs;

/* A GPU's tile is two bricks wide and one high, so that a warp has a cell for each thread. */
enum { GPU_TILE_COLUMNS = 2, BRICK_X_SLOTS = 64, BRICK_Y_SLOTS = 48, CPU_TILE_COLUMNS = 32 };

typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    Number wind_share; /* 1 to start with the wind, else 0 */
    Number vortex[2];  /* Taylor-Green amplitudes of ux and uy */
    Number wavenumber[3];
    Number noise[3];
    uint64_t seed;
    int64_t run;
} StartArgs;
