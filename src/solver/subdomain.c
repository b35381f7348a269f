#include "solver/subdomain.h"

#include "solver/block/cell_format.h"
#include "solver/block/number.h"
#include "solver/block/start.h"
#include "solver/state_fields.h"

void subdomain_swap(Subdomain *subdomain)
{
    Block *block = &subdomain->block;
    const State finished = block->next;
    block->next = block->current;
    block->current = finished;
}

static Status create_state(Subdomain *subdomain, Error *error)
{
    Block *block = &subdomain->block;
    TRY(block_create(block, error));
    TRY(state_fields_create(subdomain, error));
    TRY(step_table_create(&subdomain->step_table, block, error));
    TRY(reducer_create(&subdomain->reducer, block, error));
    TRY(host_copy_create(&subdomain->host_copy, block, error));
    return start_flow_in(block, error);
}

Status subdomain_create(Subdomain *subdomain, Error *error)
{
    TRY(comm_agree(subdomain->block.comm, create_state(subdomain, error), error));
    return halo_create(&subdomain->halo, &subdomain->block, error);
}

Status subdomain_add_passes(Subdomain *subdomain, const Cavities *cavities, Error *error)
{
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        TRY(comm_agree(subdomain->block.comm, pass->create(subdomain, cavities, error), error));
    return STATUS_OK;
}

void subdomain_free(Subdomain *subdomain)
{
    Block *block = &subdomain->block;
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        pass->free(subdomain);
    step_table_free(&subdomain->step_table, block);
    host_copy_free(&subdomain->host_copy);
    reducer_free(&subdomain->reducer, block);
    halo_free(&subdomain->halo, block);
    state_fields_free(subdomain);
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
    launch_stage(subdomain, STAGE_START, PART_INTERIOR, slot);
    launch_stage(subdomain, STAGE_UPDATE, PART_BORDER, slot);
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
