/* Wall cells, their surfaces and their loads. */

/* The link of a cell to itself is never cut. Its bit marks a cell in a sealed cavity, which conserves
 * mass. */
enum { LINKS = 27, HALF_LINK = 127, SEALED_LINK = LINKS / 2 };

typedef struct {
    Neighbourhood cells;
    int32_t at[3];
    uint32_t cut;
    int32_t first_link_group;
    uint32_t bytes[LINKS / 4 + 1]; /* each link's fraction in the fluid, and then the count of groups */
} WallCell;

/* HALF_LINK is a half. */
#define WALL_FRACTION(cell, link) ((cell)->bytes[(link) / 4] >> (link) % 4 * 8 & 0xFF)
#define WALL_GROUP_COUNT(cell) ((int)WALL_FRACTION(cell, LINKS))

/* The links of one wall cell that hit one surface, or with modelled walls one plane of it. The WallFrames
 * then have a list of their own, in the same order. */
typedef struct {
    uint32_t links;
    int32_t surface;
    int32_t load;  /* its place among the loads, or -1 if it has none, as on a tunnel face */
    int32_t share; /* likewise among the LoadShares */
} LinkGroup;

/* Where a body crosses an interface: see src/interface/wall_share.h. The part that counts has its own load.
 */
typedef struct {
    float weight, closure[3];
    int32_t load;
} LoadShare;

/* A surface moves at velocity + spin x r, with r measured from the centre of cell `anchor`, plus `offset`. */
typedef struct {
    Number velocity[3], spin[3], offset[3];
    Number arm_scale; /* a power of two that brings r below 1 */
    int32_t anchor[3], unused;
} Surface;

/* A link group's force and scaled moment, summed over steps in units of 2^-LOAD_BITS. No term may reach
 * LOAD_LIMIT, so LOAD_MAX_STEPS of them cannot overflow. */
enum { LOAD_BITS = 48, LOAD_LIMIT = 16, LOAD_MAX_STEPS = 2048 };
typedef struct {
    int64_t sum[6];
    int64_t overflows;
} Load;

typedef struct {
    Layout layout;
    Numbering numbering;
    Fluid fluid;
    Number viscosity;
    int32_t first, count;
    int32_t slot, is_modelled;
} WallArgs;
