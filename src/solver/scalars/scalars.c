#include "solver/scalars/scalars.h"

#include "case/scalars.h"
#include "solver/block/number.h"

static Status allocate(Scalars *scalars, Error *error)
{
    const Block *block = scalars->block;
    scalars->work_length = block->layout.count;
    for (int i = 0; i < block->spec->scalar_count; i++) {
        TRY(block_allocate_reals(block, block->view_count, &scalars->fields[i].concentration, error));
        TRY(block_allocate_reals(block, block->layout.count, &scalars->fields[i].remainder, error));
    }
    return block_allocate_reals(block, size_product(scalars->work_length, scalars_work_arrays(block->spec)),
                                &scalars->work, error);
}

/* A cell reads what its neighbour gives through the side between them. */
static Status add_to_halos(Scalars *scalars, const Request *request, bool is_sent, Error *error)
{
    const Block *block = scalars->block;
    const int64_t index = is_sent ? block_index(block, REQUESTED_CELL(request)) : request->index,
                  length = scalars->work_length;
    Status (*add)(RealExchange *, const Block *, int, int64_t, Error *) =
        is_sent ? real_exchange_send : real_exchange_receive;
    TRY(add(&scalars->air_halo, block, request->rank, WORK_POTENTIAL * length + index, error));
    TRY(add(&scalars->air_halo, block, request->rank, WORK_EDDY_VISCOSITY * length + index, error));
    TRY(add(&scalars->concentration_halo, block, request->rank, index, error));
    return add(&scalars->given_halo, block, request->rank,
               (WORK_GIVEN + (request->detail ^ 1)) * length + index, error);
}

static Status open_halos(Scalars *scalars, const Requests *own, const Requests *asked, Error *error)
{
    for (int64_t i = 0; i < own->count; i++)
        TRY(add_to_halos(scalars, &own->list[i], false, error));
    for (int64_t i = 0; i < asked->count; i++)
        TRY(add_to_halos(scalars, &asked->list[i], true, error));
    TRY(real_exchange_open(&scalars->air_halo, scalars->block, error));
    TRY(real_exchange_open(&scalars->concentration_halo, scalars->block, error));
    return real_exchange_open(&scalars->given_halo, scalars->block, error);
}

static Status create_releases(Scalars *finest, Error *error)
{
    for (int i = 0; i < finest->block->spec->scalar_count; i++) {
        Release *releases[NEST_MAX_LEVELS];
        const Block *blocks[NEST_MAX_LEVELS];
        for (Scalars *level = finest; level; level = level->coarser) {
            releases[level->block->level] = &level->releases[i];
            blocks[level->block->level] = level->block;
        }
        TRY(releases_create(releases, blocks, i, error));
    }
    return STATUS_OK;
}

Status scalars_create(Scalars *scalars, const Block *block, Scalars *coarser, Error *error)
{
    if (block->spec->scalar_count == 0)
        return STATUS_OK;
    *scalars = (Scalars){.block = block, .coarser = coarser};
    if (coarser)
        coarser->finer = scalars;
    Requests halo = {0}, asked = {0}, ports = {0};
    Status status = allocate(scalars, error);
    if (status == STATUS_OK)
        status = scalar_cells_create(&scalars->cells, block, &halo, &ports, error);
    status = requests_deliver(block->comm, &halo, &asked, status, error);
    if (status == STATUS_OK)
        status = comm_agree(block->comm, open_halos(scalars, &halo, &asked, error), error);
    if (status == STATUS_OK && coarser)
        status = ports_create(&scalars->ports, block, coarser->block, &coarser->cells, &ports, error);
    requests_free(&halo);
    requests_free(&asked);
    requests_free(&ports);
    return status == STATUS_OK && block->level == 0 ? create_releases(scalars, error) : status;
}

void scalars_free(Scalars *scalars)
{
    const Block *block = scalars->block;
    if (!block)
        return;
    scalar_cells_free(&scalars->cells, block);
    for (int i = 0; i < CASE_MAX_SCALARS; i++) {
        device_release(block->device, &scalars->fields[i].concentration);
        device_release(block->device, &scalars->fields[i].remainder);
        release_free(&scalars->releases[i], block);
    }
    device_release(block->device, &scalars->work);
    real_exchange_free(&scalars->air_halo, block);
    real_exchange_free(&scalars->concentration_halo, block);
    real_exchange_free(&scalars->given_halo, block);
    ports_free(&scalars->ports, block);
    item_list_free(&scalars->first_children, block->device);
    device_release(block->device, &scalars->means);
    real_exchange_free(&scalars->view, block);
}

const StagedExchange *scalars_exchange(const Scalars *scalars, int index)
{
    const RealExchange *all[SCALAR_EXCHANGES] = {&scalars->air_halo, &scalars->concentration_halo,
                                                 &scalars->given_halo, &scalars->ports.down,
                                                 &scalars->ports.up};
    return &all[index]->exchange;
}

static ScalarArgs args_of(const Scalars *scalars, int scalar, int slot)
{
    const Block *block = scalars->block;
    const Scalar *own = &block->spec->scalars[scalar];
    return (ScalarArgs){
        .coding = block->layout.coding,
        .fluid = block->fluid,
        .strides = {1, block->layout.row, block->layout.plane},
        .items = items_for_lanes(block->device, (int64_t)scalars->cells.groups.count * SCALAR_GROUP),
        .work_length = scalars->work_length,
        .smagorinsky_squared =
            number_from(block->lattice.smagorinsky * block->lattice.smagorinsky, block->precision),
        .diffusivity = number_from(scalar_lattice_diffusivity(own, &block->lattice), block->precision),
        .by_schmidt = number_from(1 / own->turbulent_schmidt, block->precision),
        .most_diffusivity = number_from(SCALAR_MOST_DIFFUSIVITY, block->precision),
        .substep = slot % 2,
        .is_last = scalar == block->spec->scalar_count - 1,
    };
}

static void offer_to_finer(Scalars *scalars, int scalar, ScalarArgs args)
{
    Ports *ports = &scalars->finer->ports;
    args.items = ports->coarse.ports.count;
    device_launch(scalars->block->device, KERNEL_OFFER_SCALAR, args.items, &args,
                  (Buffer[]){ports->coarse.ports.buffer, scalars->work, scalars->fields[scalar].concentration,
                             ports->coarse_table});
    real_exchange_run(&ports->down, ports->coarse_table, ports->offers[scalar]);
}

static void pass_through_ports(const Scalars *scalars, int scalar, ScalarArgs args)
{
    const Ports *ports = &scalars->ports;
    args.items = ports->fine.ports.count;
    device_launch(scalars->block->device, KERNEL_PASS_SCALAR, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(scalars->block->current), ports->fine.ports.buffer, scalars->work,
                             scalars->fields[scalar].concentration, ports->offers[scalar],
                             ports->gains[scalar], ports->inflows});
}

/* The level gains this step's column. After its second step, the next level loses both. */
static void settle_ports(Scalars *scalars, Buffer gains, double factor, int substep, ScalarField fine,
                         ScalarField coarse)
{
    Ports *ports = &scalars->ports;
    deposits_launch(&ports->fine.deposits, scalars->block,
                    (DepositTable){gains, 2, substep, substep + 1, factor}, fine);
    if (substep == 0)
        return;
    real_exchange_run(&ports->up, gains, ports->coarse_table);
    deposits_launch(&ports->coarse.deposits, scalars->coarser->block,
                    (DepositTable){ports->coarse_table, 2, 0, 2, -factor / block_children(scalars->block)},
                    coarse);
}

static void step_scalar(Scalars *scalars, int scalar, int slot)
{
    const Block *block = scalars->block;
    const ScalarField field = scalars->fields[scalar];
    const ScalarArgs args = args_of(scalars, scalar, slot);
    real_exchange_run(&scalars->concentration_halo, field.concentration, field.concentration);
    device_launch(block->device, KERNEL_GIVE_SCALAR, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), scalars->cells.groups.buffer, field.concentration,
                             scalars->work});
    real_exchange_run(&scalars->given_halo, scalars->work, scalars->work);
    if (scalars->finer)
        offer_to_finer(scalars, scalar, args);
    if (scalars->coarser)
        pass_through_ports(scalars, scalar, args);
    device_launch(
        block->device, KERNEL_TAKE_SCALAR, args.items, &args,
        (Buffer[]){scalars->cells.groups.buffer, scalars->work, field.concentration, field.remainder});
    if (scalars->coarser)
        settle_ports(scalars, scalars->ports.gains[scalar], 1, args.substep, field,
                     scalars->coarser->fields[scalar]);
    release_launch(&scalars->releases[scalar], block, field);
}

void scalars_step(Scalars *scalars, int slot)
{
    _Static_assert(WORK_POTENTIAL == 0, "deposits go to the start of an array");
    const Block *block = scalars->block;
    if (!block)
        return;
    const ScalarArgs args = args_of(scalars, 0, slot);
    if (args.smagorinsky_squared || block_has_band(block))
        device_launch(block->device, KERNEL_EDDY_VISCOSITY, args.items, &args,
                      (Buffer[]){STATE_BUFFERS(block->current), scalars->cells.groups.buffer,
                                 block->eddy_viscosity, scalars->work});
    real_exchange_run(&scalars->air_halo, scalars->work, scalars->work);
    for (int scalar = 0; scalar < block->spec->scalar_count; scalar++)
        step_scalar(scalars, scalar, slot);
    if (scalars->coarser)
        settle_ports(scalars, scalars->ports.inflows, (double)POTENTIAL_GAIN, args.substep,
                     (ScalarField){.concentration = scalars->work},
                     (ScalarField){.concentration = scalars->coarser->work});
}
