#include "solver/hierarchy.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"

static Block *block_of(const Hierarchy *hierarchy, int zone)
{
    return &hierarchy->subdomains[zone].block;
}

static Status create_transfer(Hierarchy *hierarchy, int zone, TransferKind kind, LevelTransfer *transfer,
                              Error *error)
{
    return transfer_create(transfer, kind, block_of(hierarchy, zone),
                           block_of(hierarchy, hierarchy->nest->zones[zone].parent),
                           hierarchy->mpi_reads_device, error);
}

static int64_t updates_of(const Hierarchy *hierarchy, int zone)
{
    return size_product(box_cells(block_of(hierarchy, zone)->box), nest_substeps(hierarchy->nest, zone));
}

/* A device holds one program of the bulk kernel, so it is chosen for the zone that has the most work. */
static Status plan_bulk(Hierarchy *hierarchy, Error *error)
{
    int64_t indices = 0;
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        indices = size_max(indices, block_of(hierarchy, zone)->layout.count);
        if (block_of(hierarchy, zone)->ghost_width[2] >
                block_of(hierarchy, hierarchy->busiest)->ghost_width[2] ||
            updates_of(hierarchy, zone) > updates_of(hierarchy, hierarchy->busiest))
            hierarchy->busiest = zone;
    }
    Subdomain *busiest = &hierarchy->subdomains[hierarchy->busiest];
    Tiling tiling;
    /* Autotuning needs a flow to step, since a device runs faster on zeros. */
    subdomain_swap(busiest);
    TRY(autotune_tiling(busiest, indices, &tiling, &hierarchy->tiling_chosen_by, error));
    subdomain_swap(busiest);
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        Subdomain *subdomain = &hierarchy->subdomains[zone];
        TRY(bulk_plan(&subdomain->bulk, &subdomain->block, &subdomain->voxels, tiling, error));
    }
    return STATUS_OK;
}

static Status complete(Hierarchy *hierarchy, Error *error)
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        Subdomain *subdomain = &hierarchy->subdomains[zone];
        if (zone > 0) {
            TRY(create_transfer(hierarchy, zone, TRANSFER_PROLONGATION, &subdomain->prolongation, error));
            TRY(create_transfer(hierarchy, zone, TRANSFER_RESTRICTION, &subdomain->restriction, error));
        }
        hierarchy->has_messages |= staged_has_messages(&subdomain->halo.exchange) ||
                                   staged_has_messages(&subdomain->prolongation.exchange) ||
                                   staged_has_messages(&subdomain->restriction.exchange);
    }
    return plan_bulk(hierarchy, error);
}

Status hierarchy_create(Hierarchy *hierarchy, const Block *prototype, const Partition *partition,
                        const Scene *scene, bool mpi_reads_device, Error *error)
{
    const Nest *nest = &prototype->spec->nest;
    *hierarchy = (Hierarchy){.nest = nest, .device = prototype->device, .mpi_reads_device = mpi_reads_device};
    TRY(comm_agree(prototype->comm, ALLOCATE(hierarchy->subdomains, nest->count, error), error));
    for (int zone = 0; zone < nest->count; zone++) {
        Block *block = block_of(hierarchy, zone);
        *block = *prototype;
        block->lattice = lattice_refined(&prototype->lattice, nest_substeps(nest, zone));
        block->zone = zone;
        block->split = partition->splits[zone];
        TRY(subdomain_create(&hierarchy->subdomains[zone], scene, mpi_reads_device, error));
    }
    return comm_agree(prototype->comm, complete(hierarchy, error), error);
}

void hierarchy_free(Hierarchy *hierarchy)
{
    if (!hierarchy->subdomains)
        return;
    device_wait(hierarchy->device, QUEUE_COPY);
    device_wait(hierarchy->device, QUEUE_COMPUTE);
    for (int i = 0; i < 2 * STEP_BATCH; i++)
        device_release_recording(hierarchy->device, &hierarchy->batches[i / 2][i % 2]);
    for (int zone = hierarchy->nest->count - 1; zone >= 0; zone--) {
        Subdomain *subdomain = &hierarchy->subdomains[zone];
        if (subdomain->block.device)
            subdomain_free(subdomain);
    }
    free(hierarchy->subdomains);
}

static void transfer_now(LevelTransfer *transfer, TransferInput input)
{
    transfer_pack(transfer, input);
    staged_send(&transfer->exchange);
    transfer_complete(transfer, input);
}

static void update(Hierarchy *hierarchy, int zone, int slot);

/* A zone's two steps for its parent's one, which has just been updated. Each invalidates one layer of the
 * coarse-fine buffer, so nothing is interpolated in time. The buffer's next values are known from the outset,
 * so their messages overlap the steps. */
static void subcycle(Hierarchy *hierarchy, int zone, int slot)
{
    Subdomain *subdomain = &hierarchy->subdomains[zone];
    const Subdomain *parent = &hierarchy->subdomains[hierarchy->nest->zones[zone].parent];
    const TransferInput from_parent = {parent->block.next, subdomain->step_table.table, 2 * slot + 1};
    transfer_pack(&subdomain->prolongation, from_parent);
    update(hierarchy, zone, 2 * slot);
    staged_send(&subdomain->prolongation.exchange);
    subdomain_finish(subdomain, 2 * slot);
    update(hierarchy, zone, 2 * slot + 1);

    const TransferInput to_parent = {subdomain->block.next, parent->step_table.table, slot};
    transfer_pack(&subdomain->restriction, to_parent);
    transfer_complete(&subdomain->prolongation, from_parent);
    staged_send(&subdomain->restriction.exchange);
    subdomain_finish(subdomain, 2 * slot + 1);
    transfer_complete(&subdomain->restriction, to_parent);
}

/* All of a step but the zone's coarse-fine buffer and ghost cells. */
static void update(Hierarchy *hierarchy, int zone, int slot)
{
    subdomain_update(&hierarchy->subdomains[zone], slot);
    for (int child = zone; nest_next_child(hierarchy->nest, zone, &child);)
        subcycle(hierarchy, child, slot);
}

static void step(Hierarchy *hierarchy, int slot)
{
    update(hierarchy, 0, slot);
    subdomain_finish(&hierarchy->subdomains[0], slot);
}

/* A small grid steps faster than the host can launch its kernels one by one. */
static void replay_steps(Hierarchy *hierarchy, int steps)
{
    Recording *batch = &hierarchy->batches[steps - 1][hierarchy->swaps];
    if (!batch->handle) {
        device_record(hierarchy->device);
        for (int slot = 0; slot < steps; slot++)
            step(hierarchy, slot);
        device_stop_recording(hierarchy->device, batch);
    } else if (steps % 2) {
        subdomain_swap(&hierarchy->subdomains[0]);
    }
    hierarchy->swaps ^= steps % 2;
    device_replay(hierarchy->device, *batch);
}

int hierarchy_longest_batch(const Hierarchy *hierarchy)
{
    return (int)size_max(STEP_BATCH / nest_finest_substeps(hierarchy->nest), 1);
}

void hierarchy_advance(Hierarchy *hierarchy, int64_t first_step, int steps)
{
    Device *device = hierarchy->device;
    device_set_step(device, first_step);
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        const int substeps = nest_substeps(hierarchy->nest, zone);
        step_table_fill(&hierarchy->subdomains[zone].step_table, block_of(hierarchy, zone),
                        (first_step - 1) * substeps + 1, steps * substeps);
    }
    if (device_traits(device)->can_record && !hierarchy->has_messages) {
        device_set_step(device, first_step + steps - 1);
        replay_steps(hierarchy, steps);
        return;
    }
    for (int slot = 0; slot < steps; slot++) {
        device_set_step(device, first_step + slot);
        step(hierarchy, slot);
    }
}

void hierarchy_time_passes(Hierarchy *hierarchy, double seconds[PASS_COUNT])
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        for (int step = 0; step < nest_substeps(hierarchy->nest, zone); step++) {
            for (PassId id = 0; id < PASS_COUNT; id++) {
                if (passes[id].stage == STAGE_BETWEEN && step % 2 == 0)
                    continue;
                const double start = clock_seconds();
                passes[id].launch(&hierarchy->subdomains[zone], PART_INTERIOR, 0);
                device_wait(hierarchy->device, QUEUE_COMPUTE);
                seconds[id] += clock_seconds() - start;
            }
        }
    }
}

double hierarchy_wait_seconds(const Hierarchy *hierarchy)
{
    double seconds = 0;
    for (const Subdomain *subdomain = hierarchy->subdomains;
         subdomain < hierarchy->subdomains + hierarchy->nest->count; subdomain++)
        seconds += subdomain->halo.exchange.wait_seconds + subdomain->prolongation.exchange.wait_seconds +
                   subdomain->restriction.exchange.wait_seconds;
    return seconds;
}

Status hierarchy_prepare_views(Hierarchy *hierarchy, Error *error)
{
    Status status = STATUS_OK;
    for (int zone = 1; zone < hierarchy->nest->count && status == STATUS_OK; zone++)
        status =
            create_transfer(hierarchy, zone, TRANSFER_AVERAGE, &hierarchy->subdomains[zone].average, error);
    return comm_agree(block_of(hierarchy, 0)->comm, status, error);
}

void hierarchy_update_views(Hierarchy *hierarchy)
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++)
        if (nest_has_children(hierarchy->nest, zone))
            block_copy_state(block_of(hierarchy, zone));
    for (int zone = hierarchy->nest->count - 1; zone > 0; zone--) {
        Subdomain *subdomain = &hierarchy->subdomains[zone];
        const State state = subdomain_state(subdomain, nest_has_children(hierarchy->nest, zone));
        transfer_now(&subdomain->average, (TransferInput){state, subdomain->reducer.unowned, 0});
    }
}
