/* Between levels, which are always bricks. A target is an index in a state, or in a packed buffer. Of a
 * group of 2 x 2 x 2 targets, only the `wanted` ones are written, and packed one after another. */

typedef struct {
    Neighbourhood parent;
    int64_t target;
    uint32_t tag, wanted;
} Prolongation;

typedef struct {
    int32_t first_child, target;
    uint32_t tag;
} Restriction;

/* A target whose stencil walls or faces disturb, with weights of its own. See src/interface/stencil.h. */
typedef struct {
    int32_t first_term, terms, target;
    uint32_t tag;
} Interpolation;

typedef struct {
    int32_t source;
    uint32_t mirrors;
    Number weight, slope[3];
} InterpolationTerm;

/* For views: a brick, and the group of the next level's cells that it covers. */
typedef struct {
    uint64_t covered; /* a bit for each cell of the brick that holds a mean itself */
    int32_t brick, target;
    uint32_t wanted, unused;
} Averaging;

/* Where a mean over finer cells keeps the share of them that is fluid. */
enum { FLUID_SHARE = FLOW_VALUES };

typedef struct {
    Coding coding;
    Numbering numbering;     /* the target's */
    Number response;         /* the target's stress for a unit rate of strain */
    Number force_shift[3];   /* the target's half-step force shift less the source's */
    Number ambient_nu_tilde; /* the source's */
    Number nu_scale;         /* the target's viscosity over the source's */
    int32_t values, unused;  /* of a packed cell */
    int32_t children;        /* of a cell: 8, or 4 on a 2D grid */
    int32_t is_packed;
    int32_t count, slot;
} TransferArgs;

/* A cell beside an interface, on either level, and what it sends across: the populations along some links, or
 * its part of the flow through one aperture of a modelled wall. */
enum { IS_APERTURE = 30, LEAVES_EXTENT = 31 }; /* the bits above either */
typedef struct {
    int32_t cell;
    uint32_t paths; /* a bit for each link, or the packed aperture */
} Crossing;

/* Consecutive entries of a list. */
typedef struct {
    int32_t first, end;
} ListSpan;

/* `width` neighbouring work items share each span. */
typedef struct {
    Coding coding;
    Fluid fluid;
    int32_t items, width, weight, is_adding;
} CrossingArgs;

/* Cells that take a share of a pool's defect of mass. */
typedef struct {
    int32_t first, pool;
    uint32_t tag, wanted;
} MassSource;

typedef struct {
    Coding coding;
    Numbering numbering;
    int32_t count, slot;
} ReturnArgs;
