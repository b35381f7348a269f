/* One thread's view of a tile of cells and their neighbours: what covers each, and what meets its half-links.
 * Every entry is a minimum over bodies and facets, so the order of tracing cannot matter. */
#ifndef SQUALL_GEOMETRY_VOXEL_VOXEL_TILE_H
#define SQUALL_GEOMETRY_VOXEL_VOXEL_TILE_H

#include "geometry/scene/scene_private.h"

/* A fraction of a link and a surface, packed so that the lesser hit is the one that counts. */
typedef uint32_t Hit;
#define NO_HIT UINT32_MAX

static inline Hit hit_at(int fraction, int surface)
{
    return (Hit)fraction << 16 | (Hit)surface;
}

static inline uint8_t hit_fraction(Hit hit)
{
    return (uint8_t)(hit >> 16);
}

static inline uint16_t hit_surface(Hit hit)
{
    return (uint16_t)hit;
}

/* The first hit on each half-link, for a link that leaves the cell by it and for one that arrives by it. */
typedef struct {
    Hit leaving[LINK_COUNT], arriving[LINK_COUNT];
} HalfLinkHits;

/* Fillers are kept apart, because they cut only links that end in a solid. */
typedef enum { LAYER_WALLS, LAYER_FILLERS, LAYER_COUNT } Layer;

/* Bit `layer` of a mark says that the cell has hits in that layer. A survey finds no hits. It marks instead
 * the cells that are next to both ends of a link that is cut along an axis. */
enum { MARK_SOLID = 1 << LAYER_COUNT, MARK_NEAR_CUT = MARK_SOLID << 1 };

/* Tiles are cubes of the grid, or squares. Smaller ones spend more on their neighbours, and larger ones miss
 * the cache. */
enum { TILE_SHIFT = 5, TILE_SIDE = 1 << TILE_SHIFT };

/* The arrays are in the box_offset() order of `cells`. Cells beyond a periodic face hold what they wrap
 * to, and those beyond any other face are blank. */
typedef struct {
    Box cells;
    bool is_blank;
    uint8_t *marks;
    uint16_t *solid_body;            /* where marked */
    HalfLinkHits *hits[LAYER_COUNT]; /* where marked; NULL in a survey */
    int32_t *winding;                /* scratch */
} VoxelTile;

/* For the parts of tiles within this box. The caller frees the voxel tile whatever the outcome. */
MUST_CHECK Status voxel_tile_create(VoxelTile *voxel_tile, Box within, bool is_survey, Error *error);
void voxel_tile_free(VoxelTile *voxel_tile);

/* For `for (Box tile = {0}; voxel_tile_next(box, &tile);)`: the part of each tile that is within the box. */
bool voxel_tile_next(Box box, Box *tile);

/* Traces the scene into the tile and its neighbours. */
void voxel_tile_trace(VoxelTile *voxel_tile, const Scene *scene, int level, Box tile);

/* False only if tracing would leave a tile of any size blank. */
bool voxel_tile_may_meet_body(const Scene *scene, int level, Box tile);

/* For each cell of the tile's row that starts at `first`, the union of its marks and its neighbours'. */
void voxel_tile_gather_marks(const VoxelTile *voxel_tile, const int64_t first[3],
                             uint8_t gathered[TILE_SIDE]);

#endif
