#include "geometry/voxel/voxels.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/voxel/links.h"

static int compare_cut_cells(const void *a, const void *b)
{
    const int64_t *first = ((const CutCell *)a)->cell, *second = ((const CutCell *)b)->cell;
    const int axis = first[2] != second[2] ? 2 : first[1] != second[1];
    return (first[axis] > second[axis]) - (first[axis] < second[axis]);
}

static Status trace_tiles(const Scene *scene, int level, VoxelTile *voxel_tile, Voxels *voxels, Error *error)
{
    TRY(ALLOCATE(voxels->solid, box_cells(voxels->box), error));
    TRY(voxel_tile_create(voxel_tile, voxels->box, false, error));
    int64_t capacity = 0;
    for (Box tile = {0}; voxel_tile_next(voxels->box, &tile);) {
        voxel_tile_trace(voxel_tile, scene, level, tile);
        TRY(links_cut_tile(&scene->spec->nest.grids[level], voxel_tile, tile, voxels, &capacity, error));
    }
    if (voxels->cut_count > 0)
        qsort(voxels->cut_cells, (size_t)voxels->cut_count, sizeof(CutCell), compare_cut_cells);
    return STATUS_OK;
}

Status voxels_create(const Scene *scene, int level, Box box, Voxels *voxels, Error *error)
{
    *voxels = (Voxels){.box = box};
    if (box_cells(box) == 0)
        return STATUS_OK;
    assert(box_encloses(box_of_size(scene->spec->nest.grids[level].cells), box));
    VoxelTile voxel_tile = {0};
    const Status status = trace_tiles(scene, level, &voxel_tile, voxels, error);
    voxel_tile_free(&voxel_tile);
    if (status != STATUS_OK)
        voxels_free(voxels);
    return status;
}

void voxels_free(Voxels *voxels)
{
    free(voxels->solid);
    free(voxels->cut_cells);
    *voxels = (Voxels){0};
}

static int64_t cuts_before(const Voxels *voxels, const int64_t cell[3])
{
    const int64_t wanted = box_offset(voxels->box, cell);
    int64_t low = 0;
    for (int64_t high = voxels->cut_count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (box_offset(voxels->box, voxels->cut_cells[middle].cell) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CutCell *voxels_find_cut(const Voxels *voxels, const int64_t cell[3])
{
    const int64_t index = cuts_before(voxels, cell);
    if (index == voxels->cut_count)
        return NULL;
    const CutCell *next = &voxels->cut_cells[index];
    return box_offset(voxels->box, next->cell) == box_offset(voxels->box, cell) ? next : NULL;
}
