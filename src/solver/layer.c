#include "solver/layer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/nearby.h"
#include "solver/surfaces.h"

static LayerCell describe_cell(const Block *block, const Scene *scene, const NearbyCell *near)
{
    const int image = surface_image_near(block->spec, scene, near->surface, near->cell);
    const SurfaceEntry entry = {near->surface, image, false};
    LayerCell cell = {.surface = surface_table_index(block->spec, entry)};
    for (int axis = 0; axis < 3; axis++) {
        cell.at[axis] = (int32_t)(near->cell[axis] - block->box.lo[axis]);
        cell.from_wall[axis] = near->from_wall[axis];
    }
    return cell;
}

static Status upload(WallLayer *layer, const Block *block, const Scene *scene, const Nearby *nearby,
                     Error *error)
{
    /* A work item reads a cell for each of its lanes, so blank ones follow the last. */
    int padded;
    TRY(size_narrow(nearby->count + device_traits(block->device)->lanes - 1, "cells near walls", &padded,
                    error));
    LayerCell *cells;
    TRY(ALLOCATE(cells, padded, error));
    int listed = 0;
    for (Part part = 0; part < PART_COUNT; part++) {
        layer->first[part] = listed;
        for (const NearbyCell *near = nearby->cells; near < nearby->cells + nearby->count; near++)
            if (box_contains(block->interior, near->cell) == (part == PART_INTERIOR))
                cells[listed++] = describe_cell(block, scene, near);
        layer->count[part] = listed - layer->first[part];
    }
    const Status status =
        device_allocate(block->device, (int64_t)sizeof *cells * padded, cells, &layer->cells, error);
    free(cells);
    return status;
}

Status layer_create(WallLayer *layer, const Block *block, const Scene *scene, const Voxels *voxels,
                    Error *error)
{
    if (block->spec->model.walls != WALLS_MODELLED)
        return STATUS_OK;
    Nearby nearby = {0};
    Status status = nearby_find(scene, block_level(block), voxels, (double)LAYER_DEPTH, &nearby, error);
    if (status == STATUS_OK)
        status = upload(layer, block, scene, &nearby, error);
    free(nearby.cells);
    return status;
}

void layer_free(WallLayer *layer, const Block *block)
{
    device_release(block->device, &layer->cells);
}

void layer_launch(const WallLayer *layer, const Walls *walls, const Block *block, Part part, Buffer cues,
                  int cue)
{
    const WallArgs args = walls_arguments(block, layer->first[part], layer->count[part], cue);
    device_launch(block->device, KERNEL_LAYER,
                  size_divide_up(args.count, device_traits(block->device)->lanes), &args,
                  (Buffer[]){STATE_BUFFERS(block->next), layer->cells, walls->surfaces, block->wind, cues});
}
