/* Bodies that turn through the grid. See turning/level_set.h. */

/* A level set has two nodes to a cell, and keeps them only for bricks near the surface. */
enum { LEVEL_SET_UNITS = 1024, LEVEL_SET_REACH = 3 * LEVEL_SET_UNITS, LEVEL_SET_ROW = 2 * BRICK_SIDE + 1 };
enum { BRICK_OUTSIDE = -1, BRICK_INSIDE = -2 };
typedef struct {
    int32_t corner[3]; /* the cell that its first voxel is, before the body turns */
    int32_t bricks[3];
    int32_t plane, unused; /* nodes in a brick's plane, or 0 on a 2D grid */
} LevelSetShape;

/* A cell of the table. They are numbered brick by brick. */
typedef struct {
    uint32_t number;
    int16_t edge[3];   /* along a sharp edge beside it, or zero; both are in LEVEL_SET_UNITS */
    int16_t across[3]; /* the true normal of a thickened wall, times the root of the thickness added */
} BodyVoxel;

/* A cell's centre is at matrix x (cell - corner) + shift in the table, and a voxel's is at the cell
 * corner + transpose x voxel + inverse_shift. */
enum { POSE_BITS = 30 };
typedef struct {
    int64_t shift[3], inverse_shift[3];
    int32_t matrix[3][3], unused;
} Pose;

/* Cells of the grid that the body may reach. Each mask has a bit for each. */
typedef struct {
    int64_t first;    /* the index of its lowest */
    uint64_t own[2];  /* the block's fluid in each BlockPart */
    uint64_t is_free; /* of any fixed wall */
} SweptBrick;

/* Over the cells that have passed through a voxel, along the body's axes, in units of 2^-VOXEL_BITS. */
enum { VOXEL_BITS = 32 };
typedef struct {
    int64_t force[3];
    int64_t samples, density, stress[3];
} VoxelSums;

enum { LAW_NO_SLIP, LAW_TURBULENT, LAW_FRICTIONLESS };

/* A work item takes `run` voxels, and has one Load. */
typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    Surface surface;
    LevelSetShape shape;
    Number viscosity, roughness; /* the second as in a WallFrame */
    int32_t first_brick[3], swept_bricks[3];
    int32_t count, run, first_load;
    int32_t law, part, slot;
} TurningArgs;
