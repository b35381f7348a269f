#include "solver/wall_sums.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/boundary/wall_motion.h"

static Subdomain *subdomain_of(const WallSums *sums, int zone)
{
    return &sums->hierarchy->subdomains[zone];
}

static int64_t bytes_in(const WallSums *sums, int zone)
{
    return sums->counts[zone] * (int64_t)sizeof(LinkGroupSums);
}

static int count_wall_cells(const Walls *walls)
{
    return walls->count[PART_SHELL] + walls->count[PART_INTERIOR];
}

Status wall_sums_create(WallSums *sums, Error *error)
{
    for (int zone = 0; zone < sums->hierarchy->nest->count; zone++) {
        const Walls *walls = &subdomain_of(sums, zone)->walls;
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

void wall_sums_accumulate(const WallSums *sums, int zone)
{
    const CountArgs args = {sums->counts[zone]};
    if (sums->keeps_loads && args.count > 0)
        device_launch(sums->hierarchy->device, KERNEL_ACCUMULATE, args.count, &args,
                      (Buffer[]){subdomain_of(sums, zone)->walls.loads, sums->zones[zone]});
}

void wall_sums_sample(const WallSums *sums, int64_t step)
{
    const Nest *nest = sums->hierarchy->nest;
    for (int zone = 0; zone < nest->count; zone++) {
        if (sums->counts[zone] == 0)
            continue;
        Subdomain *subdomain = subdomain_of(sums, zone);
        const Block *block = &subdomain->block;
        const Walls *walls = &subdomain->walls;
        const WallArgs args = walls_arguments(block, 0, count_wall_cells(walls), 0);
        step_table_fill(&subdomain->step_table, block, step * nest_substeps(nest, zone), 1);
        device_launch(block->device, KERNEL_SAMPLE_WALLS,
                      size_divide_up(args.count, device_traits(block->device)->lanes), &args,
                      (Buffer[]){STATE_BUFFERS(block->current), walls->cells, walls->link_groups,
                                 walls->frames, walls->surfaces, block->wind, sums->zones[zone],
                                 subdomain->step_table.table});
    }
}

static void find_hit(const WallCell *cell, bool is_2d, WallLinkGroup *link_group)
{
    int total = 0, sum[3] = {0};
    for (int link = 0; link < LINKS; link++) {
        const int area = link_group->links >> link & 1 ? link_area(link) : 0;
        total += area;
        for (int axis = 0; axis < (is_2d ? 2 : 3) && area > 0; axis++)
            sum[axis] += area * cell->fraction[link] * link_step(link, axis);
    }
    for (int axis = 0; axis < 3; axis++)
        link_group->hit[axis] = (float)sum[axis] / (float)(total * FRACTION_UNITS);
}

/* `cells_before` are those of earlier zones. */
static void list_cell(const Block *block, const WallCell *cell, const LinkGroup *link_groups,
                      int64_t cells_before, WallLinkGroup *listed)
{
    int64_t at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = block->box.lo[axis] + cell->at[axis];
    const int64_t number = cells_before + box_offset(block->spec->nest.zones[block->zone].cells, at);
    for (int i = 0; i < cell->link_group_count; i++) {
        const LinkGroup *link_group = &link_groups[cell->first_link_group + i];
        if (link_group->load < 0)
            continue;
        const SurfaceEntry entry = surface_table_entry(block->spec, link_group->surface);
        listed[link_group->load] = (WallLinkGroup){.key = number * LINKS + i,
                                                   .cell = {(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]},
                                                   .body = (int16_t)(entry.surface - SURFACE_FIRST_BODY),
                                                   .is_held = entry.is_held,
                                                   .image = (uint8_t)entry.image,
                                                   .links = link_group->links};
        find_hit(cell, block->ghost_width[2] == 0, &listed[link_group->load]);
    }
}

/* The lists come back from the device, so that the host need not hold them all through a run. */
static Status list_zone(const Subdomain *subdomain, int64_t cells_before, WallLinkGroup *listed, Error *error)
{
    const Walls *walls = &subdomain->walls;
    Device *device = subdomain->block.device;
    WallCell *cells;
    LinkGroup *link_groups = NULL;
    Status status = memory_allocate(&cells, walls->cells.bytes, 1, error);
    if (status == STATUS_OK)
        status = memory_allocate(&link_groups, walls->link_groups.bytes, 1, error);
    if (status == STATUS_OK) {
        device_download(device, QUEUE_COMPUTE, cells, walls->cells, walls->cells.bytes);
        device_download(device, QUEUE_COMPUTE, link_groups, walls->link_groups, walls->link_groups.bytes);
        status = device_finish(device, error);
    }
    for (int i = 0; i < count_wall_cells(walls) && status == STATUS_OK; i++)
        list_cell(&subdomain->block, &cells[i], link_groups, cells_before, listed);
    free(cells);
    free(link_groups);
    return status;
}

Status wall_sums_list(const WallSums *sums, WallLinkGroup *link_groups, Error *error)
{
    const Nest *nest = sums->hierarchy->nest;
    int64_t cells_before = 0;
    for (int zone = 0; zone < nest->count; link_groups += sums->counts[zone++]) {
        if (sums->counts[zone] > 0)
            TRY(list_zone(subdomain_of(sums, zone), cells_before, link_groups, error));
        cells_before += nest->zones[zone].level == 0 ? box_cells(nest->zones[zone].cells) : 0;
    }
    return STATUS_OK;
}

Status wall_sums_read(const WallSums *sums, LinkGroupSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int zone = 0; zone < NEST_MAX_ZONES; values += sums->counts[zone++])
        if (sums->counts[zone] > 0)
            device_download(device, QUEUE_COMPUTE, values, sums->zones[zone], bytes_in(sums, zone));
    return device_finish(device, error);
}

Status wall_sums_write(const WallSums *sums, const LinkGroupSums *values, Error *error)
{
    Device *device = sums->hierarchy->device;
    for (int zone = 0; zone < NEST_MAX_ZONES; values += sums->counts[zone++])
        if (sums->counts[zone] > 0)
            device_upload(device, QUEUE_COMPUTE, sums->zones[zone], values, bytes_in(sums, zone));
    return device_finish(device, error);
}
