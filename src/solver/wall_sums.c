#include "solver/wall_sums.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"
#include "solver/boundary/wall_motion.h"
#include "solver/hierarchy.h"
#include "wall_model/wall_model.h"

static Subdomain *subdomain_of(const WallSums *sums, int level)
{
    return &sums->hierarchy->subdomains[level];
}

static Status allocate_level(WallSums *sums, int level, Error *error)
{
    Device *device = sums->hierarchy->device;
    const int64_t count = sums->counts[level];
    TRY(device_allocate(device, count * (int64_t)sizeof(LinkGroupSums), NULL, &sums->levels[level], error));
    return device_allocate(device, count * (int64_t)sizeof(PressureStatistics), NULL, &sums->pressures[level],
                           error);
}

Status wall_sums_create(WallSums *sums, Error *error)
{
    for (int level = 0; level < nest_levels(sums->hierarchy->nest); level++) {
        sums->counts[level] = subdomain_of(sums, level)->walls.loads.listed;
        TRY(size_narrow((int64_t)sums->count + sums->counts[level], "wall patches", &sums->count, error));
        if (sums->counts[level] > 0)
            TRY(allocate_level(sums, level, error));
    }
    return STATUS_OK;
}

static void release_levels(WallSums *sums)
{
    for (int level = 0; level < NEST_MAX_LEVELS; level++) {
        if (sums->counts[level] == 0)
            continue;
        device_release(sums->hierarchy->device, &sums->levels[level]);
        device_release(sums->hierarchy->device, &sums->pressures[level]);
    }
}

void wall_sums_free(WallSums *sums)
{
    release_levels(sums);
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        if (sums->counts[level] > 0)
            part_loads_free(&sums->parts[level], sums->hierarchy->device);
}

Status wall_sums_clear(WallSums *sums, Error *error)
{
    TRY(device_finish(sums->hierarchy->device, error));
    release_levels(sums);
    sums->count = 0;
    return wall_sums_create(sums, error);
}

void wall_sums_accumulate(const WallSums *sums, int level)
{
    const CountArgs args = {sums->counts[level]};
    const Buffer loads = subdomain_of(sums, level)->walls.loads.sums;
    if (sums->keeps_loads && args.count > 0)
        device_launch(sums->hierarchy->device, KERNEL_ACCUMULATE, args.count, &args,
                      (Buffer[]){loads, sums->levels[level]});
    if (sums->keeps_parts)
        part_loads_accumulate(&sums->parts[level], sums->hierarchy->device, loads);
}

void wall_sums_end_interval(const WallSums *sums, int64_t number, int64_t samples, int64_t steps)
{
    const Nest *nest = sums->hierarchy->nest;
    Device *device = sums->hierarchy->device;
    const int precision = device_precision(device);
    const double share = 1 / (double)size_max(number, 1);
    for (int level = 0; level < nest_levels(nest); level++) {
        const Walls *walls = &subdomain_of(sums, level)->walls;
        const double scale = samples > 0
                                 ? ldexp(1, -SAMPLE_BITS) / (3 * (double)samples)
                                 : ldexp(1, -IMPULSE_BITS) / ((double)steps * nest_substeps(nest, level));
        const IntervalArgs args = {.count = walls->link_groups.count,
                                   .number = number,
                                   .scale = number_from(scale, precision),
                                   .share = number_from(share, precision),
                                   .rest = number_from(1 - share, precision),
                                   .is_sampled = samples > 0};
        if (sums->counts[level] > 0)
            device_launch(device, KERNEL_END_INTERVAL, args.count, &args,
                          (Buffer[]){walls->link_groups.buffer, walls->frames.buffer, sums->levels[level],
                                     sums->pressures[level]});
    }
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
        const LoadShare share = link_group->share < 0 ? (LoadShare){.weight = 1, .load = link_group->load}
                                                      : shares[link_group->share];
        listed[link_group->load] =
            (WallLinkGroup){.key = number * LINKS + i,
                            .cell = {cell->at[0], cell->at[1], cell->at[2]},
                            .level = block->level,
                            .counted_load = share.load,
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

/* `parts` has room for the level's link groups. */
static Status divide_level(WallSums *sums, int level, PartFinder *find, const void *context, PartLoad *parts,
                           Error *error)
{
    const int count = sums->counts[level];
    WallLinkGroup *listed;
    TRY(ALLOCATE(listed, count, error));
    const Status status = list_level(subdomain_of(sums, level), listed, error);
#pragma omp parallel for schedule(dynamic, 256) if (count > SIZE_WORTH_THREADS)
    for (int i = 0; i < count; i++)
        parts[i] =
            (PartLoad){status == STATUS_OK ? find(context, &listed[i]) : NO_PART, listed[i].counted_load};
    free(listed);
    TRY(status);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (parts[i].part != NO_PART)
            parts[kept++] = parts[i];
    return part_loads_create(&sums->parts[level], sums->hierarchy->device, parts, kept, error);
}

Status wall_sums_divide(WallSums *sums, PartFinder *find, const void *context, Error *error)
{
    PartLoad *parts;
    Status status = ALLOCATE(parts, sums->count, error);
    for (int level = 0; level < NEST_MAX_LEVELS && status == STATUS_OK; level++)
        if (sums->counts[level] > 0)
            status = divide_level(sums, level, find, context, parts, error);
    free(parts);
    return status;
}

Status wall_sums_take_parts(WallSums *sums, ExactSum (*impulses)[6], Error *error)
{
    for (int level = 0; level < nest_levels(sums->hierarchy->nest); level++)
        TRY(part_loads_take(&sums->parts[level], &subdomain_of(sums, level)->block, impulses, error));
    return STATUS_OK;
}

static Status read_levels(const WallSums *sums, const Buffer *levels, void *values, int64_t item_bytes,
                          Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int64_t level = 0, first = 0; level < NEST_MAX_LEVELS; first += sums->counts[level++])
        if (sums->counts[level] > 0)
            device_download(device, QUEUE_COMPUTE, (char *)values + first * item_bytes, levels[level],
                            sums->counts[level] * item_bytes);
    return device_finish(device, error);
}

static Status write_levels(const WallSums *sums, const Buffer *levels, const void *values, int64_t item_bytes,
                           Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int64_t level = 0, first = 0; level < NEST_MAX_LEVELS; first += sums->counts[level++])
        if (sums->counts[level] > 0)
            device_upload(device, QUEUE_COMPUTE, levels[level], (const char *)values + first * item_bytes,
                          sums->counts[level] * item_bytes);
    return device_finish(device, error);
}

Status wall_sums_read(const WallSums *sums, LinkGroupSums *values, Error *error)
{
    return read_levels(sums, sums->levels, values, sizeof *values, error);
}

Status wall_sums_write(const WallSums *sums, const LinkGroupSums *values, Error *error)
{
    return write_levels(sums, sums->levels, values, sizeof *values, error);
}

Status wall_sums_read_pressures(const WallSums *sums, PressureStatistics *values, Error *error)
{
    return read_levels(sums, sums->pressures, values, sizeof *values, error);
}

Status wall_sums_write_pressures(const WallSums *sums, const PressureStatistics *values, Error *error)
{
    return write_levels(sums, sums->pressures, values, sizeof *values, error);
}
