/* Ghost cells at the tunnel's faces, the inlet's gusts, and restoring mass. */

enum { GHOST_MIRROR, GHOST_INLET, GHOST_OUTLET, GHOST_OPEN };

/* Consecutive ghosts. They are `step` from the cells that they start from, taking an axis at a time. */
typedef struct {
    int64_t source;
    Number wind;
    int32_t step[3];
    uint8_t below, above; /* a bit for each axis along which they lie beyond that face */
    uint8_t span;
    uint8_t only_copies; /* beside prolonged cells, which are invalid at every other step */
} Ghost;

/* In 16 bits an inlet's ghosts also keep their inflow as floats, since it changes by far less than a code a
 * step. They come first in the list, and have three for each lane. */
typedef struct {
    Coding coding;
    Number inlet_rate[3];
    int32_t rule[3][2];
    int32_t count, slot;
    int32_t is_refined, has_gusts;
} FaceArgs;

/* The gusts' modes come in groups of one wavenumber along y. A term is the real or the imaginary part of a
 * component. */
enum { GUST_GROUPS = 32, GUST_GROUP_MODES = 24, GUST_MODES = GUST_GROUPS * GUST_GROUP_MODES, GUST_TERMS = 6 };

/* Where a Ghost lies in the gusts' tables. The row is NO_CELL if it takes none. */
typedef struct {
    int32_t column, row;
} GustPlace;

typedef struct {
    int32_t batches; /* of a row for each lane */
    int32_t stand;   /* whether the modes are standing waves along y */
    int32_t slot, unused;
} GustArgs;

typedef struct {
    int64_t count;
    Number shift;
    int32_t run;
    int32_t codes; /* the shift, in 16 bits */
} ShiftArgs;
