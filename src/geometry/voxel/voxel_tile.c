#include "geometry/voxel/voxel_tile.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/intersect/facet.h"
#include "geometry/voxel/links.h"

/* Writes what is found in the grid's cells into the voxel tile. */
typedef struct {
    VoxelTile *voxel_tile;
    Box frame; /* the voxel tile's cells, moved by whole periods to where they are in the grid */
    PointGrid point_grid;
    bool is_2d;
    Layer layer;
    uint16_t body;
} Recorder;

static Box with_neighbours(Box tile)
{
    for (int axis = 0; axis < 3; axis++) {
        tile.lo[axis]--;
        tile.hi[axis]++;
    }
    return tile;
}

Status voxel_tile_create(VoxelTile *voxel_tile, Box within, bool is_survey, Error *error)
{
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= size_min(box_length(within, axis), TILE_SIDE) + 2;
    *voxel_tile = (VoxelTile){.is_blank = true};
    TRY(ALLOCATE(voxel_tile->marks, count, error));
    TRY(ALLOCATE(voxel_tile->solid_body, count, error));
    for (int layer = 0; layer < LAYER_COUNT && !is_survey; layer++)
        TRY(ALLOCATE(voxel_tile->hits[layer], count, error));
    return ALLOCATE(voxel_tile->winding, count, error);
}

void voxel_tile_free(VoxelTile *voxel_tile)
{
    free(voxel_tile->marks);
    free(voxel_tile->solid_body);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(voxel_tile->hits[layer]);
    free(voxel_tile->winding);
    *voxel_tile = (VoxelTile){0};
}

bool voxel_tile_next(Box box, Box *tile)
{
    int turning = box_cells(*tile) == 0 ? 3 : 0;
    while (turning < 3 && tile->hi[turning] == box.hi[turning])
        if (++turning == 3)
            return false;
    for (int axis = 0; axis < 3 && axis <= turning; axis++) {
        tile->lo[axis] = axis == turning ? tile->hi[axis] : box.lo[axis];
        tile->hi[axis] = size_min((tile->lo[axis] | (TILE_SIDE - 1)) + 1, box.hi[axis]);
    }
    return box_cells(box) > 0;
}

static void mark_solid(VoxelTile *voxel_tile, int64_t offset, uint16_t body)
{
    if (!(voxel_tile->marks[offset] & MARK_SOLID) || body < voxel_tile->solid_body[offset])
        voxel_tile->solid_body[offset] = body;
    voxel_tile->marks[offset] |= MARK_SOLID;
    voxel_tile->is_blank = false;
}

/* All of the cells, or those with a winding number if there are any. */
static void record_solids(const Recorder *recorder, Box cells, const int32_t *winding)
{
    const int64_t length = box_length(cells, 0);
    for (int64_t z = cells.lo[2]; z < cells.hi[2]; z++) {
        for (int64_t y = cells.lo[1]; y < cells.hi[1]; y++) {
            const int64_t first[3] = {cells.lo[0], y, z};
            const int64_t row = box_offset(recorder->frame, first), own_row = box_offset(cells, first);
            for (int64_t x = 0; x < length; x++)
                if (!winding || winding[own_row + x] != 0)
                    mark_solid(recorder->voxel_tile, row + x, recorder->body);
        }
    }
}

static void keep_lesser(Hit *kept, Hit hit)
{
    *kept = hit < *kept ? hit : *kept;
}

static void record_hits(const Recorder *recorder, const int64_t cell[3], const HalfLinks *half_links)
{
    VoxelTile *voxel_tile = recorder->voxel_tile;
    const int64_t offset = box_offset(recorder->frame, cell);
    HalfLinkHits *hits = &voxel_tile->hits[recorder->layer][offset];
    if (!(voxel_tile->marks[offset] & 1 << recorder->layer))
        memset(hits, 0xff, sizeof *hits); /* NO_HIT */
    voxel_tile->marks[offset] |= 1 << recorder->layer;
    voxel_tile->is_blank = false;
    const int surface = SURFACE_FIRST_BODY + recorder->body;
    for (uint32_t left = half_links->met; left; left &= left - 1) {
        const int link = __builtin_ctz(left);
        keep_lesser(&hits->leaving[link], hit_at(half_links->first[link], surface));
        keep_lesser(&hits->arriving[link], hit_at(FRACTION_UNITS - half_links->last[link], surface));
    }
}

/* A wall that cuts a link along an axis nearly always cuts one of each cell that is next to both its ends. */
static void record_near_cuts(const Recorder *recorder, const int64_t cell[3], uint32_t met)
{
    for (int face = 0; face < (recorder->is_2d ? 4 : 6) && recorder->layer == LAYER_WALLS; face++) {
        if (!(met >> link_towards(face / 2, face % 2) & 1))
            continue;
        Box near = box_round(cell, 1);
        near.lo[face / 2] += face % 2;
        near.hi[face / 2] -= 1 - face % 2;
        near = box_intersection(near, recorder->frame);
        recorder->voxel_tile->is_blank = false;
        for (int64_t z = near.lo[2]; z < near.hi[2]; z++) {
            for (int64_t y = near.lo[1]; y < near.hi[1]; y++) {
                uint8_t *row =
                    recorder->voxel_tile->marks + box_offset(recorder->frame, (int64_t[]){near.lo[0], y, z});
                for (int64_t x = 0; x < near.hi[0] - near.lo[0]; x++)
                    row[x] |= MARK_NEAR_CUT;
            }
        }
    }
}

static bool is_surveying(const Recorder *recorder)
{
    return !recorder->voxel_tile->hits[LAYER_WALLS];
}

static bool record(void *recorder, Box cells, const HalfLinks *half_links)
{
    if (half_links->covers_centre)
        record_solids(recorder, cells, NULL);
    if (half_links->met && is_surveying(recorder))
        record_near_cuts(recorder, cells.lo, half_links->met);
    else if (half_links->met)
        record_hits(recorder, cells.lo, half_links);
    return false;
}

static bool holds_cell(const Assembly *assembly, const PointGrid *grid, const int64_t cell[3])
{
    int32_t winding;
    assembly_winding(assembly, grid, box_round(cell, 0), &winding);
    return winding != 0;
}

/* Without a voxel tile to write to, this and those below stop and return true at the first body that may meet
 * the cells. */
static bool record_assembly(Recorder *recorder, const Assembly *assembly, Box cells)
{
    const PointGrid *grid = &recorder->point_grid;
    const Box span = point_grid_span(grid, cells);
    const bool has_surface = assembly_next_facet(assembly, span, &(FacetCursor){0});
    if (!has_surface && !holds_cell(assembly, grid, cells.lo))
        return false;
    if (!recorder->voxel_tile)
        return true;
    if (has_surface)
        assembly_winding(assembly, grid, cells, recorder->voxel_tile->winding);
    record_solids(recorder, cells, has_surface ? recorder->voxel_tile->winding : NULL);
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, span, &cursor));) {
        Point corner[3];
        facet_corners(&assembly->surface, facet, corner);
        recorder->layer = facet->role == FACET_FILLER ? LAYER_FILLERS : LAYER_WALLS;
        recorder->body = facet->body;
        if (is_surveying(recorder))
            facet_trace_axes(corner, grid, cells, record, recorder);
        else
            facet_trace(corner, grid, cells, record, recorder);
    }
    return false;
}

static bool record_body(Recorder *recorder, const SceneBody *body, Box cells)
{
    if (body->assembly) {
        cells = box_intersection(cells, assembly_cells(body->assembly, &recorder->point_grid));
        return box_cells(cells) > 0 && record_assembly(recorder, body->assembly, cells);
    }
    const Shape shape = shape_on_level(body->shape, &recorder->point_grid);
    if (!recorder->voxel_tile)
        return shape_clearance(&shape, cells_middle(cells)) <= 1 + vec3_length(cells_half_size(cells));
    return shape_trace(&shape, is_surveying(recorder) ? LINKS_ALONG_AXES : LINKS_ALL, cells, record,
                       recorder);
}

static bool record_bodies(Recorder *recorder, const Scene *scene, Box cells)
{
    const PointGrid *grid = &recorder->point_grid;
    const double reach = point_grid_scale(grid) * (double)box_length(cells, cells_longest_axis(cells)) / 2;
    uint16_t near[CASE_MAX_BODIES];
    const int count =
        broad_phase_find(&scene->broad_phase, point_grid_to_finest(grid, cells_middle(cells)), reach, near);
    for (int i = 0; i < count; i++) {
        recorder->layer = LAYER_WALLS;
        recorder->body = near[i];
        if (record_body(recorder, &scene->bodies[near[i]], cells))
            return true;
    }
    return false;
}

static bool record_scene(VoxelTile *voxel_tile, const Scene *scene, int level, Box frame)
{
    const Grid *grid = &scene->spec->nest.grids[level];
    Recorder recorder = {
        .voxel_tile = voxel_tile, .point_grid = scene_point_grid(scene, level), .is_2d = grid_is_2d(grid)};
    for (int link = 0; link < LINK_COUNT && scene->spec->body_count > 0; link++) {
        int64_t period[3];
        if (!links_period(grid, link, period))
            continue;
        recorder.frame = box_moved(frame, period, 1);
        const Box cells = box_intersection(recorder.frame, box_of_size(grid->cells));
        if (box_cells(cells) > 0 && record_bodies(&recorder, scene, cells))
            return true;
    }
    return false;
}

void voxel_tile_trace(VoxelTile *voxel_tile, const Scene *scene, int level, Box tile)
{
    if (!voxel_tile->is_blank)
        memset(voxel_tile->marks, 0, (size_t)box_cells(voxel_tile->cells));
    voxel_tile->is_blank = true;
    voxel_tile->cells = with_neighbours(tile);
    record_scene(voxel_tile, scene, level, voxel_tile->cells);
}

bool voxel_tile_may_meet_body(const Scene *scene, int level, Box tile)
{
    return record_scene(NULL, scene, level, with_neighbours(tile));
}

void voxel_tile_gather_marks(const VoxelTile *voxel_tile, const int64_t first[3], uint8_t gathered[TILE_SIDE])
{
    const int64_t row_stride = box_length(voxel_tile->cells, 0),
                  layer_stride = row_stride * box_length(voxel_tile->cells, 1);
    const uint8_t *marks = voxel_tile->marks + box_offset(voxel_tile->cells, first) - 1;
    uint8_t band[TILE_SIDE + 2] = {0};
    for (int i = 0; i < 9 && !voxel_tile->is_blank; i++) {
        const uint8_t *row = marks + (i % 3 - 1) * row_stride + (i / 3 - 1) * layer_stride;
#pragma omp simd
        for (int64_t x = 0; x < row_stride; x++)
            band[x] |= row[x];
    }
    for (int x = 0; x < TILE_SIDE; x++)
        gathered[x] = band[x] | band[x + 1] | band[x + 2];
}
