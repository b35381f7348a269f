#include "solver/wall_sums.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/surfaces.h"

static Level *level_of(const WallSums *sums, int zone)
{
    return &sums->hierarchy->tiers[zone].level;
}

static int64_t bytes_in(const WallSums *sums, int zone)
{
    return sums->counts[zone] * (int64_t)sizeof(PatchSums);
}

static int count_wall_cells(const Walls *walls)
{
    return walls->count[PART_SHELL] + walls->count[PART_INTERIOR];
}

Status wall_sums_create(WallSums *sums, Error *error)
{
    for (int zone = 0; zone < sums->hierarchy->nest->count; zone++) {
        const Walls *walls = &level_of(sums, zone)->walls;
        for (int i = 0; i < walls->span_count; i++)
            sums->counts[zone] += walls->host_spans[i].count;
        TRY(size_narrow((int64_t)sums->count + sums->counts[zone], "wall patches", &sums->count, error));
        if (sums->counts[zone] > 0)
            TRY(device_allocate(sums->hierarchy->device, bytes_in(sums, zone), NULL, &sums->zones[zone],
                                error));
    }
    return STATUS_OK;
}

void wall_sums_free(WallSums *sums)
{
    for (int zone = 0; zone < NEST_MAX_ZONES; zone++)
        if (sums->counts[zone] > 0)
            device_release(sums->hierarchy->device, &sums->zones[zone]);
}

void wall_sums_keep(const WallSums *sums, int zone)
{
    const CountArgs args = {sums->counts[zone]};
    if (sums->keeps_loads && args.count > 0)
        device_launch(sums->hierarchy->device, KERNEL_KEEP, args.count, &args,
                      (Buffer[]){level_of(sums, zone)->walls.loads, sums->zones[zone]});
}

void wall_sums_sample(const WallSums *sums, int64_t step)
{
    const Nest *nest = sums->hierarchy->nest;
    for (int zone = 0; zone < nest->count; zone++) {
        if (sums->counts[zone] == 0)
            continue;
        Level *level = level_of(sums, zone);
        const Block *block = &level->block;
        const Walls *walls = &level->walls;
        const WallArgs args = walls_arguments(block, 0, count_wall_cells(walls), 0);
        cues_give(&level->cues, block, step * nest_substeps(nest, zone), 1);
        device_launch(block->device, KERNEL_SAMPLE_WALLS,
                      size_divide_up(args.count, device_traits(block->device)->lanes), &args,
                      (Buffer[]){STATE_BUFFERS(block->current), walls->cells, walls->patches, walls->planes,
                                 walls->surfaces, block->wind, sums->zones[zone], level->cues.table});
    }
}

static void find_hit(const WallCell *cell, bool is_flat, WallPatch *patch)
{
    int total = 0, sum[3] = {0};
    for (int link = 0; link < LINKS; link++) {
        const int area = patch->links >> link & 1 ? link_area(link) : 0;
        total += area;
        for (int axis = 0; axis < (is_flat ? 2 : 3) && area > 0; axis++)
            sum[axis] += area * cell->fraction[link] * link_step(link, axis);
    }
    for (int axis = 0; axis < 3; axis++)
        patch->hit[axis] = (float)sum[axis] / (float)(total * FRACTION_UNITS);
}

/* `cells_before` are those of earlier zones. */
static void list_cell(const Block *block, const WallCell *cell, const Patch *patches, int64_t cells_before,
                      WallPatch *listed)
{
    int64_t at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = block->box.lo[axis] + cell->at[axis];
    const int64_t number = cells_before + box_offset(block->spec->nest.zones[block->zone].cells, at);
    for (int i = 0; i < cell->patch_count; i++) {
        const Patch *patch = &patches[cell->first_patch + i];
        if (patch->load < 0)
            continue;
        const SurfaceEntry entry = surface_table_entry(block->spec, patch->surface);
        listed[patch->load] = (WallPatch){.key = number * LINKS + i,
                                          .cell = {(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]},
                                          .body = (int16_t)(entry.surface - SURFACE_FIRST_BODY),
                                          .is_held = entry.is_held,
                                          .image = (uint8_t)entry.image,
                                          .links = patch->links};
        find_hit(cell, block->rim[2] == 0, &listed[patch->load]);
    }
}

/* The lists come back from the device, so that the host need not hold them all through a run. */
static Status list_zone(const Level *level, int64_t cells_before, WallPatch *listed, Error *error)
{
    const Walls *walls = &level->walls;
    Device *device = level->block.device;
    WallCell *cells;
    Patch *patches = NULL;
    Status status = memory_allocate(&cells, walls->cells.bytes, 1, error);
    if (status == STATUS_OK)
        status = memory_allocate(&patches, walls->patches.bytes, 1, error);
    if (status == STATUS_OK) {
        device_download(device, QUEUE_COMPUTE, cells, walls->cells, walls->cells.bytes);
        device_download(device, QUEUE_COMPUTE, patches, walls->patches, walls->patches.bytes);
        status = device_finish(device, error);
    }
    for (int i = 0; i < count_wall_cells(walls) && status == STATUS_OK; i++)
        list_cell(&level->block, &cells[i], patches, cells_before, listed);
    free(cells);
    free(patches);
    return status;
}

Status wall_sums_list(const WallSums *sums, WallPatch *patches, Error *error)
{
    const Nest *nest = sums->hierarchy->nest;
    int64_t cells_before = 0;
    for (int zone = 0; zone < nest->count; patches += sums->counts[zone++]) {
        if (sums->counts[zone] > 0)
            TRY(list_zone(level_of(sums, zone), cells_before, patches, error));
        cells_before += nest->zones[zone].level == 0 ? box_cells(nest->zones[zone].cells) : 0;
    }
    return STATUS_OK;
}

Status wall_sums_read(const WallSums *sums, PatchSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int zone = 0; zone < NEST_MAX_ZONES; values += sums->counts[zone++])
        if (sums->counts[zone] > 0)
            device_download(device, QUEUE_COMPUTE, values, sums->zones[zone], bytes_in(sums, zone));
    return device_finish(device, error);
}

Status wall_sums_write(const WallSums *sums, const PatchSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int zone = 0; zone < NEST_MAX_ZONES; values += sums->counts[zone++])
        if (sums->counts[zone] > 0)
            device_upload(device, QUEUE_COMPUTE, sums->zones[zone], values, bytes_in(sums, zone));
    return device_finish(device, error);
}
