#include "solver/block/brick_tiles.h"

#include <stdlib.h>

#include "base/memory.h"

/* A tile, by its lowest brick. */
typedef struct {
    Brick corner;
    int32_t layers;
    BlockPart part;
} Column;

typedef struct {
    const Block *block;
    const int *size;
    bool *is_stepped; /* for each brick */
    TripleSet layers; /* of the tiles of one part: each has a brick to update */
    ItemList columns;
    uint32_t *table;
} Planner;

static Tiling fit_tiling(const Block *block)
{
    Tiling tiling = device_traits(block->device)->brick_tiling;
    int *size = tiling.size;
    size[2] = block->is_2d ? 1 : size[2];
    while (region_cells(&block->bricks.stepped) < (int64_t)tiling.at_once * size[0] * size[1] * size[2] &&
           tiling.at_once > 1) {
        const int longest = size[2] >= size[1] && 2 * size[2] >= size[0] ? 2 : 2 * size[1] >= size[0] ? 1 : 0;
        if (size[longest] < (longest == 2 ? 2 : 4))
            break;
        size[longest] /= 2;
    }
    return tiling;
}

static BlockPart part_of(const Block *block, int32_t brick)
{
    return block->is_in_border[brick] ? PART_BORDER : PART_INTERIOR;
}

static bool has_layer(const Planner *planner, Triple layer, int64_t above)
{
    layer.v[2] += above;
    return triple_set_find(&planner->layers, layer) >= 0;
}

/* Layers above one another are cut into tiles of about equal height. */
static Status add_columns(Planner *planner, Triple lowest, BlockPart part, Error *error)
{
    int64_t height = 1;
    while (has_layer(planner, lowest, height))
        height++;
    const int64_t count = size_divide_up(height, planner->size[2]);
    for (int64_t i = 0; i < count; i++) {
        const int64_t from = i * height / count, to = (i + 1) * height / count;
        const Column column = {{{(int32_t)lowest.v[0], (int32_t)lowest.v[1], (int32_t)(lowest.v[2] + from)}},
                               (int32_t)(to - from),
                               part};
        TRY(LIST_ADD(&planner->columns, column, error));
    }
    return STATUS_OK;
}

static Status find_columns(Planner *planner, BlockPart part, Error *error)
{
    const Block *block = planner->block;
    const Box bounds = region_bounds(&block->bricks.stepped);
    triple_set_free(&planner->layers);
    TRY(triple_set_reserve(&planner->layers, region_cells(&block->bricks.stepped), error));
    for (int32_t brick = 0; brick < block->bricks.count; brick++) {
        Triple layer = block->bricks.numbers.keys[brick];
        if (!planner->is_stepped[brick] || part_of(block, brick) != part)
            continue;
        for (int axis = 0; axis < 2; axis++)
            layer.v[axis] -= (layer.v[axis] - bounds.lo[axis]) % planner->size[axis];
        triple_set_add(&planner->layers, layer);
    }
    for (int64_t i = 0; i < planner->layers.count; i++)
        if (!has_layer(planner, planner->layers.keys[i], -1))
            TRY(add_columns(planner, planner->layers.keys[i], part, error));
    return STATUS_OK;
}

/* Tiles that start together share their overlap through the cache. */
static int compare_columns(const void *first, const void *second)
{
    const Column *a = first, *b = second;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    for (int axis = 2; axis >= 0; axis--)
        if (a->corner.at[axis] != b->corner.at[axis])
            return a->corner.at[axis] < b->corner.at[axis] ? -1 : 1;
    return 0;
}

/* In bricks from its corner. */
static Box listed_bricks(const Planner *planner, int32_t layers, int64_t overlap)
{
    const int64_t below = planner->block->is_2d ? 0 : overlap;
    return (Box){{-overlap, -overlap, -below},
                 {planner->size[0] + overlap, planner->size[1] + overlap, layers + below}};
}

static void fill_table(const Planner *planner, const Column *column, uint32_t *entry)
{
    const Block *block = planner->block;
    Box listed = listed_bricks(planner, column->layers, 1);
    const Box own = listed_bricks(planner, column->layers, 0);
    const Region view = region_view(&listed);
    for (RegionCursor at = {0}; region_next_cell(&view, &at); entry++) {
        Brick brick = column->corner;
        for (int axis = 0; axis < 3; axis++)
            brick.at[axis] += (int32_t)at.cell[axis];
        const int32_t found = brick_map_find(&block->bricks, brick),
                      number = found < block->bricks.count ? found : 0;
        const bool is_updated = box_contains(own, at.cell) && planner->is_stepped[number] &&
                                part_of(block, number) == column->part;
        *entry = (uint32_t)(number * block->layout.brick_cells) + (is_updated ? 0 : IS_READ_ONLY);
    }
}

static Status upload(BrickTiles *tiles, Planner *planner, Error *error)
{
    const Block *block = planner->block;
    const Column *columns = planner->columns.items;
    int entries = 0;
    for (int i = 0; i < planner->columns.count; i++) {
        const BrickTile tile = {entries, columns[i].layers,
                                block_tag(block, brick_box(columns[i].corner, block->is_2d).lo), 0};
        TRY(LIST_ADD(&tiles->tiles, tile, error));
        TRY(size_narrow(entries + box_cells(listed_bricks(planner, tile.layers, 1)),
                        "the bricks of a rank's tiles", &entries, error));
        tiles->first[PART_INTERIOR] += columns[i].part == PART_BORDER;
    }
    tiles->first[PART_COUNT] = planner->columns.count;
    const int64_t padded = entries + box_cells(listed_bricks(planner, 0, 1)); /* a GPU looks a layer ahead */
    TRY(ALLOCATE(planner->table, padded, error));
    const BrickTile *listed = tiles->tiles.items;
#pragma omp parallel for schedule(dynamic, 64) if (entries > SIZE_WORTH_THREADS)
    for (int i = 0; i < planner->columns.count; i++)
        fill_table(planner, &columns[i], planner->table + listed[i].table);
    TRY(item_list_upload(&tiles->tiles, block->device, error));
    return device_allocate(block->device, padded * (int64_t)sizeof(uint32_t), planner->table, &tiles->table,
                           error);
}

/* A brick is left out if a transfer overwrites all of its own fluid after this step. */
static Status mark_stepped(Planner *planner, bool is_second, Region *needed, uint8_t *bits, Error *error)
{
    const Block *block = planner->block;
    const NestLevel *regions = block_regions(block);
    TRY(region_combine(&block->cells.own, REGION_DIFFERENCE, &regions->restricted, needed, error));
    if (is_second)
        TRY(region_combine(needed, REGION_DIFFERENCE, &regions->prolonged, needed, error));
    block_mark(block, needed, bits);
    TRY(ALLOCATE(planner->is_stepped, block->bricks.count, error));
    for (int64_t byte = 0; byte < block->layout.count / 8; byte++)
        if (bits[byte] & block->is_fluid[byte])
            planner->is_stepped[8 * byte / block->layout.brick_cells] = true;
    return STATUS_OK;
}

Status brick_tiles_plan(BrickTiles *tiles, const Block *block, bool is_second, Error *error)
{
    tiles->tiling = fit_tiling(block);
    Planner planner = {.block = block, .size = tiles->tiling.size};
    Region needed = {0};
    uint8_t *bits;
    Status status = block_allocate_marks(block, &bits, error);
    if (status == STATUS_OK)
        status = mark_stepped(&planner, is_second, &needed, bits, error);
    region_free(&needed);
    free(bits);
    for (BlockPart part = 0; part < PART_COUNT && status == STATUS_OK; part++)
        status = find_columns(&planner, part, error);
    if (status == STATUS_OK && planner.columns.count > 0)
        qsort(planner.columns.items, (size_t)planner.columns.count, sizeof(Column), compare_columns);
    if (status == STATUS_OK)
        status = upload(tiles, &planner, error);
    triple_set_free(&planner.layers);
    item_list_free(&planner.columns, block->device);
    free(planner.table);
    free(planner.is_stepped);
    return status;
}

void brick_tiles_free(BrickTiles *tiles, const Block *block)
{
    item_list_free(&tiles->tiles, block->device);
    device_release(block->device, &tiles->table);
}

void brick_tiles_launch(const BrickTiles *tiles, const Block *block, BlockPart part, Buffer step_table,
                        int slot)
{
    const BrickArgs args = {block->layout,         block->numbering,   block->fluid, tiles->tiling.size[0],
                            tiles->tiling.size[1], tiles->first[part], slot};
    device_launch(block->device, block->is_2d ? KERNEL_BRICKS_2D : KERNEL_BRICKS,
                  (int64_t)(tiles->first[part + 1] - args.first) * tiles->tiling.threads, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), block->eddy_viscosity,
                             step_table, tiles->tiles.buffer, tiles->table});
}
