#include "solver/wall_sums.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/boundary/wall_motion.h"
#include "solver/hierarchy.h"
#include "wall_model/wall_model.h"

static Subdomain *subdomain_of(const WallSums *sums, int level)
{
    return &sums->hierarchy->subdomains[level];
}

static int64_t bytes_in(const WallSums *sums, int level)
{
    return sums->counts[level] * (int64_t)sizeof(LinkGroupSums);
}

Status wall_sums_create(WallSums *sums, Error *error)
{
    for (int level = 0; level < nest_levels(sums->hierarchy->nest); level++) {
        sums->counts[level] = subdomain_of(sums, level)->walls.loads.listed;
        TRY(size_narrow((int64_t)sums->count + sums->counts[level], "wall patches", &sums->count, error));
        if (sums->counts[level] > 0)
            TRY(device_allocate(sums->hierarchy->device, bytes_in(sums, level), NULL, &sums->levels[level],
                                error));
    }
    return STATUS_OK;
}

void wall_sums_free(WallSums *sums)
{
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        if (sums->counts[level] > 0)
            device_release(sums->hierarchy->device, &sums->levels[level]);
}

Status wall_sums_clear(WallSums *sums, Error *error)
{
    TRY(device_finish(sums->hierarchy->device, error));
    wall_sums_free(sums);
    sums->count = 0;
    return wall_sums_create(sums, error);
}

void wall_sums_accumulate(const WallSums *sums, int level)
{
    const CountArgs args = {sums->counts[level]};
    if (sums->keeps_loads && args.count > 0)
        device_launch(sums->hierarchy->device, KERNEL_ACCUMULATE, args.count, &args,
                      (Buffer[]){subdomain_of(sums, level)->walls.loads.sums, sums->levels[level]});
}

void wall_sums_sample(const WallSums *sums, int64_t step)
{
    const Nest *nest = sums->hierarchy->nest;
    for (int level = 0; level < nest_levels(nest); level++) {
        if (sums->counts[level] == 0)
            continue;
        Subdomain *subdomain = subdomain_of(sums, level);
        const Block *block = &subdomain->block;
        const Walls *walls = &subdomain->walls;
        const WallArgs args = walls_arguments(block, 0, walls->cells.count, 0);
        step_table_fill(&subdomain->step_table, block, step * nest_substeps(nest, level), 1);
        device_launch(block->device, KERNEL_SAMPLE_WALLS, items_for_lanes(block->device, args.count), &args,
                      (Buffer[]){STATE_BUFFERS(block->current), walls->cells.buffer,
                                 walls->link_groups.buffer, walls->frames.buffer, walls->surfaces.buffer,
                                 block->wind, sums->levels[level], subdomain->step_table.table,
                                 walls->volumes.buffer});
    }
}

static void find_hit(const WallCell *cell, bool is_2d, WallLinkGroup *link_group)
{
    int total = 0, sum[3] = {0};
    for (int link = 0; link < LINKS; link++) {
        const int area = link_group->links >> link & 1 ? link_area(link) : 0;
        total += area;
        for (int axis = 0; axis < (is_2d ? 2 : 3) && area > 0; axis++)
            sum[axis] += area * (int)WALL_FRACTION(cell, link) * link_step(link, axis);
    }
    for (int axis = 0; axis < 3; axis++)
        link_group->hit[axis] = (float)sum[axis] / (float)(total * FRACTION_UNITS);
}

static void list_cell(const Block *block, const WallCell *cell, const LinkGroup *link_groups,
                      const LoadShare *shares, const WallFrame *frames, WallLinkGroup *listed)
{
    const int64_t number =
        nest_number(&block->spec->nest, block->level, (int64_t[]){cell->at[0], cell->at[1], cell->at[2]});
    for (int i = 0; i < WALL_GROUP_COUNT(cell); i++) {
        const LinkGroup *link_group = &link_groups[cell->first_link_group + i];
        if (link_group->load < 0)
            continue;
        const SurfaceEntry entry = surface_table_entry(block->spec, link_group->surface);
        const LoadShare share = link_group->share < 0 ? (LoadShare){.weight = 1} : shares[link_group->share];
        listed[link_group->load] =
            (WallLinkGroup){.key = number * LINKS + i,
                            .cell = {cell->at[0], cell->at[1], cell->at[2]},
                            .level = block->level,
                            .weight = share.weight,
                            .closure = {share.closure[0], share.closure[1], share.closure[2]},
                            .body = (int16_t)(entry.surface - SURFACE_FIRST_BODY),
                            .is_held = entry.is_held,
                            .image = (uint8_t)entry.image,
                            .links = link_group->links};
        if (wall_model_is_used(block->spec))
            listed[link_group->load].frame = frames[cell->first_link_group + i];
        find_hit(cell, block->is_2d, &listed[link_group->load]);
    }
}

/* The lists come back from the device, so that the host need not hold them all through a run. */
static Status list_level(const Subdomain *subdomain, WallLinkGroup *listed, Error *error)
{
    const Walls *walls = &subdomain->walls;
    Device *device = subdomain->block.device;
    const Buffer buffers[] = {walls->cells.buffer, walls->link_groups.buffer, walls->shares.buffer,
                              walls->frames.buffer};
    void *lists[COUNT_OF(buffers)] = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < COUNT_OF(buffers) && status == STATUS_OK; i++)
        status = memory_allocate(&lists[i], buffers[i].bytes, 1, error);
    for (int i = 0; i < COUNT_OF(buffers) && status == STATUS_OK; i++)
        device_download(device, QUEUE_COMPUTE, lists[i], buffers[i], buffers[i].bytes);
    if (status == STATUS_OK)
        status = device_finish(device, error);
    for (int i = 0; i < walls->cells.count && status == STATUS_OK; i++)
        list_cell(&subdomain->block, (WallCell *)lists[0] + i, lists[1], lists[2], lists[3], listed);
    for (int i = 0; i < COUNT_OF(buffers); i++)
        free(lists[i]);
    return status;
}

Status wall_sums_list(const WallSums *sums, WallLinkGroup *link_groups, Error *error)
{
    for (int level = 0; level < NEST_MAX_LEVELS; link_groups += sums->counts[level++])
        if (sums->counts[level] > 0)
            TRY(list_level(subdomain_of(sums, level), link_groups, error));
    return STATUS_OK;
}

Status wall_sums_read(const WallSums *sums, LinkGroupSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int level = 0; level < NEST_MAX_LEVELS; values += sums->counts[level++])
        if (sums->counts[level] > 0)
            device_download(device, QUEUE_COMPUTE, values, sums->levels[level], bytes_in(sums, level));
    return device_finish(device, error);
}

Status wall_sums_write(const WallSums *sums, const LinkGroupSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int level = 0; level < NEST_MAX_LEVELS; values += sums->counts[level++])
        if (sums->counts[level] > 0)
            device_upload(device, QUEUE_COMPUTE, sums->levels[level], values, bytes_in(sums, level));
    return device_finish(device, error);
}
