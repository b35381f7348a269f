#include "solver/boundary/near_wall.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/boundary/wall_motion.h"
#include "wall_model/wall_model.h"

static NearWallCell describe_cell(const Block *block, const Scene *scene, const WallBandCell *near)
{
    const int image = surface_image_near(block->spec, scene, near->surface, near->cell);
    const SurfaceEntry entry = {near->surface, image, false};
    NearWallCell cell = {.surface = surface_table_index(block->spec, entry)};
    for (int axis = 0; axis < 3; axis++) {
        cell.at[axis] = (int32_t)(near->cell[axis] - block->box.lo[axis]);
        cell.from_wall[axis] = near->from_wall[axis];
    }
    return cell;
}

static Status upload(NearWall *near_wall, const Block *block, const Scene *scene, const WallBand *band,
                     Error *error)
{
    /* A work item reads a cell for each of its lanes, so blank ones follow the last. */
    int padded;
    TRY(size_narrow(band->count + device_traits(block->device)->lanes - 1, "cells near walls", &padded,
                    error));
    NearWallCell *cells;
    TRY(ALLOCATE(cells, padded, error));
    int listed = 0;
    for (BlockPart part = 0; part < PART_COUNT; part++) {
        near_wall->first[part] = listed;
        for (const WallBandCell *near = band->cells; near < band->cells + band->count; near++)
            if (box_contains(block->interior, near->cell) == (part == PART_INTERIOR))
                cells[listed++] = describe_cell(block, scene, near);
        near_wall->count[part] = listed - near_wall->first[part];
    }
    const Status status =
        device_allocate(block->device, (int64_t)sizeof *cells * padded, cells, &near_wall->cells, error);
    free(cells);
    return status;
}

Status near_wall_create(NearWall *near_wall, const Block *block, const Scene *scene, const Voxels *voxels,
                        Error *error)
{
    WallBand band = {0};
    Status status = wall_model_find_band(block->spec, scene, block_level(block), voxels, &band, error);
    if (status == STATUS_OK && band.count > 0)
        status = upload(near_wall, block, scene, &band, error);
    free(band.cells);
    return status;
}

void near_wall_free(NearWall *near_wall, const Block *block)
{
    device_release(block->device, &near_wall->cells);
}

void near_wall_launch(const NearWall *near_wall, const Walls *walls, const Block *block, BlockPart part,
                      Buffer step_table, int slot)
{
    const WallArgs args = walls_arguments(block, near_wall->first[part], near_wall->count[part], slot);
    device_launch(
        block->device, KERNEL_NEAR_WALL, size_divide_up(args.count, device_traits(block->device)->lanes),
        &args,
        (Buffer[]){STATE_BUFFERS(block->next), near_wall->cells, walls->surfaces, block->wind, step_table});
}
