#include "solver/hierarchy.h"

#include <stdlib.h>

#include "base/memory.h"

static Block *block_of(const Hierarchy *hierarchy, int zone)
{
    return &hierarchy->tiers[zone].level.block;
}

static Status join(Hierarchy *hierarchy, int zone, RelayKind kind, Relay *relay, Error *error)
{
    return relay_create(relay, kind, block_of(hierarchy, zone),
                        block_of(hierarchy, hierarchy->nest->zones[zone].parent), hierarchy->mpi_reads_device,
                        error);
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
        if (block_of(hierarchy, zone)->rim[2] > block_of(hierarchy, hierarchy->busiest)->rim[2] ||
            updates_of(hierarchy, zone) > updates_of(hierarchy, hierarchy->busiest))
            hierarchy->busiest = zone;
    }
    Level *busiest = &hierarchy->tiers[hierarchy->busiest].level;
    Tiling tiling;
    /* A trial needs a flow to step, since a device runs faster on zeros. */
    level_swap(busiest);
    TRY(trial_choose_tiling(busiest, indices, &tiling, &hierarchy->tiling_chosen_by, error));
    level_swap(busiest);
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        Level *level = &hierarchy->tiers[zone].level;
        TRY(bulk_plan(&level->bulk, &level->block, &level->voxels, tiling, error));
    }
    return STATUS_OK;
}

static Status complete(Hierarchy *hierarchy, Error *error)
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        Tier *tier = &hierarchy->tiers[zone];
        if (zone > 0) {
            TRY(join(hierarchy, zone, RELAY_RIM, &tier->rim, error));
            TRY(join(hierarchy, zone, RELAY_LINING, &tier->lining, error));
        }
        hierarchy->has_messages |= tier->level.halo.exchange.count ||
                                   shipment_messages(&tier->rim.shipment) ||
                                   shipment_messages(&tier->lining.shipment);
    }
    return plan_bulk(hierarchy, error);
}

Status hierarchy_create(Hierarchy *hierarchy, const Block *model, const Partition *partition,
                        const Scene *scene, bool mpi_reads_device, Error *error)
{
    const Nest *nest = &model->spec->nest;
    *hierarchy = (Hierarchy){.nest = nest, .device = model->device, .mpi_reads_device = mpi_reads_device};
    TRY(comm_agree(model->comm, ALLOCATE(hierarchy->tiers, nest->count, error), error));
    for (int zone = 0; zone < nest->count; zone++) {
        Block *block = block_of(hierarchy, zone);
        *block = *model;
        block->lattice = lattice_refined(&model->lattice, nest_substeps(nest, zone));
        block->zone = zone;
        block->split = partition->splits[zone];
        TRY(level_create(&hierarchy->tiers[zone].level, scene, mpi_reads_device, error));
    }
    return comm_agree(model->comm, complete(hierarchy, error), error);
}

void hierarchy_free(Hierarchy *hierarchy)
{
    if (!hierarchy->tiers)
        return;
    device_wait(hierarchy->device, QUEUE_TRANSFER);
    device_wait(hierarchy->device, QUEUE_COMPUTE);
    for (int i = 0; i < 2 * CUE_BATCH; i++)
        device_release_recording(hierarchy->device, &hierarchy->batches[i / 2][i % 2]);
    for (int zone = hierarchy->nest->count - 1; zone >= 0; zone--) {
        Tier *tier = &hierarchy->tiers[zone];
        relay_free(&tier->rim);
        relay_free(&tier->lining);
        relay_free(&tier->average);
        if (tier->level.block.device)
            level_free(&tier->level);
    }
    free(hierarchy->tiers);
}

static void pass_at_once(Relay *relay, RelayInput input)
{
    relay_pack(relay, input);
    relay_send(relay);
    relay_deliver(relay, input);
}

static void update(Hierarchy *hierarchy, int zone, int cue);

/* A zone's two steps for its parent's one, which has just been updated. Each spoils a layer of the rim, so
 * nothing is interpolated in time. The rim's next values are known from the outset, and travel meanwhile. */
static void catch_up(Hierarchy *hierarchy, int zone, int cue)
{
    Tier *tier = &hierarchy->tiers[zone];
    const Level *parent = &hierarchy->tiers[hierarchy->nest->zones[zone].parent].level;
    const RelayInput from_parent = {parent->block.next, tier->level.cues.table, 2 * cue + 1};
    relay_pack(&tier->rim, from_parent);
    update(hierarchy, zone, 2 * cue);
    relay_send(&tier->rim);
    level_finish(&tier->level, 2 * cue);
    update(hierarchy, zone, 2 * cue + 1);

    const RelayInput to_parent = {tier->level.block.next, parent->cues.table, cue};
    relay_pack(&tier->lining, to_parent);
    relay_deliver(&tier->rim, from_parent);
    relay_send(&tier->lining);
    level_finish(&tier->level, 2 * cue + 1);
    relay_deliver(&tier->lining, to_parent);
}

/* All of a step but the zone's rim and ghosts. */
static void update(Hierarchy *hierarchy, int zone, int cue)
{
    level_update(&hierarchy->tiers[zone].level, cue);
    for (int child = zone; nest_next_child(hierarchy->nest, zone, &child);)
        catch_up(hierarchy, child, cue);
}

static void step(Hierarchy *hierarchy, int cue)
{
    update(hierarchy, 0, cue);
    level_finish(&hierarchy->tiers[0].level, cue);
}

/* A small grid steps faster than the host can launch its kernels one by one. */
static void replay_steps(Hierarchy *hierarchy, int steps)
{
    Recording *batch = &hierarchy->batches[steps - 1][hierarchy->swaps];
    if (!batch->handle) {
        device_record(hierarchy->device);
        for (int cue = 0; cue < steps; cue++)
            step(hierarchy, cue);
        device_stop_recording(hierarchy->device, batch);
    } else if (steps % 2) {
        level_swap(&hierarchy->tiers[0].level);
    }
    hierarchy->swaps ^= steps % 2;
    device_replay(hierarchy->device, *batch);
}

int hierarchy_longest_batch(const Hierarchy *hierarchy)
{
    return (int)size_max(CUE_BATCH / nest_finest_substeps(hierarchy->nest), 1);
}

void hierarchy_advance(Hierarchy *hierarchy, int64_t first_step, int steps)
{
    Device *device = hierarchy->device;
    device_set_step(device, first_step);
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        const int substeps = nest_substeps(hierarchy->nest, zone);
        cues_give(&hierarchy->tiers[zone].level.cues, block_of(hierarchy, zone),
                  (first_step - 1) * substeps + 1, steps * substeps);
    }
    if (device_traits(device)->can_record && !hierarchy->has_messages) {
        device_set_step(device, first_step + steps - 1);
        replay_steps(hierarchy, steps);
        return;
    }
    for (int cue = 0; cue < steps; cue++) {
        device_set_step(device, first_step + cue);
        step(hierarchy, cue);
    }
}

double hierarchy_wait_seconds(const Hierarchy *hierarchy)
{
    double seconds = 0;
    for (const Tier *tier = hierarchy->tiers; tier < hierarchy->tiers + hierarchy->nest->count; tier++)
        seconds += tier->level.halo.wait_seconds + tier->rim.wait_seconds + tier->lining.wait_seconds;
    return seconds;
}

Status hierarchy_prepare_views(Hierarchy *hierarchy, Error *error)
{
    Status status = STATUS_OK;
    for (int zone = 1; zone < hierarchy->nest->count && status == STATUS_OK; zone++)
        status = join(hierarchy, zone, RELAY_AVERAGE, &hierarchy->tiers[zone].average, error);
    return comm_agree(block_of(hierarchy, 0)->comm, status, error);
}

void hierarchy_update_views(Hierarchy *hierarchy)
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++)
        if (nest_has_children(hierarchy->nest, zone))
            block_copy_state(block_of(hierarchy, zone));
    for (int zone = hierarchy->nest->count - 1; zone > 0; zone--) {
        Tier *tier = &hierarchy->tiers[zone];
        const State state = level_state(&tier->level, nest_has_children(hierarchy->nest, zone));
        pass_at_once(&tier->average, (RelayInput){state, tier->level.surveyor.unowned, 0});
    }
}
