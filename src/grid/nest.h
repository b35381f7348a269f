/* The boxes of a refined grid. Level 0 is the finest, and each level's cells are twice the size of the
 * last's. A level counts its cells from the tunnel's low corner, as if it filled the tunnel. */
#ifndef SQUALL_GRID_NEST_H
#define SQUALL_GRID_NEST_H

#include "base/box.h"
#include "grid/grid.h"

enum { NEST_MAX_LEVELS = 12, NEST_MAX_ZONES = 64 };

/* Both levels are updated past an interface before they take the other's values, so that the noise from the
 * transfer has mostly decayed before it reaches an owned cell. A zone has a coarse-fine buffer, whose outer
 * layers are ghost cells filled by prolongation. The parent has an overlap, and behind that the restriction
 * layer. */
enum { NEST_BUFFER = 4, NEST_PROLONGED = 2, NEST_OVERLAP = 3 };

/* One box of one level. Each side lies on a face of the tunnel, or else is an interface with its parent.
 *  - It starts and ends on its parent's cells, and is at least 4 of them long for each interface.
 *  - An interface is at least 8 parent cells from the parent's own, and 2 from a face of the tunnel.
 *  - Along some axis, it is at least 8 parent cells from any other zone of its level, or 4 across a
 *    periodic face.
 *  - Between periodic faces it has two interfaces or none.
 *  - Bodies lie in zones of level 0, at least 12 cells from any interface. */
typedef struct {
    int level;
    int parent; /* an earlier zone, or -1 */
    Box cells;
} Zone;

/* The first zone is the whole tunnel, and a uniform grid has no other. Levels never rise along the list. */
typedef struct {
    int count;
    Grid grids[NEST_MAX_LEVELS];
    Zone zones[NEST_MAX_ZONES];
} Nest;

/* With only the first zone. Two-dimensional grids are one cell thick on every level. */
Nest nest_of_tunnel(const Grid *finest, int levels, int dimensions);

static inline int nest_levels(const Nest *nest)
{
    return nest->zones[0].level + 1;
}

static inline const Grid *nest_grid(const Nest *nest, int zone)
{
    return &nest->grids[nest->zones[zone].level];
}

/* The zone's steps in one of the first zone's. */
static inline int nest_substeps(const Nest *nest, int zone)
{
    return 1 << (nest->zones[0].level - nest->zones[zone].level);
}

static inline int nest_finest_substeps(const Nest *nest)
{
    return 1 << nest->zones[0].level;
}

/* For `for (int child = zone; nest_next_child(nest, zone, &child);)`. */
static inline bool nest_next_child(const Nest *nest, int zone, int *child)
{
    while (++*child < nest->count)
        if (nest->zones[*child].parent == zone)
            return true;
    return false;
}

static inline bool nest_has_children(const Nest *nest, int zone)
{
    return nest_next_child(nest, zone, &(int){zone});
}

bool nest_has_interface(const Nest *nest, int zone, int axis, int side);

/* The zone's cells and its coarse-fine buffer: all that a step updates. */
Box nest_stepped(const Nest *nest, int zone);

/* Those of them that are never filled by prolongation. */
Box nest_unprolonged(const Nest *nest, int zone);

/* The cells of its parent that a zone covers, less `layers` within each interface. These may be negative. */
Box nest_covered(const Nest *nest, int zone, int layers);

/* Those that lie behind the overlap and the restriction layer. Nothing reads them. */
static inline Box nest_hidden(const Nest *nest, int zone)
{
    return nest_covered(nest, zone, NEST_OVERLAP + 1);
}

/* A zone owns those of its cells that no other covers. */
bool nest_owns(const Nest *nest, int zone, const int64_t cell[3]);
int64_t nest_owned_cells(const Nest *nest, int zone);

/* Over all zones: owned cells, and their updates in one step of the first. */
int64_t nest_cells(const Nest *nest);
double nest_updates(const Nest *nest);

/* The finest zone at a point, in metres. Beyond the tunnel, the nearest point in it stands in. */
int nest_zone_at(const Nest *nest, Vec3 point);

/* No two cells share a number. They run from 0 through level 0 and then the others, in box_offset() order. */
int64_t nest_number(const Nest *nest, int level, const int64_t cell[3]);

/* Returns the level. */
int nest_cell_of_number(const Nest *nest, int64_t number, int64_t cell[3]);

#endif
