#include "solver/block/bulk.h"

#include <stdlib.h>

#include "base/memory.h"

/* As few tiles as `most` allows, evenly sized in multiples of `unit`. */
static int64_t even_tile(int64_t length, int64_t most, int64_t unit)
{
    const int64_t tiles = size_max(size_divide_up(length, most), 1);
    return size_max(size_round_up(size_divide_up(length, tiles), unit), unit);
}

/* A tile reads two planes more than it writes, so deep ones are cheapest, but shallow ones fill the device
 * more evenly. This takes the depth at which the last tile should end soonest. */
static int64_t marching_depth(int64_t length, int64_t most, int64_t columns, int64_t at_once)
{
    int64_t best = 1, best_cost = INT64_MAX;
    for (int64_t depth = size_min(most, length); depth >= 1; depth--) {
        const int64_t tiles = size_product(columns, size_divide_up(length, depth));
        const int64_t cost = size_product(size_divide_up(tiles, at_once), depth + 2);
        if (cost < best_cost) {
            best = depth;
            best_cost = cost;
        }
    }
    return best;
}

/* Sets the size and number of tiles across the way that they march. */
static void cut_across(const Tiling *tiling, const Block *block, Box region, int64_t tile[3],
                       int64_t tiles[3])
{
    const int64_t width = box_length(region, 0), rows = box_length(region, 1);
    if (tiling->joins_rows) {
        tile[0] = size_round_up(width + 2, 2); /* an even length keeps stores on whole sectors */
        tile[1] = tiling->size[1];
        tiles[0] = size_divide_up(size_divide_up(rows, tile[1]) * tile[0] - 2, tiling->size[0]);
        tiles[1] = 1;
        return;
    }
    tile[0] = even_tile(width, tiling->size[0], size_max(device_traits(block->device)->lanes, 2));
    tiles[0] = size_divide_up(width, tile[0]);
    if (!block->is_2d) {
        tile[1] = even_tile(rows, size_min(tiling->size[1], tiling->area / tile[0]), 1);
        tiles[1] = size_divide_up(rows, tile[1]);
    }
}

static Status add_region(Bulk *bulk, const Block *block, BlockPart part, Box region, Error *error)
{
    if (box_cells(region) == 0)
        return STATUS_OK;
    const Tiling *tiling = &bulk->tiling;
    const int march = block->is_2d ? 1 : 2;
    int64_t tile[3] = {1, 1, 1}, tiles[3] = {1, 1, 1};
    cut_across(tiling, block, region, tile, tiles);
    const int64_t columns = tiles[0] * tiles[1];
    tile[march] = marching_depth(box_length(region, march), tiling->size[march], columns, tiling->at_once);
    tiles[march] = size_divide_up(box_length(region, march), tile[march]);
    int narrow; /* the kernel counts both the tiles and a layer's threads along x in 32 bits */
    TRY(size_narrow(size_product(columns, size_max(tiles[march], TILE_WIDTH)), "the tiles of a launch",
                    &narrow, error));

    BulkArgs *args = &bulk->regions[part][bulk->count[part]++];
    *args = (BulkArgs){
        .layout = block->layout, .numbering = block->numbering, .fluid = block->fluid, .first_flag = -1};
    args->numbering.origin = nest_number(&block->spec->nest, block->level, block->box.lo);
    args->strip = (int32_t)(tiling->strip ? size_min(tiling->strip, columns) : columns);
    for (int axis = 0; axis < 3; axis++) {
        args->lo[axis] = (int32_t)(region.lo[axis] - block->box.lo[axis]);
        args->hi[axis] = (int32_t)(region.hi[axis] - block->box.lo[axis]);
        args->tile[axis] = (int32_t)tile[axis];
        args->tiles[axis] = (int32_t)tiles[axis];
    }
    return STATUS_OK;
}

static bool is_all_solid(const Block *block, Box cells)
{
    const Region view = region_view(&cells);
    for (RegionCursor at = {0}; region_next_cell(&view, &at);)
        if (block_is_fluid(block, block_index(block, at.cell)))
            return false;
    return true;
}

/* A column may run on from one band into the next, as in kernels/bulk/bulk_gpu.h. */
static bool is_idle(const BulkArgs *args, const Block *block, int64_t column, int64_t layer)
{
    const Box region = {{args->lo[0], args->lo[1], args->lo[2]}, {args->hi[0], args->hi[1], args->hi[2]}};
    const int64_t first = column * (TILE_WIDTH - 2) + 1, end = first + TILE_WIDTH - 2;
    for (int64_t band = first / args->tile[0]; band * args->tile[0] < end; band++) {
        const int64_t x = -1 - band * args->tile[0], y = band * args->tile[1], z = layer * args->tile[2];
        const Box part = {{x + first, y, z}, {x + end, y + args->tile[1], z + args->tile[2]}};
        const Box cells = box_intersection(box_moved(part, region.lo, 1), region);
        if (!is_all_solid(block, box_moved(cells, block->box.lo, 1)))
            return false;
    }
    return true;
}

static int64_t tile_count(const BulkArgs *args)
{
    return (int64_t)args->tiles[0] * args->tiles[1] * args->tiles[2];
}

/* A body fills much of a box that is drawn round it. A CPU's tiles are whole rows, so seldom idle. */
static Status flag_idle_tiles(Bulk *bulk, const Block *block, Error *error)
{
    uint8_t *flags = NULL;
    int64_t count = 0, capacity = 0;
    Status status = STATUS_OK;
    for (BlockPart part = 0; part < PART_COUNT && bulk->tiling.joins_rows; part++) {
        for (int i = 0; i < bulk->count[part] && status == STATUS_OK; i++) {
            BulkArgs *args = &bulk->regions[part][i];
            status = RESERVE(flags, capacity, count + tile_count(args), error);
            for (int64_t tile = 0; tile < tile_count(args) && status == STATUS_OK; tile++)
                if ((flags[count + tile] =
                         is_idle(args, block, tile % args->tiles[0], tile / args->tiles[0])))
                    args->first_flag = count;
            count += args->first_flag < 0 ? 0 : tile_count(args);
        }
    }
    if (status == STATUS_OK)
        status = device_allocate(block->device, count, flags, &bulk->is_idle, error);
    free(flags);
    return status;
}

Status bulk_plan(Bulk *bulk, const Block *block, Tiling tiling, Error *error)
{
    *bulk = (Bulk){.tiling = block->is_2d ? device_traits(block->device)->tiling_2d : tiling};
    Box border[BOX_SIDES];
    box_peel(block->box, block->interior, border);
    for (int side = 0; side < BOX_SIDES; side++)
        TRY(add_region(bulk, block, PART_BORDER, border[side], error));
    TRY(add_region(bulk, block, PART_INTERIOR, block->interior, error));
    return flag_idle_tiles(bulk, block, error);
}

void bulk_free(Bulk *bulk, const Block *block)
{
    device_release(block->device, &bulk->is_idle);
}

void bulk_launch(const Bulk *bulk, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    for (int i = 0; i < bulk->count[part]; i++) {
        BulkArgs args = bulk->regions[part][i];
        args.slot = slot;
        device_launch(block->device, block->is_2d ? KERNEL_BULK_2D : KERNEL_BULK,
                      tile_count(&args) * bulk->tiling.threads, &args,
                      (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next),
                                 block->eddy_viscosity, step_table, bulk->is_idle});
    }
}
