#include "solver/boundary/band.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"
#include "solver/block/reals.h"
#include "wall_model/wall_model.h"

typedef struct {
    const Block *block;
    ItemList *found; /* for each piece of the voxels */
} Search;

/* A group is a plane of a brick, or a part of a box's row. Either starts on a whole vector. */
static int member_of(const Block *block, const int64_t cell[3])
{
    return (int)(block_has_bricks(block) ? cell[0] % BRICK_SIDE + cell[1] % BRICK_SIDE * BRICK_SIDE
                                         : (cell[0] - block->box.lo[0]) % BAND_GROUP);
}

/* Whether the cell's neighbour on this side may lie elsewhere than the stride says. */
static bool is_at_seam(const Block *block, const int64_t cell[3], int side)
{
    const int axis = side / 2;
    const int64_t period = block_has_bricks(block) ? BRICK_SIDE : axis == 0 ? block->layout.x_period : 0;
    return period > 0 && cell[axis] % period == (side % 2 ? period - 1 : 0);
}

static int32_t jump_from(const Block *block, const int64_t cell[3], int side)
{
    const int64_t strides[3] = {1, block->layout.row, block->layout.plane};
    const Neighbourhood around = block_neighbourhood(block, cell);
    int offset[3] = {0};
    offset[side / 2] = side % 2 ? 1 : -1;
    return (int32_t)(block_neighbour(block, &around, offset) - around.index -
                     offset[side / 2] * strides[side / 2]);
}

static void add_member(BandGroup *group, const Block *block, const int64_t cell[3], float distance)
{
    const Grid *grid = block->grid;
    const int member = member_of(block, cell);
    const uint16_t bit = (uint16_t)(1U << member);
    group->members |= bit;
    group->distance[member] = distance;
    for (int side = 0; side < (block->is_2d ? 4 : 6); side++) {
        const int axis = side / 2;
        if (grid->faces[axis][0] != FACE_PERIODIC && cell[axis] == (side % 2 ? grid->cells[axis] - 1 : 0))
            group->at_face[side] |= bit;
        if (!is_at_seam(block, cell, side))
            continue;
        if (!group->jumping[side])
            group->jump[side] = jump_from(block, cell, side);
        group->jumping[side] |= bit;
    }
}

/* Of the band's cells in a box that one group spans. A brick has one owner, but its inactive cells count as
 * solid. */
static Status add_group(ItemList *groups, const Block *block, const WallBand *band, Box cells, Error *error)
{
    BandGroup group = {0};
    const Region view = region_view(&cells);
    for (RegionCursor at = {0}; region_next_cell(&view, &at);) {
        const float distance = wall_band_distance(band, at.cell);
        if (distance == 0)
            continue;
        if (!group.members && !region_contains(&block->cells.own, at.cell))
            break;
        if (!group.members)
            group.first = block_index(block, at.cell) - member_of(block, at.cell);
        add_member(&group, block, at.cell, distance);
    }
    return group.members ? LIST_ADD(groups, group, error) : STATUS_OK;
}

/* Brick by brick, as they are stored. A piece of a box is small enough for any order. */
static Status add_groups(ItemList *groups, const Block *block, const WallBand *band, Error *error)
{
    const bool has_bricks = block_has_bricks(block);
    const int64_t size[3] = {has_bricks ? BRICK_SIDE : BAND_GROUP, has_bricks ? BRICK_SIDE : 1,
                             has_bricks ? BRICK_SIDE : 1};
    const Box within = box_intersection(band->box, block->box);
    int64_t lo[3], at[3];
    for (int axis = 0; axis < 3; axis++)
        lo[axis] = within.lo[axis] - (within.lo[axis] - (has_bricks ? 0 : block->box.lo[axis])) % size[axis];
    for (at[2] = lo[2]; at[2] < within.hi[2]; at[2] += size[2]) {
        for (at[1] = lo[1]; at[1] < within.hi[1]; at[1] += size[1]) {
            for (at[0] = lo[0]; at[0] < within.hi[0]; at[0] += size[0]) {
                for (int64_t z = at[2]; z < at[2] + size[2]; z++) {
                    const Box cells = {{at[0], at[1], z}, {at[0] + size[0], at[1] + size[1], z + 1}};
                    TRY(add_group(groups, block, band, box_intersection(cells, within), error));
                }
            }
        }
    }
    return STATUS_OK;
}

static Status search_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Block *block = search->block;
    const Voxels *voxels = &block->cells.voxels.pieces[piece];
    if (region_cells_within(&block->cells.own, voxels->box) == 0)
        return STATUS_OK;
    WallBand band = {0};
    Status status = wall_model_find_band(block->spec, block->scene, block->level, voxels, &band, error);
    if (status == STATUS_OK && band.count > 0)
        status = add_groups(&search->found[piece], block, &band, error);
    wall_band_free(&band);
    return status;
}

/* It starts with the values that the band starts with, unless those are ambient. */
static Status create_scratch(Band *band, const Block *block, Error *error)
{
    const double slope = wall_model_starting_slope(block->spec, &block->lattice);
    const int64_t count = (int64_t)band->groups.count * BAND_GROUP;
    if (slope == 0)
        return block_allocate_reals(block, count, &band->transported, error);
    const BandGroup *groups = band->groups.items;
    Reals start;
    TRY(reals_create(&start, block, count, error));
    for (int64_t i = 0; i < count; i++)
        reals_set(&start, i, slope * (double)groups[i / BAND_GROUP].distance[i % BAND_GROUP]);
    const Status status = reals_upload(&start, block, &band->transported, error);
    free(start.values);
    return status;
}

static Status list_groups(Band *band, Search *search, Error *error)
{
    const Block *block = search->block;
    TRY(block_cells_visit(&block->cells, search_piece, search, error));
    for (ItemList *found = search->found; found < search->found + block->cells.voxels.count; found++) {
        for (int i = 0; i < found->count; i++)
            TRY(LIST_ADD(&band->groups, ((const BandGroup *)found->items)[i], error));
        item_list_free(found, block->device);
    }
    TRY(create_scratch(band, block, error));
    return item_list_upload(&band->groups, block->device, error);
}

static int64_t work_items(const Band *band, const Block *block)
{
    return items_for_lanes(block->device, (int64_t)band->groups.count * BAND_GROUP);
}

/* Between the scratch array and nu_tilde. */
static void launch_copy(const Band *band, const Block *block, KernelId kernel)
{
    const CountArgs args = {work_items(band, block)};
    device_launch(block->device, kernel, args.count, &args,
                  (Buffer[]){band->groups.buffer, band->transported, block->nu_tilde});
}

Status band_create(Band *band, const Block *block, Error *error)
{
    if (!block_has_band(block))
        return STATUS_OK;
    Search search = {block, NULL};
    TRY(ALLOCATE(search.found, block->cells.voxels.count, error));
    const Status status = list_groups(band, &search, error);
    for (int64_t piece = 0; piece < block->cells.voxels.count; piece++)
        item_list_free(&search.found[piece], block->device);
    free(search.found);
    if (status == STATUS_OK && wall_model_starting_slope(block->spec, &block->lattice) > 0)
        launch_copy(band, block, KERNEL_COMMIT_BAND);
    return status;
}

void band_free(Band *band, const Block *block)
{
    item_list_free(&band->groups, block->device);
    device_release(block->device, &band->transported);
}

void band_fill_ambient(const Block *block)
{
    const FillArgs args = {
        items_for_lanes(block->device, block->layout.count),
        number_from(wall_model_ambient_nu_tilde(block->lattice.viscosity), block->precision)};
    device_launch(block->device, KERNEL_FILL_REALS, args.items, &args, &block->nu_tilde);
}

void band_clear_outside(const Band *band, const Block *block)
{
    if (!block_has_band(block))
        return;
    launch_copy(band, block, KERNEL_GATHER_BAND);
    band_fill_ambient(block);
    launch_copy(band, block, KERNEL_COMMIT_BAND);
}

void band_launch(const Band *band, const Block *block, int slot)
{
    const int interval = wall_model_band_interval(block->spec, block->level);
    if (slot % interval != 0)
        return;
    const BandArgs args = {
        .coding = block->layout.coding,
        .strides = {1, block->layout.row, block->layout.plane},
        .items = work_items(band, block),
        .viscosity = number_from(block->lattice.viscosity, block->precision),
        .interval = interval,
    };
    device_launch(block->device, KERNEL_TRANSPORT_BAND, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), band->groups.buffer, block->nu_tilde,
                             band->transported, block->eddy_viscosity});
    launch_copy(band, block, KERNEL_COMMIT_BAND);
}
