/* The band, in which nu_tilde is transported. */

/* Consecutive cells, of which the `members` are in the band. Each mask has a bit for each cell, and the sides
 * are low and high x, y and z. */
enum { BAND_GROUP = BRICK_SIDE * BRICK_SIDE };
typedef struct {
    int64_t first;
    int32_t jump[6]; /* beyond the stride, to the neighbours of the cells that are `jumping` */
    uint16_t jumping[6];
    uint16_t at_face[6]; /* the neighbour is a ghost, which has no nu_tilde */
    uint32_t members, unused;
    float distance[BAND_GROUP]; /* from the nearest wall */
} BandGroup;

typedef struct {
    Coding coding;
    int64_t strides[3];
    int64_t items;
    Number viscosity;
    int32_t interval, unused; /* in steps */
} BandArgs;

typedef struct {
    int64_t items;
    Number value;
} FillArgs;
