#include "solver/boundary/walls.h"

#include <stdlib.h>

#include "base/memory.h"
#include "interface/wall_share.h"
#include "solver/block/number.h"
#include "solver/boundary/wall_motion.h"
#include "wall_model/wall_model.h"

_Static_assert((int)LINKS == LINK_COUNT && 2 * HALF_LINK == FRACTION_UNITS,
               "kernels and geometry must agree");

/* One of the block's own wall cells. */
typedef struct {
    Neighbourhood around;
    int32_t cut_cell; /* among its piece's */
    int32_t first_group, groups;
    ControlVolume volume; /* of a modelled wall */
    WallRole role;
    BlockPart part;
    bool is_sealed, is_modelled;
} FoundCell;

/* What threads find in one piece of the voxels. */
typedef struct {
    ItemList cells, groups;
} Found;

typedef struct {
    const Block *block;
    const Cavities *cavities;
    WallGeometry geometry; /* of modelled walls */
    Found *pieces;
} Search;

typedef struct {
    int64_t index;
    ControlVolume volume;
} KeptVolume;

static int compare_volumes(const void *first, const void *second)
{
    const KeptVolume *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

const ControlVolume *walls_kept_volume(const Walls *walls, int64_t index)
{
    const ItemList *list = &walls->kept_volumes;
    const KeptVolume *found = list->count ? bsearch(&(KeptVolume){.index = index}, list->items,
                                                    (size_t)list->count, sizeof *found, compare_volumes)
                                          : NULL;
    return found ? &found->volume : NULL;
}

/* Lanes wait for the cell with the most link groups, so those with equally many go together. */
static int compare_cells(const void *first, const void *second)
{
    const FoundCell *a = first, *b = second;
    if (a->groups != b->groups)
        return a->groups - b->groups;
    return (a->around.index > b->around.index) - (a->around.index < b->around.index);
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
        FoundCell cell = {.around = around,
                          .cut_cell = i,
                          .first_group = found->groups.count,
                          .role = wall_role_of(&block->spec->nest, block->level, cut->cell),
                          .part = block_part_of(block, cut->cell, around.index),
                          .is_sealed = cavities_are_sealed(search->cavities, block->level, cut) &&
                                       !wall_model_has_every_cell(block->spec),
                          .is_modelled = wall_model_has_cell(block->spec, cut)};
        FittedFrame groups[LINKS];
        cell.groups = wall_model_is_used(block->spec)
                          ? wall_frames_describe(&search->geometry, cut->cell, &cell.volume, groups)
                          : group_by_surface(cut, groups);
        for (int group = 0; group < cell.groups; group++)
            TRY(LIST_ADD(&found->groups, groups[group], error));
        TRY(LIST_ADD(&found->cells, cell, error));
    }
    if (found->cells.count > 0)
        qsort(found->cells.items, (size_t)found->cells.count, sizeof(FoundCell), compare_cells);
    return STATUS_OK;
}

/* A gap of one cell between a body and another surface, as under a tyre. Its fluid cannot slip past the walls
 * or turn back, so moving walls would pump it to 40 times the wind's pressure. Here they stand still, as
 * modelled ones do in any gap or pocket. */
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

/* The entry of `surfaces` for a surface as one cell meets it. */
static int surface_near(const Block *block, int surface, const int64_t cell[3], bool is_held)
{
    const int64_t finest[3] = {cell[0] << block->level, cell[1] << block->level, cell[2] << block->level};
    const int image = surface_image_near(block->spec, block->scene, surface, finest);
    return surface_table_index(block->spec, (SurfaceEntry){surface, image, is_held});
}

/* A modelled wall has no staircase, and so no gap to close. */
static Status add_share(Walls *walls, const Block *block, const CutCell *cut, const FittedFrame *group,
                        bool is_modelled, Error *error)
{
    const WallShare share = wall_share_of(&block->spec->nest, block->level, cut, group->links);
    LoadShare listed = {.weight = (float)share.weight};
    for (int axis = 0; axis < 3 && !is_modelled; axis++)
        listed.closure[axis] = (float)share.closure.v[axis];
    return LIST_ADD(&walls->shares, listed, error);
}

static Status add_cell(Walls *walls, const Block *block, const FoundCell *found, const CutCell *cut,
                       const FittedFrame *groups, Error *error)
{
    const bool has_frames = wall_model_is_used(block->spec);
    const int count = found->groups;
    const bool is_held = is_crevice(cut) || (found->is_modelled && found->volume.whole == 0);
    WallCell cell = {.cells = found->around,
                     .at = {(int32_t)cut->cell[0], (int32_t)cut->cell[1], (int32_t)cut->cell[2]},
                     .cut = cut->cut | (uint32_t)found->is_sealed << SEALED_LINK,
                     .first_link_group = walls->link_groups.count};
    for (int link = 0; link <= LINKS; link++)
        cell.bytes[link / 4] |= (uint32_t)(link < LINKS ? cut->fraction[link] : count) << link % 4 * 8;
    for (const FittedFrame *group = groups; group < groups + count; group++) {
        const bool has_load = group->surface >= SURFACE_FIRST_BODY &&
                              !case_is_terrain(block->spec, group->surface - SURFACE_FIRST_BODY) &&
                              found->role != WALL_ROLE_IGNORED;
        const bool has_share = has_load && found->role == WALL_ROLE_SHARED;
        const LinkGroup listed = {group->links, surface_near(block, group->surface, cut->cell, is_held),
                                  has_load ? group->surface - SURFACE_FIRST_BODY : -1,
                                  has_share ? walls->shares.count : -1};
        TRY(LIST_ADD(&walls->link_groups, listed, error));
        if (has_frames)
            TRY(LIST_ADD(&walls->frames, group->frame, error));
        if (has_share)
            TRY(add_share(walls, block, cut, group, found->is_modelled, error));
    }
    if (has_frames)
        TRY(LIST_ADD(&walls->volumes, found->volume, error));
    if (found->is_modelled &&
        (found->role != WALL_ROLE_WHOLE || scene_zones_may_reach(block->scene, block->level, cut->cell))) {
        const KeptVolume listed = {found->around.index, found->volume};
        TRY(LIST_ADD(&walls->kept_volumes, listed, error));
    }
    return LIST_ADD(&walls->cells, cell, error);
}

static Status list_cells(Walls *walls, const Search *search, Error *error)
{
    const VoxelSet *voxels = &search->block->cells.voxels;
    for (int range = 0; range < 2 * PART_COUNT; range++) {
        for (int64_t piece = 0; piece < voxels->count; piece++) {
            const Found *found = &search->pieces[piece];
            for (int i = 0; i < found->cells.count; i++) {
                const FoundCell *cell = (const FoundCell *)found->cells.items + i;
                if (2 * (int)cell->part + cell->is_modelled == range)
                    TRY(add_cell(walls, search->block, cell, &voxels->pieces[piece].cut_cells[cell->cut_cell],
                                 (const FittedFrame *)found->groups.items + cell->first_group, error));
            }
        }
        walls->first[range + 1] = walls->cells.count;
    }
    if (walls->kept_volumes.count > 0)
        qsort(walls->kept_volumes.items, (size_t)walls->kept_volumes.count, sizeof(KeptVolume),
              compare_volumes);
    return STATUS_OK;
}

/* Every level measures from the point that the finest does. */
Surface walls_describe_surface(const Block *block, SurfaceEntry entry)
{
    const Lattice finest = lattice_refined(&block->lattice, 1 << block->level);
    const SurfaceMotion motion = surface_motion_of(block->spec, &finest, block->scene, entry.surface);
    const double size = ldexp(1, block->level);
    Surface surface = {.arm_scale =
                           number_from(size * loads_arm_scale(&block->spec->grid), block->precision)};
    for (int axis = 0; axis < 3; axis++) {
        const double centre =
            (motion.centre.v[axis] - (axis == 2 && block->is_2d ? 0 : (size - 1) / 2)) / size;
        const double anchor = round(centre); /* an integer, so that long arms keep their digits */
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
        &(walls)->cells, &(walls)->volumes, &(walls)->link_groups, &(walls)->frames, &(walls)->shares,       \
            &(walls)->surfaces                                                                               \
    }

static Status upload(Walls *walls, const Block *block, Error *error)
{
    for (int i = 0; i < surface_table_length(block->spec); i++) {
        const Surface surface = walls_describe_surface(block, surface_table_entry(block->spec, i));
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
    Search search = {.block = block, .cavities = cavities};
    TRY(ALLOCATE(search.pieces, block->cells.voxels.count, error));
    Status status = wall_model_is_used(block->spec)
                        ? wall_geometry_create(&search.geometry, block->scene, &block->cells.voxels, error)
                        : STATUS_OK;
    if (status == STATUS_OK)
        status = block_cells_visit(&block->cells, search_piece, &search, error);
    wall_geometry_free(&search.geometry);
    if (status == STATUS_OK)
        status = list_cells(walls, &search, error);
    for (Found *found = search.pieces; found < search.pieces + block->cells.voxels.count; found++) {
        item_list_free(&found->cells, block->device);
        item_list_free(&found->groups, block->device);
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
    item_list_free(&walls->kept_volumes, block->device);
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
    static const KernelId kernels[2][2] = {{KERNEL_WALLS, KERNEL_WALLS_2D},
                                           {KERNEL_MODELLED_WALLS, KERNEL_MODELLED_WALLS_2D}};
    for (int is_modelled = 0; is_modelled < 2; is_modelled++) {
        const int *first = &walls->first[2 * (int)part + is_modelled];
        const WallArgs args = walls_arguments(block, first[0], first[1], slot);
        device_launch(block->device, kernels[is_modelled][block->is_2d],
                      items_for_lanes(block->device, args.count), &args,
                      (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next),
                                 walls->cells.buffer, walls->link_groups.buffer, walls->surfaces.buffer,
                                 block->wind, walls->shares.buffer, walls->loads.sums, step_table,
                                 walls->frames.buffer, walls->volumes.buffer, block->nu_tilde});
    }
}
