/* A descent by halves. Boxes that no body meets are counted from the level's regions, and the rest surveyed.
 */
#include "partition/tally.h"

#include "case/scalars.h"
#include "geometry/query/nearest.h"
#include "geometry/voxel/survey.h"
#include "grid/brick.h"
#include "grid/snap.h"
#include "kernels/exact.h"
#include "wall_model/wall_model.h"

/* The most cells in one survey, and in one that is a sample; and the cells that a sample takes as long as. */
enum { TILE_CELLS = 1 << 15, SAMPLE_CELLS = 1 << 9, SAMPLE_COST = 1 << 14 };

void tally_add(Tally *sum, const Tally *part, int64_t weight)
{
    sum->cells += weight * part->cells;
    sum->fluid += weight * part->fluid;
    sum->owned += weight * part->owned;
    sum->prolonged += weight * part->prolonged;
    sum->parents += weight * part->parents;
    sum->fitted += weight * part->fitted;
    sum->body_walls += weight * part->body_walls;
    sum->tunnel_walls += weight * part->tunnel_walls;
    sum->band += weight * part->band;
    sum->sources += weight * part->sources;
    sum->ghosts += weight * part->ghosts;
    sum->bricks += weight * part->bricks;
    sum->hidden_bricks += weight * part->hidden_bricks;
    sum->cost += weight * part->cost;
}

int64_t tally_stratum(const Case *spec, const Scene *scene, int64_t most)
{
    const Nest *nest = &spec->nest;
    int64_t cells = 0;
    for (int level = 0; level < nest->levels && scene && most > 0; level++) {
        for (int body = 0; body < spec->body_count; body++) {
            const Box box =
                snap_outwards(&nest->grids[level], spec->dimensions, scene_measures(scene).bounds[body]);
            cells = size_sum(cells, region_cells_within(&nest->regions[level].active, box));
        }
    }
    return cells > most ? cells / size_divide_up(most, SAMPLE_COST) : 0;
}

static const Grid *grid_of(const Census *census)
{
    return &census->spec->nest.grids[census->level];
}

static const NestLevel *regions_of(const Census *census)
{
    return &census->spec->nest.regions[census->level];
}

static int64_t count_ghosts(const Census *census, Box box)
{
    const Grid *grid = grid_of(census);
    int64_t ghosts = 0;
    for (int face = 0; face < (nest_is_2d(&census->spec->nest) ? 4 : 6); face++) {
        const int axis = face / 2, side = face % 2;
        Box layer = box;
        layer.lo[axis] = side ? grid->cells[axis] - 1 : 0;
        layer.hi[axis] = layer.lo[axis] + 1;
        if (!face_is_wall(grid->faces[axis][side]))
            ghosts += region_cells_within(&regions_of(census)->active, box_intersection(layer, box));
    }
    return ghosts;
}

/* As if each zone's cells were spread evenly over its bounds. */
static int64_t count_sources(const Census *census, Box box)
{
    double sources = 0;
    for (int i = 0; census->scene && i < case_zone_count(census->spec); i++) {
        const Zone *zone = scene_zone(census->scene, i);
        const Box bounds = zone_cells(zone, census->spec, census->level),
                  part = box_intersection(bounds, box);
        if (box_cells(part) > 0)
            sources +=
                fmin(zone_cell_count(zone, census->spec, census->level) / (double)box_cells(bounds), 1) *
                (double)region_cells_within(&regions_of(census)->active, part);
    }
    return (int64_t)ceil(sources);
}

/* A region's cells in the box that touch a wall of the tunnel, or any face that is not periodic. */
static int64_t count_at_faces(const Census *census, const Region *region, Box box, bool only_walls)
{
    const Grid *grid = grid_of(census);
    Box inner = box_of_size(grid->cells);
    for (int face = 0; face < 6; face++) {
        const FaceKind kind = grid->faces[face / 2][face % 2];
        if (only_walls ? face_is_wall(kind) : kind != FACE_PERIODIC)
            (face % 2 ? inner.hi : inner.lo)[face / 2] += face % 2 ? -1 : 1;
    }
    return region_cells_within(region, box) - region_cells_within(region, box_intersection(box, inner));
}

typedef struct {
    Box box;
    uint8_t kinds[TILE_CELLS];
} Tile;

/* Of the tile's cells in a region: how many there are of each kind. Returns the fluid ones. `has_fluid` is
 * NULL, or gets a mark for each of the tile's bricks. */
static int64_t count_kinds(const Tile *tile, const Region *region, int64_t counts[SURVEY_TUNNEL_WALL + 1],
                           bool *has_fluid)
{
    const Box bricks = bricks_of_cells(tile->box);
    for (int kind = 0; kind <= SURVEY_TUNNEL_WALL; kind++)
        counts[kind] = 0;
    for (int64_t i = -1; region_next_within(region, tile->box, &i);) {
        const Box part = box_intersection(region->boxes[i], tile->box);
        for (int64_t z = part.lo[2]; z < part.hi[2]; z++) {
            for (int64_t y = part.lo[1]; y < part.hi[1]; y++) {
                const int64_t row = box_offset(tile->box, (int64_t[]){0, y, z});
                const int64_t brick_row =
                    box_offset(bricks, (int64_t[]){0, y >> BRICK_SHIFT, z >> BRICK_SHIFT});
                for (int64_t x = part.lo[0]; x < part.hi[0]; x++) {
                    counts[tile->kinds[row + x]]++;
                    if (has_fluid && tile->kinds[row + x] != SURVEY_SOLID)
                        has_fluid[brick_row + (x >> BRICK_SHIFT)] = true;
                }
            }
        }
    }
    return counts[SURVEY_FLUID] + counts[SURVEY_BODY_WALL] + counts[SURVEY_TUNNEL_WALL];
}

/* Across its longest axis, at the roundest place. That is between bricks, and suits the survey's tiles. */
static void halve(Box box, Box halves[2])
{
    int axis = 2;
    for (int other = 1; other >= 0; other--)
        axis = box_length(box, other) > box_length(box, axis) ? other : axis;
    halves[0] = halves[1] = box;
    const int64_t last = box.hi[axis] - 1;
    const int bit = 63 - __builtin_clzll((uint64_t)(box.lo[axis] ^ last));
    halves[0].hi[axis] = halves[1].lo[axis] = last >> bit << bit;
}

/* The active cells in a part of a tile that are fluid. Without a tile, all are. */
static int64_t count_fluid(const Census *census, Box box, const Tile *tile)
{
    const Region *active = &regions_of(census)->active;
    if (!tile)
        return region_cells_within(active, box);
    int64_t count = 0;
    for (int64_t i = -1; region_next_within(active, box, &i);) {
        const Box part = box_intersection(active->boxes[i], box);
        for (int64_t z = part.lo[2]; z < part.hi[2]; z++) {
            for (int64_t y = part.lo[1]; y < part.hi[1]; y++) {
                const int64_t row = box_offset(tile->box, (int64_t[]){0, y, z});
                for (int64_t x = part.lo[0]; x < part.hi[0]; x++)
                    count += tile->kinds[row + x] != SURVEY_SOLID;
            }
        }
    }
    return count;
}

static double count_within_depth(const Census *census, Box box, const Tile *tile)
{
    double share;
    if (!region_next_within(&regions_of(census)->active, box, &(int64_t){-1}))
        return 0;
    if (wall_band_estimate(census->scene, census->level, box, census->band_depths, &share))
        return share > 0 ? share * (double)count_fluid(census, box, tile) : 0;
    Box halves[2];
    halve(box, halves);
    return count_within_depth(census, halves[0], tile) + count_within_depth(census, halves[1], tile);
}

/* `rest` has the box's other counts. */
static int64_t count_band(const Census *census, Box box, const Tile *tile, const Tally *rest)
{
    if (census->band_depths.walls == 0)
        return 0;
    const double near =
        census->scene ? count_within_depth(census, box, tile)
                      : fmin(census->band_depths.ground * (double)rest->tunnel_walls, (double)rest->fluid);
    return size_max(llround(near) - rest->body_walls - rest->tunnel_walls, 0);
}

static Tally count_open(const Census *census, Box box)
{
    const NestLevel *regions = regions_of(census);
    Tally tally = {
        .fluid = region_cells_within(&regions->active, box),
        .owned = region_cells_within(&regions->owned, box),
        .prolonged = region_cells_within(&regions->prolonged, box),
        .parents = region_cells_within(census->parents, box),
        .fitted = count_at_faces(census, census->parents, box, false),
        .tunnel_walls = count_at_faces(census, &regions->active, box, true),
        .bricks = region_cells_within(census->bricks, bricks_of_cells(box)),
    };
    tally.band = count_band(census, box, NULL, &tally);
    return tally;
}

/* The bounds of the active cells in a box that has some. */
static Box active_part(const Census *census, Box box)
{
    const Region *active = &regions_of(census)->active;
    Box bounds = {{INT64_MAX, INT64_MAX, INT64_MAX}, {0}};
    for (int64_t i = -1; region_next_within(active, box, &i);)
        bounds = box_hull(bounds, active->boxes[i]);
    return box_intersection(bounds, box);
}

static Status count_tile(const Census *census, Box box, Tally *tally, Error *error)
{
    const NestLevel *regions = regions_of(census);
    Tile tile;
    tile.box = active_part(census, box);
    TRY(survey_cells(census->scene, census->level, tile.box, tile.kinds, error));
    bool has_fluid[TILE_CELLS] = {0};
    int64_t counts[SURVEY_TUNNEL_WALL + 1];
    tally->fluid = count_kinds(&tile, &regions->active, counts, has_fluid);
    tally->body_walls = counts[SURVEY_BODY_WALL];
    tally->tunnel_walls = counts[SURVEY_TUNNEL_WALL];
    tally->owned = count_kinds(&tile, &regions->owned, counts, NULL);
    tally->prolonged = count_kinds(&tile, &regions->prolonged, counts, NULL);
    tally->parents = count_kinds(&tile, census->parents, counts, NULL);
    tally->fitted = size_min(counts[SURVEY_BODY_WALL] + count_at_faces(census, census->parents, box, false),
                             tally->parents);
    tally->band = count_band(census, tile.box, &tile, tally);
    for (int64_t i = box_cells(bricks_of_cells(tile.box)); i-- > 0;)
        tally->bricks += has_fluid[i];
    return STATUS_OK;
}

static bool is_near_wall(const Census *census, Box box)
{
    Vec3 middle, half;
    for (int axis = 0; axis < 3; axis++) {
        middle.v[axis] = (double)(box.lo[axis] + box.hi[axis]) / 2;
        half.v[axis] = (double)(box_length(box, axis) + 1) / 2;
    }
    return nearest_wall(census->scene, census->level, middle, vec3_length(half)).surface != NO_SURFACE;
}

/* Only an estimate takes a box that is far from any wall to be all alike. */
typedef enum { BOX_EMPTY, BOX_OPEN, BOX_ALIKE, BOX_MIXED } BoxKind;

static BoxKind kind_of(const Census *census, Box box)
{
    if (!region_next_within(&regions_of(census)->active, box, &(int64_t){-1}))
        return BOX_EMPTY;
    if (!census->scene || !survey_may_meet_body(census->scene, census->level, box))
        return BOX_OPEN;
    return census->stratum > 0 && !is_near_wall(census, box) ? BOX_ALIKE : BOX_MIXED;
}

static Status count_box(const Census *census, Box box, BoxKind kind, Tally *tally, Error *error);

static Status count_halves(const Census *census, Box box, Tally *tally, Error *error)
{
    Box halves[2];
    halve(box, halves);
    const BoxKind kinds[2] = {kind_of(census, halves[0]), kind_of(census, halves[1])};
    const bool takes_one =
        box_cells(box) <= census->stratum && kinds[0] == BOX_MIXED && kinds[1] == BOX_MIXED;
    const uint64_t place = (uint64_t)box_offset(box_of_size(grid_of(census)->cells), halves[1].lo);
    for (int half = 0; half < 2; half++) {
        if (takes_one && half != (int)(scramble(place) >> 63))
            continue;
        Tally part;
        TRY(count_box(census, halves[half], kinds[half], &part, error));
        tally_add(tally, &part, takes_one ? 2 : 1);
    }
    return STATUS_OK;
}

static Status count_box(const Census *census, Box box, BoxKind kind, Tally *tally, Error *error)
{
    *tally = (Tally){0};
    if (kind == BOX_MIXED)
        return box_cells(box) <= (census->stratum > 0 ? SAMPLE_CELLS : TILE_CELLS)
                   ? count_tile(census, box, tally, error)
                   : count_halves(census, box, tally, error);
    uint8_t first = SURVEY_FLUID;
    if (kind == BOX_ALIKE)
        TRY(survey_cells(census->scene, census->level, box_round(box.lo, 0), &first, error));
    if (kind != BOX_EMPTY && first != SURVEY_SOLID)
        *tally = count_open(census, box);
    return STATUS_OK;
}

/* In updates of a bulk cell, for one of the level's steps. docs/guide/scaling.md says where they come from.
 */
typedef struct {
    double body_wall, tunnel_wall, band, fine_face, coarse_face, fitted_parent, source, scalar;
} Weights;

static const Weights cpu_weights = {15, 10, 1.5, 8, 12, 90, 5, 2},
                     gpu_weights = {6, 4, 0.6, 3.5, 7, 95, 4, 1.3};

static int64_t cost_of(const Census *census, const Tally *tally)
{
    const Weights *weights = census->is_for_gpu ? &gpu_weights : &cpu_weights;
    const bool is_2d = nest_is_2d(&census->spec->nest);
    const double bulk = (double)(tally->bricks * brick_cells(is_2d) + tally->ghosts);
    const double walls =
        weights->body_wall * (double)tally->body_walls + weights->tunnel_wall * (double)tally->tunnel_walls +
        weights->band * (double)tally->band / wall_model_band_interval(census->spec, census->level);
    const double interfaces = weights->fine_face * (double)tally->prolonged / (is_2d ? 4 : 8) +
                              weights->coarse_face * (double)tally->parents +
                              weights->fitted_parent * (double)tally->fitted;
    const double scalars =
        weights->scalar * scalars_effort(census->spec->scalar_count) * (double)tally->owned;
    return (int64_t)(10 * (bulk + walls + interfaces + weights->source * (double)tally->sources + scalars));
}

Status tally_box(const Census *census, Box box, Tally *tally, Error *error)
{
    box = box_intersection(box, box_of_size(grid_of(census)->cells));
    TRY(count_box(census, box, kind_of(census, box), tally, error));
    tally->cells = region_cells_within(&regions_of(census)->active, box);
    tally->ghosts = count_ghosts(census, box);
    tally->sources = count_sources(census, box);
    tally->cost = cost_of(census, tally);
    return STATUS_OK;
}
