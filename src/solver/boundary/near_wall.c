#include "solver/boundary/near_wall.h"

#include <stdlib.h>

#include "base/memory.h"
#include "wall_model/wall_model.h"

typedef struct {
    const Block *block;
    ItemList *found; /* for each piece of the voxels, in the order of storage */
} Search;

static NearWallCell describe_cell(const Block *block, const WallBandCell *near)
{
    NearWallCell cell = {.index = block_index(block, near->cell),
                         .surface = walls_surface_near(block, near->surface, near->cell, false)};
    for (int axis = 0; axis < 3; axis++) {
        cell.at[axis] = (int32_t)near->cell[axis];
        cell.from_wall[axis] = near->from_wall[axis];
    }
    return cell;
}

static int compare_cells(const void *first, const void *second)
{
    const NearWallCell *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

static Status search_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Block *block = search->block;
    ItemList *found = &search->found[piece];
    WallBand band = {0};
    Status status = wall_model_find_band(block->spec, block->scene, block->level,
                                         &block->cells.voxels.pieces[piece], &band, error);
    for (int64_t i = 0; i < band.count && status == STATUS_OK; i++) {
        if (!region_contains(&block->cells.own, band.cells[i].cell))
            continue;
        const NearWallCell cell = describe_cell(block, &band.cells[i]);
        status = LIST_ADD(found, cell, error);
    }
    free(band.cells);
    if (found->count > 0)
        qsort(found->items, (size_t)found->count, sizeof(NearWallCell), compare_cells);
    return status;
}

static Status list_cells(NearWall *near_wall, const Search *search, Error *error)
{
    const Block *block = search->block;
    for (BlockPart part = 0; part < PART_COUNT; part++) {
        for (const ItemList *found = search->found; found < search->found + block->cells.voxels.count;
             found++) {
            for (int i = 0; i < found->count; i++) {
                const NearWallCell *cell = (const NearWallCell *)found->items + i;
                if (block_part_of(block, (int64_t[]){cell->at[0], cell->at[1], cell->at[2]}, cell->index) ==
                    part)
                    TRY(LIST_ADD(&near_wall->cells, *cell, error));
            }
        }
        near_wall->first[part + 1] = near_wall->cells.count;
    }
    return item_list_upload(&near_wall->cells, block->device, error);
}

Status near_wall_create(NearWall *near_wall, const Block *block, Error *error)
{
    Search search = {block, NULL};
    TRY(ALLOCATE(search.found, block->cells.voxels.count, error));
    Status status = block_cells_visit(&block->cells, search_piece, &search, error);
    if (status == STATUS_OK)
        status = list_cells(near_wall, &search, error);
    for (int64_t piece = 0; piece < block->cells.voxels.count; piece++)
        item_list_free(&search.found[piece], block->device);
    free(search.found);
    return status;
}

void near_wall_free(NearWall *near_wall, const Block *block)
{
    item_list_free(&near_wall->cells, block->device);
}

void near_wall_launch(const NearWall *near_wall, const Walls *walls, const Block *block, BlockPart part,
                      Buffer step_table, int slot)
{
    const WallArgs args = walls_arguments(block, near_wall->first[part], near_wall->first[part + 1], slot);
    device_launch(block->device, KERNEL_NEAR_WALL, items_for_lanes(block->device, args.count), &args,
                  (Buffer[]){STATE_BUFFERS(block->next), near_wall->cells.buffer, walls->surfaces.buffer,
                             block->wind, step_table});
}
