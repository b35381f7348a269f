#include "geometry/window.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/facet.h"
#include "geometry/links.h"

/* Writes what is found in the grid's cells into the window. */
typedef struct {
    Window *window;
    Box frame; /* the window's cells, moved by whole periods to where they are in the grid */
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

Status window_create(Window *window, Box largest_tile, Error *error)
{
    const int64_t count = box_cells(with_neighbours(largest_tile));
    *window = (Window){.is_blank = true};
    TRY(ALLOCATE(window->marks, count, error));
    TRY(ALLOCATE(window->solid_body, count, error));
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        TRY(ALLOCATE(window->hits[layer], count, error));
    return ALLOCATE(window->winding, count, error);
}

void window_free(Window *window)
{
    free(window->marks);
    free(window->solid_body);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(window->hits[layer]);
    free(window->winding);
    *window = (Window){0};
}

static void mark_solid(Window *window, int64_t offset, uint16_t body)
{
    if (!(window->marks[offset] & MARK_SOLID) || body < window->solid_body[offset])
        window->solid_body[offset] = body;
    window->marks[offset] |= MARK_SOLID;
    window->is_blank = false;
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
                    mark_solid(recorder->window, row + x, recorder->body);
        }
    }
}

static void keep_lesser(Hit *kept, Hit hit)
{
    *kept = hit < *kept ? hit : *kept;
}

static void record_hits(const Recorder *recorder, const int64_t cell[3], const Spokes *spokes)
{
    Window *window = recorder->window;
    const int64_t offset = box_offset(recorder->frame, cell);
    SpokeHits *hits = &window->hits[recorder->layer][offset];
    if (!(window->marks[offset] & 1 << recorder->layer))
        memset(hits, 0xff, sizeof *hits); /* NO_HIT */
    window->marks[offset] |= 1 << recorder->layer;
    window->is_blank = false;
    const int surface = SURFACE_FIRST_BODY + recorder->body;
    for (uint32_t left = spokes->met; left; left &= left - 1) {
        const int link = __builtin_ctz(left);
        keep_lesser(&hits->leaving[link], hit_at(spokes->first[link], surface));
        keep_lesser(&hits->arriving[link], hit_at(FRACTION_UNITS - spokes->last[link], surface));
    }
}

static bool record(void *recorder, Box cells, const Spokes *spokes)
{
    if (spokes->covers_centre)
        record_solids(recorder, cells, NULL);
    if (spokes->met)
        record_hits(recorder, cells.lo, spokes);
    return false;
}

static void record_assembly(Recorder *recorder, const Assembly *assembly, Box cells)
{
    cells = box_intersection(cells, assembly_cells(assembly));
    if (box_cells(cells) == 0)
        return;
    recorder->body = assembly->first_body;
    assembly_wind(assembly, cells, recorder->window->winding);
    record_solids(recorder, cells, recorder->window->winding);
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, cells, &cursor));) {
        Point corner[3];
        surface_corners(&assembly->surface, facet, corner);
        recorder->layer = facet->role == FACET_FILLER ? LAYER_FILLERS : LAYER_WALLS;
        recorder->body = facet->body;
        facet_trace(corner, cells, record, recorder);
    }
}

static void record_scene(Window *window, const Scene *scene, Box frame)
{
    const Box cells = box_intersection(frame, box_of_size(scene->spec->grid.cells));
    if (box_cells(cells) == 0)
        return;
    Recorder recorder = {.window = window, .frame = frame, .layer = LAYER_WALLS};
    for (; recorder.body < scene->spec->body_count; recorder.body++)
        if (!scene->bodies[recorder.body].assembly)
            shape_trace(&scene->bodies[recorder.body].shape, cells, record, &recorder);
    for (int i = 0; i < scene->assembly_count; i++)
        record_assembly(&recorder, &scene->assemblies[i], cells);
}

void window_look(Window *window, const Scene *scene, Box tile)
{
    if (!window->is_blank)
        memset(window->marks, 0, (size_t)box_cells(window->cells));
    window->is_blank = true;
    window->cells = with_neighbours(tile);
    for (int link = 0; scene && link < LINK_COUNT; link++) {
        int64_t period[3];
        if (links_period(&scene->spec->grid, link, period))
            record_scene(window, scene, box_moved(window->cells, period, 1));
    }
}
