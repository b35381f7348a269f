#include "solver/bulk.h"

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

static void choose_tile(const Block *block, Box region, int64_t tile[3])
{
    const DeviceTraits *traits = device_traits(block->device);
    tile[0] = even_tile(box_length(region, 0), traits->tile[0], size_max(traits->lanes, 2));
    const int64_t columns = size_divide_up(box_length(region, 0), tile[0]);
    if (block->rim[2] == 0) {
        const int64_t at_once = (int64_t)traits->busy_tiles * traits->tile_threads / traits->flat_threads;
        tile[1] = marching_depth(box_length(region, 1), traits->tile[2], columns, at_once);
        tile[2] = 1;
        return;
    }
    tile[1] = even_tile(box_length(region, 1), size_min(traits->tile[1], traits->tile_area / tile[0]), 1);
    tile[2] = marching_depth(box_length(region, 2), traits->tile[2],
                             columns * size_divide_up(box_length(region, 1), tile[1]), traits->busy_tiles);
}

static Status add_region(Bulk *bulk, const Block *block, Part part, Box region, Error *error)
{
    if (box_cells(region) == 0)
        return STATUS_OK;
    BulkArgs *args = &bulk->regions[part][bulk->count[part]++];
    *args = (BulkArgs){.layout = block->layout, .fluid = block->fluid};
    int64_t tile[3], tiles = 1;
    choose_tile(block, region, tile);
    for (int axis = 0; axis < 3; axis++) {
        args->lo[axis] = (int32_t)(region.lo[axis] - block->box.lo[axis]);
        args->hi[axis] = (int32_t)(region.hi[axis] - block->box.lo[axis]);
        args->tile[axis] = (int32_t)tile[axis];
        args->tiles[axis] = (int32_t)size_divide_up(box_length(region, axis), tile[axis]);
        tiles = size_product(tiles, args->tiles[axis]);
    }
    int narrow;
    return size_narrow(tiles, "the tiles of a launch", &narrow, error);
}

Status bulk_plan(Bulk *bulk, const Block *block, Error *error)
{
    /* Peel z first and x last, so that most of the shell keeps whole rows. */
    Box rest = block->box;
    for (int axis = 2; axis >= 0; axis--) {
        Box low = rest, high = rest;
        rest.lo[axis] = low.hi[axis] = block->interior.lo[axis];
        rest.hi[axis] = high.lo[axis] = block->interior.hi[axis];
        TRY(add_region(bulk, block, PART_SHELL, low, error));
        TRY(add_region(bulk, block, PART_SHELL, high, error));
    }
    return add_region(bulk, block, PART_INTERIOR, rest, error);
}

void bulk_launch(const Bulk *bulk, const Block *block, Part part)
{
    const DeviceTraits *traits = device_traits(block->device);
    const bool is_flat = block->rim[2] == 0;
    for (int i = 0; i < bulk->count[part]; i++) {
        const BulkArgs *args = &bulk->regions[part][i];
        const int64_t tiles = (int64_t)args->tiles[0] * args->tiles[1] * args->tiles[2];
        device_launch(block->device, is_flat ? KERNEL_BULK_FLAT : KERNEL_BULK,
                      tiles * (is_flat ? traits->flat_threads : traits->tile_threads), args,
                      (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next)});
    }
}
