/* A piece is a few long rows, which may lie obliquely across the cells. So it is cut into tiles, and the
 * cells round one tile are fetched at a time. */
#include "output/fields/field_interpolation.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/site.h"
#include "output/fields/field_wall_law.h"

enum { MOST_TILE_POINTS = 1 << 16, MOST_WAITING = 64 };
enum { MARK_GIVEN = MARK_CUT << 6, OUTSIDE = -1 };

/* Where a point lies among the cells of a level's patch. */
typedef struct {
    int level;
    int64_t low[3], high[3];
    double part[3]; /* of the way from the first to the second */
    Vec3 point;     /* in the tunnel */
} Location;

typedef struct {
    FieldCells *cells;
    const FieldFile *file;
    Box piece, tile;
    Box waiting[MOST_WAITING];
    int waiting_count;
    Location *locations;         /* of the tile's points */
    Box needed[NEST_MAX_LEVELS]; /* of each patch */
} Tiles;

static Location locate(const FieldCells *cells, const int64_t index[3])
{
    const Case *spec = cells->run->spec;
    const FieldEntry *entry = cells->entry;
    const int up = spec->dimensions - 1;
    Vec3 point = site_point_to_tunnel(spec, fields_point(entry, index));
    if (entry->above_ground > 0)
        point.v[up] =
            spec->grid.origin.v[up] + scene_ground_at(cells->run->scene, point) + entry->above_ground;
    Location at = {.level = OUTSIDE, .point = point};
    if (!bounds_overlap(bounds_of_grid(&spec->grid), (Bounds){point, point},
                        GRID_TOLERANCE * spec->grid.cell))
        return at;
    at.level =
        entry->level == entry->base_level
            ? entry->level
            : (int)size_min(size_max(nest_level_at(&spec->nest, point), entry->level), entry->base_level);
    while (box_cells(cells->patches[at.level].cells.indices) == 0)
        at.level++;
    const Grid *grid = &spec->nest.grids[at.level];
    const StridedBox *patch = &cells->patches[at.level].cells;
    for (int axis = 0; axis < 3; axis++) {
        const double place = (point.v[axis] - grid_centre(grid, axis, patch->origin[axis])) /
                             (grid->cell * (double)patch->step[axis]);
        const double held = fmin(fmax(place, 0), (double)(patch->indices.hi[axis] - 1));
        at.low[axis] = (int64_t)(held + GRID_TOLERANCE);
        at.part[axis] = held - (double)at.low[axis] > GRID_TOLERANCE ? held - (double)at.low[axis] : 0;
        const bool needs_next = at.part[axis] > 0 || (axis == up && entry->above_ground > 0);
        at.high[axis] = size_min(at.low[axis] + needs_next, patch->indices.hi[axis] - 1);
    }
    return at;
}

/* False if it needs more cells than a fetch can take. */
static bool survey_tile(Tiles *tiles)
{
    const int64_t count = box_cells(tiles->tile);
    if (count > MOST_TILE_POINTS)
        return false;
#pragma omp parallel for if (count > SIZE_WORTH_THREADS)
    for (int64_t i = 0; i < count; i++) {
        int64_t index[3];
        box_cell_at(tiles->tile, i, index);
        tiles->locations[i] = locate(tiles->cells, index);
    }
    memset(tiles->needed, 0, sizeof tiles->needed);
    for (const Location *at = tiles->locations; at < tiles->locations + count; at++) {
        if (at->level == OUTSIDE)
            continue;
        Box *needed = &tiles->needed[at->level];
        const Box own = box_hull(box_round(at->low, 0), box_round(at->high, 0));
        *needed = box_cells(*needed) > 0 ? box_hull(*needed, own) : own;
        if (box_cells(*needed) > tiles->cells->most)
            return false;
    }
    return true;
}

/* It is empty once the piece is done. */
static void take_tile(Tiles *tiles)
{
    if (tiles->waiting_count == 0) {
        tiles->tile = (Box){{0}, {0}};
        memset(tiles->needed, 0, sizeof tiles->needed);
        return;
    }
    tiles->tile = tiles->waiting[--tiles->waiting_count];
    while (!survey_tile(tiles)) {
        int axis = 0;
        for (int other = 1; other < 3; other++)
            axis = box_length(tiles->tile, other) > box_length(tiles->tile, axis) ? other : axis;
        Box *rest = &tiles->waiting[tiles->waiting_count++];
        *rest = tiles->tile;
        tiles->tile.hi[axis] = rest->lo[axis] = (rest->lo[axis] + rest->hi[axis]) / 2;
    }
}

static void mark_given(const FieldCells *cells, Selection selection)
{
    const Region *given = field_cells_given(cells, selection.level);
    for (int64_t i = -1; region_next_within(given, strided_box_span(selection.cells), &i);) {
        Box indices = strided_box_within(selection.cells, given->boxes[i]).indices;
        const Region view = region_view(&indices);
        for (RegionCursor at = {0}; region_next_cell(&view, &at);)
            cells->marks[box_offset(selection.cells.indices, at.cell)] |= MARK_GIVEN;
    }
}

/* Corners have a bit for each axis. */
static int64_t corner_cell(const Location *at, Box fetched, int corner)
{
    int64_t index[3];
    for (int axis = 0; axis < 3; axis++)
        index[axis] = corner >> axis & 1 ? at->high[axis] : at->low[axis];
    return box_offset(fetched, index);
}

static Vec3 corner_centre(const FieldCells *cells, const Location *at, int corner)
{
    Vec3 centre;
    for (int axis = 0; axis < 3; axis++)
        centre.v[axis] = grid_centre(&cells->run->spec->nest.grids[at->level], axis,
                                     strided_box_cell(&cells->patches[at->level].cells, axis,
                                                      corner >> axis & 1 ? at->high[axis] : at->low[axis]));
    return centre;
}

static double trilinear_weight(const Location *at, int corner)
{
    double weight = 1;
    for (int axis = 0; axis < 3; axis++)
        weight *= corner >> axis & 1 ? at->part[axis] : 1 - at->part[axis];
    return weight;
}

/* The ground's solid is a little off its heights, so this takes in cells just above them. */
static bool is_buried(const FieldCells *cells, const Location *at, int corner)
{
    const Case *spec = cells->run->spec;
    const Vec3 centre = corner_centre(cells, at, corner);
    const int up = spec->dimensions - 1;
    return centre.v[up] - spec->grid.origin.v[up] <
           scene_ground_at(cells->run->scene, centre) + spec->grid.cell / 4;
}

/* The cell that says whether the point is in the fluid. Over the ground, a buried one says nothing. */
static int nearest_corner(const FieldCells *cells, const Location *at, Box fetched)
{
    int nearest = 0;
    double greatest = -1;
    for (int corner = 7; corner >= 0; corner--) {
        if (trilinear_weight(at, corner) <= greatest ||
            (cells->entry->above_ground > 0 &&
             !(cells->marks[corner_cell(at, fetched, corner)] & MARK_FLUID) && is_buried(cells, at, corner)))
            continue;
        nearest = corner;
        greatest = trilinear_weight(at, corner);
    }
    return nearest;
}

/* Trilinear over the fluid cells on the nearest one's side of any wall. False in a solid. */
static bool weigh_corners(const FieldCells *cells, const Location *at, Box fetched, double weights[8])
{
    const int nearest = nearest_corner(cells, at, fetched), usable = MARK_FLUID | MARK_GIVEN;
    const uint8_t own = cells->marks[corner_cell(at, fetched, nearest)];
    double total = 0;
    for (int corner = 0; corner < 8; corner++) {
        weights[corner] = (cells->marks[corner_cell(at, fetched, corner)] & usable) == usable
                              ? trilinear_weight(at, corner)
                              : 0;
        for (int axis = 0; axis < 3; axis++) {
            const int side = corner >> axis & 1;
            if (side != (nearest >> axis & 1) && (own & MARK_CUT << (2 * axis + side)))
                weights[corner] = 0;
        }
        total += weights[corner];
    }
    for (int corner = 0; corner < 8; corner++)
        weights[corner] = total > 0 ? weights[corner] / total : corner == nearest;
    return (own & MARK_FLUID) && (total > 0 || (own & MARK_GIVEN));
}

static void apply_wall_law(const FieldCells *cells, const Location *at, const double weights[8],
                           double values[FIELD_KINDS])
{
    const int up = cells->run->spec->dimensions - 1;
    const double wanted = cells->entry->above_ground, ground = at->point.v[up] - wanted;
    double sampled = 0;
    for (int corner = 0; corner < 8; corner++)
        sampled += weights[corner] * fmax(corner_centre(cells, at, corner).v[up] - ground, 0);
    const Vec3 velocity = vec3(values[FIELD_UX], values[FIELD_UY], values[FIELD_UZ]);
    const double factor = field_wall_law_factor(cells->run, at->point, velocity, wanted, sampled);
    for (int kind = FIELD_UX; kind <= FIELD_UYUZ; kind++)
        values[kind] *= kind == FIELD_P ? 1 : kind < FIELD_UXUX ? factor : factor * factor;
}

static void turn_vector(const Vec3 axes[2], double *x, double *y)
{
    const Vec3 turned = vec3_add(vec3_scale(axes[0], *x), vec3_scale(axes[1], *y));
    *x = turned.v[0];
    *y = turned.v[1];
}

/* `axes` are the tunnel's x and y, as the site has them. */
static void turn_to_site(const Vec3 axes[2], double values[FIELD_KINDS])
{
    turn_vector(axes, &values[FIELD_UX], &values[FIELD_UY]);
    turn_vector(axes, &values[FIELD_VORTICITY_X], &values[FIELD_VORTICITY_Y]);
    turn_vector(axes, &values[FIELD_UXUZ], &values[FIELD_UYUZ]);
    double uyux = values[FIELD_UXUY];
    turn_vector(axes, &values[FIELD_UXUX], &values[FIELD_UXUY]);
    turn_vector(axes, &uyux, &values[FIELD_UYUY]);
    turn_vector(axes, &values[FIELD_UXUX], &uyux);
    turn_vector(axes, &values[FIELD_UXUY], &values[FIELD_UYUY]);
}

static bool interpolate(const FieldCells *cells, const Location *at, Box fetched, double values[FIELD_KINDS])
{
    double weights[8];
    if (!weigh_corners(cells, at, fetched, weights))
        return false;
    for (int corner = 0; corner < 8; corner++) {
        double own[FIELD_KINDS] = {0};
        if (weights[corner] == 0)
            continue;
        field_cells_evaluate(cells, corner_cell(at, fetched, corner), own);
        for (int kind = 0; kind < FIELD_KINDS; kind++)
            values[kind] += weights[corner] * own[kind];
    }
    if (cells->entry->above_ground > 0)
        apply_wall_law(cells, at, weights, values);
    return true;
}

/* Those of the tile's points that lie on a level, or OUTSIDE. */
static void fill_points(const Tiles *tiles, int level)
{
    const Case *spec = tiles->cells->run->spec;
    const Vec3 axes[2] = {site_vector_from_tunnel(spec, vec3(1, 0, 0)),
                          site_vector_from_tunnel(spec, vec3(0, 1, 0))};
    const int64_t count = tiles->locations ? box_cells(tiles->tile) : 0;
#pragma omp parallel for if (count > SIZE_WORTH_THREADS)
    for (int64_t i = 0; i < count; i++) {
        if (tiles->locations[i].level != level)
            continue;
        int64_t index[3];
        double values[FIELD_KINDS] = {0};
        const bool is_fluid =
            level != OUTSIDE && interpolate(tiles->cells, &tiles->locations[i], tiles->needed[level], values);
        turn_to_site(axes, values);
        box_cell_at(tiles->tile, i, index);
        field_file_store(tiles->file, box_cells(tiles->piece), box_offset(tiles->piece, index),
                         is_fluid ? values : NULL);
    }
}

static Status fill_tile(const Tiles *tiles, Status status, Error *error)
{
    FieldCells *cells = tiles->cells;
    fill_points(tiles, OUTSIDE);
    for (int level = 0; level < nest_levels(&cells->run->spec->nest); level++) {
        Selection selection = cells->patches[level];
        if (box_cells(selection.cells.indices) == 0)
            continue;
        selection.cells.indices = tiles->needed[level];
        status = field_cells_fetch(cells, selection, status, error);
        if (box_cells(selection.cells.indices) == 0)
            continue;
        mark_given(cells, selection);
        fill_points(tiles, level);
    }
    return status;
}

Status field_interpolate(FieldCells *cells, const FieldFile *file, Box piece, Status status, Error *error)
{
    Tiles tiles = {.cells = cells, .file = file, .piece = piece, .waiting = {piece}};
    if (status == STATUS_OK)
        status = ALLOCATE(tiles.locations, size_min(box_cells(piece), MOST_TILE_POINTS), error);
    tiles.waiting_count = status == STATUS_OK && box_cells(piece) > 0;
    while (comm_sum(cells->run->comm, tiles.waiting_count) > 0) {
        take_tile(&tiles);
        status = fill_tile(&tiles, status, error);
    }
    free(tiles.locations);
    return status;
}
