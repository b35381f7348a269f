/* The levels of a grid, each a region within the next. Level 0 is the finest, and each level's cells are
 * twice the size of the last's. A level counts its cells from the tunnel's low corner, as if it filled the
 * tunnel. The nest does not depend on the ranks, and every rank has all of it. */
#ifndef SQUALL_GRID_NEST_H
#define SQUALL_GRID_NEST_H

#include "base/region.h"
#include "grid/grid.h"

enum { NEST_MAX_LEVELS = 12 };

/* Both levels are updated past an interface before they take the other's values, so that the noise from the
 * transfer has mostly decayed before it reaches an owned cell. A level has a coarse-fine buffer, whose outer
 * layers are filled by prolongation. The next has an overlap, and behind that the restriction layer. It
 * reaches at least NEST_MARGIN of its cells past the interface. Distances are along the furthest axis. */
enum { NEST_BUFFER = 4, NEST_PROLONGED = 2, NEST_OVERLAP = 3, NEST_MARGIN = 8 };

/* In cells of the next level: an interface nearer than this to a face that is not periodic goes to it. */
enum { NEST_FACE_GAP = NEST_BUFFER / 2 };

/* Regions of the tunnel in the level's own cells, solid ones included. A face of the tunnel is no interface,
 * and distances wrap round periodic ones. */
typedef struct {
    Region extent;    /* whole cells of the next level; the coarsest has the whole tunnel */
    Region owned;     /* the extent, less what the finer level covers */
    Region active;    /* all that a step needs: the extent and its buffer, less the hidden cells */
    Region prolonged; /* whole cells of the next level too */
    Region restricted;
    Region covered[NEST_OVERLAP + 2]; /* by the finer level, and more than 0, 1, ... cells deep in it */
} NestLevel;

/* Starts as {0}. A copy by assignment shares the regions. */
typedef struct {
    int levels;
    bool is_complete; /* until then only the coarsest level has any cells */
    Grid grids[NEST_MAX_LEVELS];
    NestLevel regions[NEST_MAX_LEVELS];
} Nest;

/* Two-dimensional grids are one cell thick on every level. A uniform grid is complete at once. Free it
 * whatever the outcome. */
MUST_CHECK Status nest_create(Nest *nest, const Grid *finest, int levels, int dimensions, Error *error);
void nest_free(Nest *nest);

/* Grows the marks into nested levels. marks[k] has the cells of level k that must be on it or on a finer one.
 * The extents of a complete nest give that same nest. */
MUST_CHECK Status nest_complete(Nest *nest, const Region marks[NEST_MAX_LEVELS], Error *error);

static inline int nest_levels(const Nest *nest)
{
    return nest->levels;
}

static inline int nest_coarsest(const Nest *nest)
{
    return nest->levels - 1;
}

/* The coarsest level of a 3D grid may be one cell thick too, so grid_is_2d() of it does not tell. */
static inline bool nest_is_2d(const Nest *nest)
{
    return grid_is_2d(&nest->grids[0]);
}

/* The level's steps in one of the coarsest's. */
static inline int nest_substeps(const Nest *nest, int level)
{
    return 1 << (nest_coarsest(nest) - level);
}

static inline int nest_finest_substeps(const Nest *nest)
{
    return nest_substeps(nest, 0);
}

/* The covered cells behind the overlap and the restriction layer. No step reads them. */
static inline const Region *nest_hidden(const Nest *nest, int level)
{
    return &nest->regions[level].covered[NEST_OVERLAP + 1];
}

/* The cells of a level's grid within `reach` of a region. `result` may be the region. */
MUST_CHECK Status nest_dilate(const Grid *grid, const Region *region, int64_t reach, Region *result,
                              Error *error);

/* The next level's cells that a region reaches into, and the reverse. */
MUST_CHECK Status nest_parents(const Nest *nest, const Region *region, Region *result, Error *error);
MUST_CHECK Status nest_children(const Nest *nest, const Region *region, Region *result, Error *error);

/* Over all levels: owned cells, solid ones included. */
int64_t nest_cells(const Nest *nest);

/* The finest level that reaches the face of least x. */
int nest_finest_at_inlet(const Nest *nest);

/* The finest level at a point, in metres. Beyond the tunnel, the nearest point in it stands in. */
int nest_level_at(const Nest *nest, Vec3 point);

/* Where a wall crosses an interface, both levels have it, and its load passes from one to the other through
 * the overlap. This is the level's share at a point, in its cells from the grid's origin. The shares of all
 * levels add up to 1, and are continuous. `gradient` may be NULL. */
double nest_share(const Nest *nest, int level, Vec3 point, Vec3 *gradient);

/* No two cells share a number. They run from 0 through level 0 and then the others, in box_offset() order. */
int64_t nest_number(const Nest *nest, int level, const int64_t cell[3]);

/* Returns the level. */
int nest_cell_of_number(const Nest *nest, int64_t number, int64_t cell[3]);

#endif
