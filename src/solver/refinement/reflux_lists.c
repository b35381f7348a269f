/* Finds the links that cross an interface, and the cells that take its defect. */
#include "solver/refinement/reflux.h"

#include <stdlib.h>

#include "base/memory.h"

/* For one of the two levels. */
typedef struct {
    const Block *block;
    const Cavities *cavities;
    Pool pool;
    Region cells;    /* those to list */
    uint8_t *inside; /* a bit for each index that lies in the finer level's extent */
    ItemList *found; /* for each piece of the voxels */
} Search;

static bool is_in_pool(const Search *search, const int64_t cell[3])
{
    return cavities_hold(search->cavities, search->block->level, cell) == (search->pool == POOL_SEALED);
}

static bool is_inside(const Search *search, int64_t index)
{
    return search->inside[index / 8] >> index % 8 & 1;
}

/* A link through a face of the tunnel leads to the cell that a ghost there would stand for. That holds at a
 * moving wall too, whose motion carries the link's share of a uniform wind. */
static uint32_t crossing_links(const Search *search, const int64_t cell[3], bool starts_inside)
{
    const Block *block = search->block;
    const CutCell *cut = voxel_set_find_cut(&block->cells.voxels, cell);
    const Neighbourhood around = block_neighbourhood(block, cell);
    uint32_t links = 0;
    for (int link = 0; link < LINKS; link++) {
        const int surface = cut && cut->cut >> link & 1 ? cut->surface[link] : -1;
        if (surface >= SURFACE_FIRST_BODY ||
            (surface >= 0 && block->grid->faces[surface / 2][surface % 2] != FACE_MOVING))
            continue;
        int offset[3];
        for (int axis = 0; axis < 3; axis++) {
            const int64_t end = cell[axis] + link_step(link, axis);
            const bool has_ghost =
                block->grid->faces[axis][0] != FACE_PERIODIC && (end < 0 || end >= block->grid->cells[axis]);
            offset[axis] = has_ghost || (axis == 2 && block->is_2d) ? 0 : link_step(link, axis);
        }
        const int64_t index = block_neighbour(block, &around, offset);
        links |= (uint32_t)(block_is_fluid(block, index) && is_inside(search, index) != starts_inside)
                 << link;
    }
    return links;
}

static int compare_crossings(const void *first, const void *second)
{
    return ((const Crossing *)first)->cell - ((const Crossing *)second)->cell;
}

static Status search_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Box whole = search->block->cells.voxels.pieces[piece].box;
    ItemList *found = &search->found[piece];
    for (int64_t i = -1; region_next_within(&search->cells, whole, &i);) {
        Box box = box_intersection(search->cells.boxes[i], whole);
        const Region view = region_view(&box);
        for (RegionCursor at = {0}; region_next_cell(&view, &at);) {
            const int64_t index = block_index(search->block, at.cell);
            if (!block_is_fluid(search->block, index) || !is_in_pool(search, at.cell))
                continue;
            const uint32_t links = crossing_links(search, at.cell, is_inside(search, index));
            const Crossing crossing = {(int32_t)index, links | (uint32_t)is_inside(search, index)
                                                                   << LEAVES_EXTENT};
            if (links)
                TRY(LIST_ADD(found, crossing, error));
        }
    }
    if (found->count > 0)
        qsort(found->items, (size_t)found->count, sizeof(Crossing), compare_crossings);
    return STATUS_OK;
}

/* The cells beside the interface are those within one of both sides. */
static Status list_crossings(Search *search, const Region *extent, ItemList *crossings, Error *error)
{
    const Block *block = search->block;
    Region outside = {0};
    TRY(ALLOCATE(search->inside, size_divide_up(block->view_count, 8), error));
    TRY(ALLOCATE(search->found, block->cells.voxels.count, error));
    TRY(block_cells_held_of(&block->cells, extent, &search->cells, error));
    block_mark(block, &search->cells, search->inside);
    Status status = region_combine(&block->cells.held, REGION_DIFFERENCE, &search->cells, &outside, error);
    Region *sides[] = {&search->cells, &outside};
    for (int i = 0; i < COUNT_OF(sides) && status == STATUS_OK; i++)
        status = region_dilate(sides[i], (int64_t[]){1, 1, !block->is_2d}, sides[i], error);
    if (status == STATUS_OK)
        status = region_combine(&search->cells, REGION_INTERSECTION, &outside, &search->cells, error);
    region_free(&outside);
    TRY(status);
    TRY(region_combine(&search->cells, REGION_INTERSECTION, &block->cells.own, &search->cells, error));
    TRY(block_cells_visit(&block->cells, search_piece, search, error));
    for (const ItemList *found = search->found; found < search->found + block->cells.voxels.count; found++)
        for (int i = 0; i < found->count; i++)
            TRY(LIST_ADD(crossings, ((const Crossing *)found->items)[i], error));
    return STATUS_OK;
}

/* `search->cells` are the first layer of covered cells, and a source is one of them, or its children. */
static Status list_sources(Reflux *reflux, int which, Search *search, int64_t *own_cells, Error *error)
{
    const Block *block = search->block;
    const int64_t side = which == REFLUX_FINE ? 2 : 1;
    for (RegionCursor at = {0}; region_next_cell(&search->cells, &at);) {
        const int64_t first[3] = {side * at.cell[0], side * at.cell[1], side * at.cell[2]},
                      index = block_index(block, first);
        int64_t wrapped[3];
        grid_wrap(block->grid, first, wrapped);
        MassSource source = {(int32_t)index, block_tag(block, wrapped), 0};
        for (int member = 0; index != NO_CELL && member < (side > 1 ? block_children(block) : 1); member++) {
            const int64_t cell[3] = {first[0] + (member & 1), first[1] + (member >> 1 & 1),
                                     first[2] + (member >> 2)};
            source.wanted |= (uint32_t)(block_is_fluid(block, index + brick_member_offset(member)) &&
                                        is_in_pool(search, cell))
                             << member;
        }
        if (!source.wanted)
            continue;
        TRY(LIST_ADD(&reflux->sources[which], source, error));
        if (side > 1 && region_contains(&block->cells.own, first))
            *own_cells += __builtin_popcount(source.wanted);
    }
    return STATUS_OK;
}

static Status list_level(Reflux *reflux, int which, Search *search, int64_t *own_cells, Error *error)
{
    const Nest *nest = &search->block->spec->nest;
    const Region *covered = block_regions(reflux->blocks[REFLUX_COARSE])->covered;
    Region *cells = &search->cells;
    TRY(list_crossings(search, which == REFLUX_FINE ? &block_regions(search->block)->extent : covered,
                       &reflux->crossings[which], error));
    TRY(region_combine(&covered[0], REGION_DIFFERENCE, &covered[1], cells, error));
    if (which == REFLUX_FINE)
        TRY(nest_children(nest, cells, cells, error));
    TRY(block_cells_held_of(&search->block->cells, cells, cells, error));
    if (which == REFLUX_FINE)
        TRY(nest_parents(nest, cells, cells, error));
    TRY(list_sources(reflux, which, search, own_cells, error));
    TRY(item_list_upload(&reflux->crossings[which], search->block->device, error));
    return item_list_upload(&reflux->sources[which], search->block->device, error);
}

Status reflux_list_cells(Reflux *reflux, int which, const Cavities *cavities, Pool pool, int64_t *own_sources,
                         Error *error)
{
    Search search = {.block = reflux->blocks[which], .cavities = cavities, .pool = pool};
    const Status status = list_level(reflux, which, &search, own_sources, error);
    for (int64_t piece = 0; search.found && piece < search.block->cells.voxels.count; piece++)
        item_list_free(&search.found[piece], search.block->device);
    free(search.found);
    free(search.inside);
    region_free(&search.cells);
    return status;
}
