#include "solver/subdomain.h"

#include <stdlib.h>

#include "solver/block/cell_format.h"
#include "solver/block/scalar_bits.h"
#include "solver/block/start.h"
#include "solver/boundary/sealed_cavities.h"
#include "solver/passes.h"
#include "solver/state_fields.h"

void subdomain_swap(Subdomain *subdomain)
{
    Block *block = &subdomain->block;
    const State finished = block->next;
    block->next = block->current;
    block->current = finished;
}

Status subdomain_find_voxels(const Scene *scene, const Nest *nest, int zone, Box box, Voxels *voxels,
                             Error *error)
{
    TRY(voxels_create(scene, nest->zones[zone].level, box, voxels, error));
    for (int child = zone; nest_next_child(nest, zone, &child);)
        voxels_fill(voxels, nest_hidden(nest, child));
    return STATUS_OK;
}

static Status create_all_but_passes(Subdomain *subdomain, const Scene *scene, bool mpi_reads_device,
                                    Error *error)
{
    Block *block = &subdomain->block;
    TRY(block_create(block, error));
    TRY(state_fields_create(block, error));
    TRY(subdomain_find_voxels(scene, &block->spec->nest, block->zone, block->box, &subdomain->voxels, error));
    TRY(step_table_create(&subdomain->step_table, block, error));
    TRY(halo_create(&subdomain->halo, block, mpi_reads_device, error));
    TRY(reducer_create(&subdomain->reducer, block, subdomain->voxels.solid, error));
    TRY(host_copy_create(&subdomain->host_copy, block, error));
    return start_flow_in(block, error);
}

Status subdomain_create(Subdomain *subdomain, const Scene *scene, bool mpi_reads_device, Error *error)
{
    const Block *block = &subdomain->block;
    TRY(comm_agree(block->comm, create_all_but_passes(subdomain, scene, mpi_reads_device, error), error));
    bool *is_sealed = NULL;
    Status status = cavities_find(block, &subdomain->voxels, &is_sealed, error);
    for (const Pass *pass = passes; pass < passes + PASS_COUNT && status == STATUS_OK; pass++)
        if (pass->create)
            status = pass->create(subdomain, &(PassSetup){scene, is_sealed}, error);
    free(is_sealed);
    return comm_agree(block->comm, status, error);
}

void subdomain_free(Subdomain *subdomain)
{
    Block *block = &subdomain->block;
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        if (pass->free)
            pass->free(subdomain);
    step_table_free(&subdomain->step_table, block);
    host_copy_free(&subdomain->host_copy, block);
    reducer_free(&subdomain->reducer, block);
    halo_free(&subdomain->halo, block);
    voxels_free(&subdomain->voxels);
    state_fields_free(block);
    block_free(block);
}

static void launch_stage(Subdomain *subdomain, Stage stage, BlockPart part, int slot)
{
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        if (pass->stage == stage)
            pass->launch(subdomain, part, slot);
}

void subdomain_finish(Subdomain *subdomain, int slot)
{
    launch_stage(subdomain, STAGE_GHOSTS, PART_INTERIOR, slot);
    subdomain_swap(subdomain);
}

void subdomain_begin(Subdomain *subdomain)
{
    step_table_fill(&subdomain->step_table, &subdomain->block, 0, 1);
    halo_pack(&subdomain->halo, &subdomain->block);
    staged_send(&subdomain->halo.exchange);
    halo_receive(&subdomain->halo, &subdomain->block);
    subdomain_finish(subdomain, 0);
}

void subdomain_update(Subdomain *subdomain, int slot)
{
    /* The interior hides the messages. A GPU needs it queued before the host waits for the packed halo;
     * a CPU would finish it there and then, so it sends first. */
    const bool sends_first = device_traits(subdomain->block.device)->is_synchronous;
    launch_stage(subdomain, STAGE_UPDATE, PART_SHELL, slot);
    halo_pack(&subdomain->halo, &subdomain->block);
    if (sends_first)
        staged_send(&subdomain->halo.exchange);
    launch_stage(subdomain, STAGE_UPDATE, PART_INTERIOR, slot);
    if (!sends_first)
        staged_send(&subdomain->halo.exchange);
    halo_receive(&subdomain->halo, &subdomain->block);
}

void subdomain_shift_density(Subdomain *subdomain, double shift)
{
    const Block *block = &subdomain->block;
    const double unit = cell_format_of(block->spec).density_unit;
    const ShiftArgs args = {
        .count = block->layout.count,
        .shift = number_from(shift, block->precision),
        .codes = unit > 0 ? (int32_t)lrint(shift / unit) : 0,
        .run = device_traits(block->device)->run,
    };
    device_launch(block->device, KERNEL_SHIFT, size_divide_up(args.count, args.run), &args,
                  &block->current.flow);
}

void subdomain_register(Subdomain *subdomain, Registry *registry)
{
    for (const StateField *field = state_fields; field < state_fields + STATE_FIELD_COUNT; field++) {
        if (field->is_kept && !field->is_kept(&subdomain->block, field->variant))
            continue;
        StateArray array = field->array(subdomain, field->variant);
        array.name = field->name;
        registry_add(registry, array);
    }
}
