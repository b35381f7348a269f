/* Sources of momentum: the cells of regions and rotors. */

enum { SOURCE_POROUS, SOURCE_DISC, SOURCE_BLADES };

/* A region takes no more than this many times the velocity in a step. The flow is then as good as stopped,
 * and at a greater rate would ring for long. */
enum { GREATEST_DRAG_RATE = 32 };

/* The strengths are, of a region, the linear and the quadratic rate of its drag; of a disc, the thrust on a
 * cell, and the force round the axis on one at unit radius; and of blades, 1 / the disc's thickness, and the
 * radians in a step. */
typedef struct {
    Number axis[3]; /* zero for a region without one */
    Number strength[2];
    int32_t kind, polar; /* its first PolarPoint */
} SourceZone;

typedef struct {
    int64_t index;
    Number wind;
    Number response; /* of its velocity to an acceleration: 1, except at a modelled wall */
    float volume;    /* likewise */
    uint32_t tag;
    int32_t first_term;
    int16_t terms, is_at_wall;
} SourceCell;

/* One zone's part in one cell. */
typedef struct {
    float share, arm[3]; /* of the cell's volume, and from the zone's centre */
    int32_t zone;
    int32_t load;    /* or -1 where another level's counts */
    int32_t section; /* 0 without blades */
} SourceTerm;

/* `twist` is in radians, and `tip` is the exponent of Prandtl's factor times the sine of the inflow angle. */
typedef struct {
    float radius, solidity, twist, tip;
} BladeSection;

/* A polar has this many equal steps from -pi to pi, and a point at either end. */
enum { POLAR_POINTS = 1440, TIP_ITERATIONS = 4 };
typedef struct {
    float lift, drag;
} PolarPoint;

/* A work item takes every `items`-th batch of lanes, and up to SOURCE_RUN cells. Its terms of one zone share
 * a Load, which no flow could fill: that would take a force of 1 on each at every step. Items take several
 * batches only once there are SOURCE_ITEMS of them. */
enum { SOURCE_RUN = LOAD_LIMIT, SOURCE_ITEMS = 1 << 16 };
typedef struct {
    Coding coding;
    Fluid fluid;
    Number arm_scale;
    Number time_scale; /* a step, over one of the coarsest level */
    int32_t first, count, items, slot;
    int32_t flows, unused; /* from a term's Load to its second */
} SourceArgs;

typedef struct {
    Neighbourhood cells;
    uint32_t cut, unused;
} MidstepCell;

typedef struct {
    Layout layout;
    Fluid fluid;
    int64_t count;
} MidstepArgs;

/* Consecutive cells that take the force which drives a logarithmic wind. */
enum { DRIVE_TURNS = 8 };
typedef struct {
    int64_t first;
    uint32_t tag;
    int32_t count;
} DrivenSpan;

typedef struct {
    Coding coding;
    Number gain; /* of velocity, in a turn */
    int32_t part, slot;
} DriveArgs;
