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

/* Bit `layer` of a mark says that the cell has hits in that layer. */
enum { MARK_SOLID = 1 << LAYER_COUNT };

/* The arrays are in the box_offset() order of `cells`. Cells beyond a periodic face hold what they wrap
 * to, and those beyond any other face are blank. */
typedef struct {
    Box cells;
    bool is_blank;
    uint8_t *marks;
    uint16_t *solid_body;            /* where marked */
    HalfLinkHits *hits[LAYER_COUNT]; /* where marked */
    int32_t *winding;                /* scratch */
} VoxelTile;

/* For tiles no larger than this one. The caller frees the voxel tile whatever the outcome. */
MUST_CHECK Status voxel_tile_create(VoxelTile *voxel_tile, Box largest_tile, Error *error);
void voxel_tile_free(VoxelTile *voxel_tile);

/* Traces the scene into the tile and its neighbours. Without a scene the tile is blank. */
void voxel_tile_trace(VoxelTile *voxel_tile, const Scene *scene, Box tile);

#endif
