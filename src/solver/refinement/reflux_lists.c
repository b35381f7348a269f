/* Finds the links that cross an interface, and the cells that take its defects. */
#include "solver/refinement/reflux.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"
#include "wall_model/wall_model.h"

enum { NO_POOL = -1 };
enum { SUMS_IN_FOLD = 64 }; /* a work item adds them one after another */

/* For one of the two levels. */
typedef struct {
    const Block *block;
    const Walls *walls;
    const Cavities *cavities;
    const int64_t *pools; /* for each component */
    Region cells;         /* those to list */
    uint8_t *inside;      /* a bit for each index that lies in the finer level's extent */
    ItemList *found;      /* for each piece of the voxels */
    int32_t *starts;      /* of each pool's crossings, and their end */
} Search;

typedef struct {
    Crossing crossing;
    int32_t pool;
} FoundCrossing;

static int32_t component_of(const Search *search, const int64_t cell[3])
{
    return cavities_component(search->cavities, search->block->level, cell);
}

/* ---- Sources. Until the pools are numbered, theirs are components. */

/* The fluid among `members` cells from `first` on, which a wall may part. */
static Status add_sources(const Search *search, const int64_t first[3], int members, ItemList *sources,
                          Error *error)
{
    const Block *block = search->block;
    const int64_t index = block_index(block, first);
    int64_t wrapped[3];
    grid_wrap(block->grid, first, wrapped);
    const bool is_open = block_is_fluid(block, index) && !voxel_set_find_cut(&block->cells.voxels, first);
    MassSource source = {(int32_t)index, NO_POOL, block_tag(block, wrapped), 0};
    for (int member = 0; member < members && index != NO_CELL; member++) {
        const int64_t cell[3] = {first[0] + (member & 1), first[1] + (member >> 1 & 1),
                                 first[2] + (member >> 2)};
        if (!block_is_fluid(block, index + brick_member_offset(member)))
            continue;
        const int32_t component = is_open && member > 0 ? source.pool : component_of(search, cell);
        if (source.wanted && component != source.pool)
            TRY(LIST_ADD(sources, source, error));
        source.wanted = (component == source.pool ? source.wanted : 0) | 1U << member;
        source.pool = component;
    }
    return source.wanted ? LIST_ADD(sources, source, error) : STATUS_OK;
}

/* They are the first layer of covered cells, or its children. `counts` gets the rank's own children. */
static Status list_sources(Reflux *reflux, int which, Search *search, int64_t *counts, Error *error)
{
    const Block *block = search->block;
    const Region *covered = block_regions(reflux->blocks[REFLUX_COARSE])->covered;
    const bool is_fine = which == REFLUX_FINE;
    Region *cells = &search->cells;
    ItemList *sources = &reflux->sources[which];
    TRY(region_combine(&covered[0], REGION_DIFFERENCE, &covered[1], cells, error));
    if (is_fine)
        TRY(nest_children(&block->spec->nest, cells, cells, error));
    TRY(block_cells_held_of(&block->cells, cells, cells, error));
    if (is_fine)
        TRY(nest_parents(&block->spec->nest, cells, cells, error));
    for (RegionCursor at = {0}; region_next_cell(cells, &at);) {
        const int64_t side = is_fine ? 2 : 1,
                      first[3] = {side * at.cell[0], side * at.cell[1], side * at.cell[2]};
        int added = sources->count;
        TRY(add_sources(search, first, is_fine ? block_children(block) : 1, sources, error));
        for (; is_fine && added < sources->count && region_contains(&block->cells.own, first); added++) {
            const MassSource *source = (const MassSource *)sources->items + added;
            counts[source->pool] += __builtin_popcount(source->wanted);
        }
    }
    return STATUS_OK;
}

/* Replaces each component's count of sources by its pool. */
static Status number_pools(Reflux *reflux, int64_t *counts, int32_t components, Error *error)
{
    for (int32_t i = 0; i < components; i++) {
        if (counts[i] > 0) {
            const Number share = number_from(1 / (double)counts[i], reflux->blocks[REFLUX_FINE]->precision);
            TRY(LIST_ADD(&reflux->shares, share, error));
        }
        counts[i] = counts[i] > 0 ? reflux->shares.count - 1 : NO_POOL;
    }
    reflux->pools = reflux->shares.count;
    for (ItemList *list = reflux->sources; list < reflux->sources + 2; list++) {
        MassSource *sources = list->items;
        int kept = 0;
        for (int i = 0; i < list->count; i++) {
            sources[kept] = sources[i];
            sources[kept].pool = (int32_t)counts[sources[i].pool];
            kept += sources[kept].pool != NO_POOL;
        }
        list->count = kept;
    }
    return STATUS_OK;
}

/* ---- Crossings. */

/* Those that end in fluid on the interface's other side. A link through a face of the tunnel leads to the
 * cell that a ghost there would stand for. */
static uint32_t crossing_links(const Search *search, const int64_t cell[3], bool starts_inside)
{
    const Block *block = search->block;
    const Neighbourhood around = block_neighbourhood(block, cell);
    uint32_t links = 0;
    for (int link = 0; link < LINKS; link++) {
        int offset[3];
        for (int axis = 0; axis < 3; axis++) {
            const int64_t end = cell[axis] + link_step(link, axis);
            const bool has_ghost =
                block->grid->faces[axis][0] != FACE_PERIODIC && (end < 0 || end >= block->grid->cells[axis]);
            offset[axis] = has_ghost || (axis == 2 && block->is_2d) ? 0 : link_step(link, axis);
        }
        const int64_t index = block_neighbour(block, &around, offset);
        links |= (uint32_t)(block_is_fluid(block, index) && is_marked(search->inside, index) != starts_inside)
                 << link;
    }
    return links;
}

/* A moving no-slip face closes none, since its motion carries the link's share of a uniform wind. */
static uint32_t closed_links(const Block *block, const int64_t cell[3])
{
    const CutCell *cut = voxel_set_find_cut(&block->cells.voxels, cell);
    uint32_t links = cut ? cut->cut : 0;
    for (int link = 0; link < LINKS && cut && !wall_model_is_used(block->spec); link++) {
        const int surface = cut->surface[link];
        if ((links >> link & 1) && surface < SURFACE_FIRST_BODY &&
            block->grid->faces[surface / 2][surface % 2] == FACE_MOVING)
            links &= ~(UINT32_C(1) << link);
    }
    return links;
}

static Status add_crossings(const Search *search, const int64_t cell[3], ItemList *found, Error *error)
{
    const int64_t index = block_index(search->block, cell);
    if (!block_is_fluid(search->block, index))
        return STATUS_OK;
    const bool leaves = is_marked(search->inside, index);
    const uint32_t links = crossing_links(search, cell, leaves),
                   direction = (uint32_t)leaves << LEAVES_EXTENT;
    const uint32_t open = links & ~closed_links(search->block, cell);
    FoundCrossing listed = {{(int32_t)index, open | direction},
                            (int32_t)search->pools[component_of(search, cell)]};
    if (listed.pool == NO_POOL)
        return STATUS_OK;
    if (open)
        TRY(LIST_ADD(found, listed, error));
    const ControlVolume *volume = walls_kept_volume(search->walls, index);
    for (int link = 0; link < LINKS && volume; link++) {
        listed.crossing.paths = volume->apertures[link] | UINT32_C(1) << IS_APERTURE | direction;
        if ((links >> link & 1) && volume->apertures[link] != NO_APERTURE)
            TRY(LIST_ADD(found, listed, error));
    }
    return STATUS_OK;
}

static int compare_crossings(const void *first, const void *second)
{
    return ((const FoundCrossing *)first)->crossing.cell - ((const FoundCrossing *)second)->crossing.cell;
}

static Status search_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Box whole = search->block->cells.voxels.pieces[piece].box;
    ItemList *found = &search->found[piece];
    for (int64_t i = -1; region_next_within(&search->cells, whole, &i);) {
        Box box = box_intersection(search->cells.boxes[i], whole);
        const Region view = region_view(&box);
        for (RegionCursor at = {0}; region_next_cell(&view, &at);)
            TRY(add_crossings(search, at.cell, found, error));
    }
    if (found->count > 0)
        qsort(found->items, (size_t)found->count, sizeof(FoundCrossing), compare_crossings);
    return STATUS_OK;
}

/* The cells beside the interface are those within one of both sides. */
static Status find_crossings(Search *search, const Region *extent, Error *error)
{
    const Block *block = search->block;
    Region outside = {0};
    TRY(block_allocate_marks(block, &search->inside, error));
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
    return block_cells_visit(&block->cells, search_piece, search, error);
}

/* A counting sort by pool, in which starts[pool + 1] passes from that pool's start to its end. */
static Status list_crossings(Search *search, int pools, ItemList *crossings, Error *error)
{
    const ItemList *end = search->found + search->block->cells.voxels.count;
    TRY(ALLOCATE(search->starts, pools + 2, error));
    for (const ItemList *found = search->found; found < end; found++) {
        for (int i = 0; i < found->count; i++) {
            const FoundCrossing *cell = (const FoundCrossing *)found->items + i;
            search->starts[cell->pool + 2]++;
            TRY(LIST_ADD(crossings, cell->crossing, error));
        }
    }
    for (int pool = 0; pool < pools; pool++)
        search->starts[pool + 2] += search->starts[pool + 1];
    for (const ItemList *found = search->found; found < end; found++) {
        for (int i = 0; i < found->count; i++) {
            const FoundCrossing *cell = (const FoundCrossing *)found->items + i;
            ((Crossing *)crossings->items)[search->starts[cell->pool + 1]++] = cell->crossing;
        }
    }
    return STATUS_OK;
}

/* ---- Sums. */

static Status add_spans(ItemList *spans, int64_t first, int64_t end, int64_t parts, Error *error)
{
    for (int64_t i = 0; i < parts; i++) {
        const int64_t length = size_divide_up(end - first, parts);
        const ListSpan span = {(int32_t)size_min(first + i * length, end),
                               (int32_t)size_min(first + (i + 1) * length, end)};
        TRY(LIST_ADD(spans, span, error));
    }
    return STATUS_OK;
}

static Status cut_spans(Reflux *reflux, const Search searches[2], Error *error)
{
    const DeviceTraits *traits = device_traits(searches->block->device);
    const int64_t width = traits->row_width, most_teams = size_divide_up(traits->busy_items, width);
    const int64_t length =
        size_round_up(reflux->crossings[REFLUX_FINE].count / most_teams + 1, width * traits->lanes);
    const int64_t items = reflux->crossings[REFLUX_FINE].count / length * width;
    reflux->first_fold = (items <= SUMS_IN_FOLD) + (items <= (int64_t)SUMS_IN_FOLD * SUMS_IN_FOLD);
    for (int pool = 0; pool < reflux->pools; pool++) {
        const int32_t *fine = &searches[REFLUX_FINE].starts[pool],
                      *coarse = &searches[REFLUX_COARSE].starts[pool];
        const int64_t teams = size_divide_up(size_max(fine[1] - fine[0], coarse[1] - coarse[0]), length);
        int64_t first = reflux->spans[REFLUX_FINE].count * width, count = teams * width;
        TRY(add_spans(&reflux->spans[REFLUX_FINE], fine[0], fine[1], teams, error));
        TRY(add_spans(&reflux->spans[REFLUX_COARSE], coarse[0], coarse[1], teams, error));
        for (int i = reflux->first_fold; i < REFLUX_FOLDS; i++) {
            const int64_t parts = i + 1 < REFLUX_FOLDS ? size_divide_up(count, SUMS_IN_FOLD) : 1;
            TRY(add_spans(&reflux->folds[i], first, first + count, parts, error));
            first = reflux->folds[i].count - parts;
            count = parts;
        }
    }
    return STATUS_OK;
}

#define LISTS_OF(reflux)                                                                                     \
    {                                                                                                        \
        &(reflux)->crossings[0], &(reflux)->crossings[1], &(reflux)->spans[0], &(reflux)->spans[1],          \
            &(reflux)->folds[0], &(reflux)->folds[1], &(reflux)->folds[2], &(reflux)->sources[0],            \
            &(reflux)->sources[1], &(reflux)->shares                                                         \
    }

static Status upload(Reflux *reflux, Error *error)
{
    const Block *block = reflux->blocks[REFLUX_FINE];
    Device *device = block->device;
    const int64_t sum = sizeof(ExactSum),
                  items = (int64_t)reflux->spans[REFLUX_FINE].count * device_traits(device)->row_width;
    ItemList *lists[] = LISTS_OF(reflux);
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], device, error));
    for (int i = reflux->first_fold; i <= REFLUX_FOLDS; i++)
        TRY(device_allocate(device, (i > reflux->first_fold ? reflux->folds[i - 1].count : items) * sum, NULL,
                            &reflux->sums[i], error));
    return block->comm->size > 1
               ? device_allocate_staging(device, reflux->pools * sum, &reflux->shared, error)
               : STATUS_OK;
}

static Status list_pools(Reflux *reflux, Search searches[2], int64_t *counts, Error *error)
{
    TRY(number_pools(reflux, counts, searches->cavities->count, error));
    for (int which = 0; which < 2; which++) {
        const NestLevel *regions = block_regions(reflux->blocks[which]);
        searches[which].pools = counts;
        TRY(find_crossings(&searches[which], which == REFLUX_FINE ? &regions->extent : &regions->covered[0],
                           error));
        TRY(list_crossings(&searches[which], reflux->pools, &reflux->crossings[which], error));
    }
    TRY(cut_spans(reflux, searches, error));
    return upload(reflux, error);
}

static void search_free(Search *search)
{
    for (int64_t piece = 0; search->found && piece < search->block->cells.voxels.count; piece++)
        item_list_free(&search->found[piece], search->block->device);
    free(search->found);
    free(search->inside);
    free(search->starts);
    region_free(&search->cells);
}

Status reflux_create(Reflux *reflux, const Cavities *cavities, int level, const Walls *walls[2], Error *error)
{
    const Comm *comm = cavities->blocks[level]->comm;
    reflux->blocks[REFLUX_FINE] = cavities->blocks[level];
    reflux->blocks[REFLUX_COARSE] = cavities->blocks[level + 1];
    Search searches[2];
    int64_t *counts;
    Status status = ALLOCATE(counts, cavities->count, error);
    for (int which = 0; which < 2; which++) {
        searches[which] =
            (Search){.block = reflux->blocks[which], .walls = walls[which], .cavities = cavities};
        if (status == STATUS_OK)
            status = list_sources(reflux, which, &searches[which], counts, error);
    }
    status = comm_agree(comm, status, error);
    if (status == STATUS_OK) {
        comm_total(comm, counts, cavities->count);
        comm_broadcast(comm, counts, cavities->count * (int64_t)sizeof *counts);
        status = comm_agree(comm, list_pools(reflux, searches, counts, error), error);
    }
    for (int which = 0; which < 2; which++)
        search_free(&searches[which]);
    free(counts);
    return status;
}

void reflux_free(Reflux *reflux)
{
    if (!reflux->blocks[REFLUX_FINE])
        return;
    Device *device = reflux->blocks[REFLUX_FINE]->device;
    ItemList *lists[] = LISTS_OF(reflux);
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], device);
    for (int i = 0; i <= REFLUX_FOLDS; i++)
        device_release(device, &reflux->sums[i]);
    device_release_staging(device, &reflux->shared);
}
