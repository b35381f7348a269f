#include "solver/boundary/walls.h"

#include <stdlib.h>

#include "base/memory.h"
#include "interface/wall_share.h"
#include "solver/block/scalar_bits.h"
#include "solver/boundary/wall_motion.h"
#include "wall_model/wall_model.h"

_Static_assert((int)LINKS == LINK_COUNT && 2 * HALF_LINK == FRACTION_UNITS,
               "kernels and geometry must agree");

/* One of the block's own wall cells. */
typedef struct {
    Neighbourhood around;
    int32_t frames;
    int32_t cut_cell; /* among its piece's */
    WallRole role;
    BlockPart part;
    bool is_sealed;
} FoundCell;

/* What threads find in one piece of the voxels. */
typedef struct {
    ItemList cells;
    WallFrames fitted; /* none with resolved walls */
} Found;

typedef struct {
    const Block *block;
    const Cavities *cavities;
    Found *pieces;
} Search;

/* Lanes wait for the cell with the most link groups, so those with equally many go together. */
static int compare_cells(const void *first, const void *second)
{
    const FoundCell *a = first, *b = second;
    if (a->frames != b->frames)
        return a->frames - b->frames;
    return (a->around.index > b->around.index) - (a->around.index < b->around.index);
}

static Status search_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Block *block = search->block;
    const Voxels *voxels = &block->cells.voxels.pieces[piece];
    Found *found = &search->pieces[piece];
    for (int32_t i = 0; i < voxels->cut_count; i++) {
        const CutCell *cut = &voxels->cut_cells[i];
        if (!region_contains(&block->cells.own, cut->cell))
            continue;
        const Neighbourhood around = block_neighbourhood(block, cut->cell);
        const FoundCell cell = {around,
                                0,
                                i,
                                wall_role_of(&block->spec->nest, block->level, cut->cell),
                                block_part_of(block, cut->cell, around.index),
                                cavities_are_sealed(search->cavities, block->level, cut)};
        TRY(LIST_ADD(&found->cells, cell, error));
    }
    if (found->cells.count == 0)
        return STATUS_OK;
    TRY(wall_model_find_frames(block->spec, block->scene, block->level, voxels, &found->fitted, error));
    FoundCell *cells = found->cells.items;
    for (int i = 0; i < found->cells.count && found->fitted.first; i++) {
        const int64_t *first = found->fitted.first + cells[i].cut_cell;
        cells[i].frames = (int32_t)(first[1] - first[0]);
    }
    qsort(cells, (size_t)found->cells.count, sizeof *cells, compare_cells);
    return STATUS_OK;
}

/* A gap of one cell between a body and another surface, as under a tyre. Its fluid cannot slip past the walls
 * or turn back, so moving walls would pump it to 40 times the wind's pressure. Here they stand still. */
static bool is_crevice(const CutCell *cut)
{
    for (int axis = 0; axis < 3; axis++) {
        const int low = link_towards(axis, 0), high = link_towards(axis, 1);
        if ((cut->cut >> low & cut->cut >> high & 1) && cut->surface[low] != cut->surface[high] &&
            size_max(cut->surface[low], cut->surface[high]) >= SURFACE_FIRST_BODY)
            return true;
    }
    return false;
}

/* Link groups are in the order of their first links, which no split changes. Returns their count. */
static int group_by_surface(const CutCell *cut, FittedFrame *groups)
{
    int count = 0;
    for (int link = 0; link < LINKS; link++) {
        if (!(cut->cut >> link & 1))
            continue;
        int i = 0;
        while (i < count && groups[i].surface != cut->surface[link])
            i++;
        if (i == count)
            groups[count++] = (FittedFrame){.surface = cut->surface[link]};
        groups[i].links |= UINT32_C(1) << link;
    }
    return count;
}

int walls_surface_near(const Block *block, int surface, const int64_t cell[3], bool is_held)
{
    const int64_t finest[3] = {cell[0] << block->level, cell[1] << block->level, cell[2] << block->level};
    const int image = surface_image_near(block->spec, block->scene, surface, finest);
    return surface_table_index(block->spec, (SurfaceEntry){surface, image, is_held});
}

/* Where a wall slips, the pressure on its staircase is cancelled already. */
static Status add_share(Walls *walls, const Block *block, const CutCell *cut, const FittedFrame *group,
                        Error *error)
{
    const WallShare share = wall_share_of(&block->spec->nest, block->level, cut, group->links);
    const double kept = 1 - (double)group->frame.freedom * (double)group->frame.turbulence;
    LoadShare listed = {.weight = (float)share.weight};
    for (int axis = 0; axis < 3; axis++)
        listed.closure[axis] = (float)(kept * share.closure.v[axis]);
    return LIST_ADD(&walls->shares, listed, error);
}

static Status add_cell(Walls *walls, const Block *block, const FoundCell *found, const CutCell *cut,
                       const WallFrames *fitted, Error *error)
{
    FittedFrame by_surface[LINKS];
    const int64_t *first = fitted->first ? fitted->first + found->cut_cell : NULL;
    const FittedFrame *groups = first ? fitted->items + first[0] : by_surface;
    const int count = first ? (int)(first[1] - first[0]) : group_by_surface(cut, by_surface);
    WallCell cell = {.cells = found->around,
                     .at = {(int32_t)cut->cell[0], (int32_t)cut->cell[1], (int32_t)cut->cell[2]},
                     .cut = cut->cut | (uint32_t)found->is_sealed << SEALED_LINK,
                     .first_link_group = walls->link_groups.count};
    for (int link = 0; link <= LINKS; link++)
        cell.bytes[link / 4] |= (uint32_t)(link < LINKS ? cut->fraction[link] : count) << link % 4 * 8;
    for (const FittedFrame *group = groups; group < groups + count; group++) {
        const bool has_load = group->surface >= SURFACE_FIRST_BODY && found->role != WALL_ROLE_IGNORED;
        const bool has_share = has_load && found->role == WALL_ROLE_SHARED;
        const LinkGroup listed = {
            group->links, walls_surface_near(block, group->surface, cut->cell, is_crevice(cut)),
            has_load ? group->surface - SURFACE_FIRST_BODY : -1, has_share ? walls->shares.count : -1};
        TRY(LIST_ADD(&walls->link_groups, listed, error));
        if (first)
            TRY(LIST_ADD(&walls->frames, group->frame, error));
        if (has_share)
            TRY(add_share(walls, block, cut, group, error));
    }
    return LIST_ADD(&walls->cells, cell, error);
}

static Status list_cells(Walls *walls, const Search *search, Error *error)
{
    const VoxelSet *voxels = &search->block->cells.voxels;
    for (BlockPart part = 0; part < PART_COUNT; part++) {
        for (int64_t piece = 0; piece < voxels->count; piece++) {
            const Found *found = &search->pieces[piece];
            for (int i = 0; i < found->cells.count; i++) {
                const FoundCell *cell = (const FoundCell *)found->cells.items + i;
                if (cell->part == part)
                    TRY(add_cell(walls, search->block, cell, &voxels->pieces[piece].cut_cells[cell->cut_cell],
                                 &found->fitted, error));
            }
        }
        walls->first[part + 1] = walls->cells.count;
    }
    return STATUS_OK;
}

/* Every level measures from the point that the finest does. */
static Surface describe_surface(const Block *block, SurfaceEntry entry)
{
    const Lattice finest = lattice_refined(&block->lattice, 1 << block->level);
    const SurfaceMotion motion = surface_motion_of(block->spec, &finest, block->scene, entry.surface);
    const double size = ldexp(1, block->level);
    Surface surface = {.arm_scale =
                           number_from(size * loads_arm_scale(&block->spec->grid), block->precision)};
    for (int axis = 0; axis < 3; axis++) {
        const double centre =
            (motion.centre.v[axis] - (axis == 2 && block->is_2d ? 0 : (size - 1) / 2)) / size;
        const double anchor =
            round(centre); /* whole cells stay integers, so that long arms keep their digits */
        surface.anchor[axis] =
            (int32_t)((int64_t)anchor + surface_image_shift(block->grid, entry.image, axis));
        surface.offset[axis] = number_from(centre - anchor, block->precision);
        surface.velocity[axis] = number_from(entry.is_held ? 0 : motion.velocity.v[axis], block->precision);
        surface.spin[axis] = number_from(entry.is_held ? 0 : size * motion.spin.v[axis], block->precision);
    }
    return surface;
}

#define LISTS_OF(walls)                                                                                      \
    {                                                                                                        \
        &(walls)->cells, &(walls)->link_groups, &(walls)->frames, &(walls)->shares, &(walls)->surfaces       \
    }

static Status upload(Walls *walls, const Block *block, Error *error)
{
    for (int i = 0; i < surface_table_length(block->spec); i++) {
        const Surface surface = describe_surface(block, surface_table_entry(block->spec, i));
        TRY(LIST_ADD(&walls->surfaces, surface, error));
    }
    TRY(loads_create(&walls->loads, block, &walls->link_groups, walls->shares.items, error));
    ItemList *lists[] = LISTS_OF(walls);
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], block->device, error));
    return STATUS_OK;
}

Status walls_create(Walls *walls, const Block *block, const Cavities *cavities, Error *error)
{
    Search search = {block, cavities, NULL};
    TRY(ALLOCATE(search.pieces, block->cells.voxels.count, error));
    Status status = block_cells_visit(&block->cells, search_piece, &search, error);
    if (status == STATUS_OK)
        status = list_cells(walls, &search, error);
    for (Found *found = search.pieces; found < search.pieces + block->cells.voxels.count; found++) {
        item_list_free(&found->cells, block->device);
        wall_frames_free(&found->fitted);
    }
    free(search.pieces);
    TRY(status);
    return upload(walls, block, error);
}

void walls_free(Walls *walls, const Block *block)
{
    ItemList *lists[] = LISTS_OF(walls);
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], block->device);
    loads_free(&walls->loads, block);
}

WallArgs walls_arguments(const Block *block, int first, int end, int slot)
{
    return (WallArgs){.layout = block->layout,
                      .numbering = block->numbering,
                      .fluid = block->fluid,
                      .viscosity = number_from(block->lattice.viscosity, block->precision),
                      .first = first,
                      .count = end - first,
                      .slot = slot,
                      .is_modelled = wall_model_is_used(block->spec)};
}

void walls_launch(const Walls *walls, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    const WallArgs args = walls_arguments(block, walls->first[part], walls->first[part + 1], slot);
    device_launch(block->device, block->is_2d ? KERNEL_WALLS_2D : KERNEL_WALLS,
                  items_for_lanes(block->device, args.count), &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), walls->cells.buffer,
                             walls->link_groups.buffer, walls->frames.buffer, walls->surfaces.buffer,
                             block->wind, walls->shares.buffer, walls->loads.sums, step_table});
}
