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

Status voxel_tile_create(VoxelTile *voxel_tile, Box largest_tile, Error *error)
{
    const int64_t count = box_cells(with_neighbours(largest_tile));
    *voxel_tile = (VoxelTile){.is_blank = true};
    TRY(ALLOCATE(voxel_tile->marks, count, error));
    TRY(ALLOCATE(voxel_tile->solid_body, count, error));
    for (int layer = 0; layer < LAYER_COUNT; layer++)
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

static bool record(void *recorder, Box cells, const HalfLinks *half_links)
{
    if (half_links->covers_centre)
        record_solids(recorder, cells, NULL);
    if (half_links->met)
        record_hits(recorder, cells.lo, half_links);
    return false;
}

static void record_assembly(Recorder *recorder, const Assembly *assembly, Box cells)
{
    cells = box_intersection(cells, assembly_cells(assembly));
    if (box_cells(cells) == 0)
        return;
    recorder->body = assembly->first_body;
    assembly_winding(assembly, cells, recorder->voxel_tile->winding);
    record_solids(recorder, cells, recorder->voxel_tile->winding);
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, cells, &cursor));) {
        Point corner[3];
        facet_corners(&assembly->surface, facet, corner);
        recorder->layer = facet->role == FACET_FILLER ? LAYER_FILLERS : LAYER_WALLS;
        recorder->body = facet->body;
        facet_trace(corner, cells, record, recorder);
    }
}

static void record_scene(VoxelTile *voxel_tile, const Scene *scene, Box frame)
{
    const Box cells = box_intersection(frame, box_of_size(scene->spec->grid.cells));
    if (box_cells(cells) == 0)
        return;
    Recorder recorder = {.voxel_tile = voxel_tile, .frame = frame, .layer = LAYER_WALLS};
    for (; recorder.body < scene->spec->body_count; recorder.body++)
        if (!scene->bodies[recorder.body].assembly)
            shape_trace(&scene->bodies[recorder.body].shape, cells, record, &recorder);
    for (int i = 0; i < scene->assembly_count; i++)
        record_assembly(&recorder, &scene->assemblies[i], cells);
}

void voxel_tile_trace(VoxelTile *voxel_tile, const Scene *scene, Box tile)
{
    if (!voxel_tile->is_blank)
        memset(voxel_tile->marks, 0, (size_t)box_cells(voxel_tile->cells));
    voxel_tile->is_blank = true;
    voxel_tile->cells = with_neighbours(tile);
    for (int link = 0; scene && link < LINK_COUNT; link++) {
        int64_t period[3];
        if (links_period(&scene->spec->grid, link, period))
            record_scene(voxel_tile, scene, box_moved(voxel_tile->cells, period, 1));
    }
}
