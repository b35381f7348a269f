#include "solver/refinement/level_transfer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "comm/neighbours.h"
#include "solver/block/scalar_bits.h"
#include "solver/boundary/faces.h"

enum {
    TRANSFER_TAG = NEIGHBOURS_MAX + 1
}; /* a halo's tags are the directions in which its messages travel */

/* A list while it is built. */
typedef struct {
    SlabRange slab_range;
    Slab *slabs;
    Destination *destinations;
    int64_t slab_capacity, destination_capacity;
} ListBuilder;

typedef struct {
    TransferPlan plan;
    int64_t corner[3]; /* of the source's box, in cells of the target's level */
    Routes routes;
    ListBuilder local, outgoing, incoming;
} TransferBuilder;

static TransferPlan describe_plan(TransferKind kind, const Nest *nest, int zone, const Split *own,
                                  const Split *parent)
{
    const bool is_prolongation = kind == TRANSFER_PROLONGATION;
    TransferPlan plan = {is_prolongation ? parent : own,
                         is_prolongation ? own : parent,
                         is_prolongation,
                         kind != TRANSFER_AVERAGE,
                         {{{0}, {0}}}};
    if (kind == TRANSFER_PROLONGATION)
        box_peel(nest_stepped(nest, zone), nest_unprolonged(nest, zone), plan.regions);
    else if (kind == TRANSFER_RESTRICTION)
        box_peel(nest_covered(nest, zone, NEST_OVERLAP), nest_hidden(nest, zone), plan.regions);
    else
        plan.regions[0] = nest_covered(nest, zone, 0);
    return plan;
}

Traffic transfer_traffic(TransferKind kind, const Nest *nest, const Split *splits, int zone, int rank)
{
    const TransferPlan plan =
        describe_plan(kind, nest, zone, &splits[zone], &splits[nest->zones[zone].parent]);
    return transfer_plan_traffic(&plan, rank);
}

static Status add_slab(ListBuilder *list, Slab slab, Destination destination, Error *error)
{
    TRY(RESERVE(list->slabs, list->slab_capacity, list->slab_range.slabs + 1, error));
    TRY(RESERVE(list->destinations, list->destination_capacity, list->slab_range.slabs + 1, error));
    slab.first = list->slab_range.cells;
    list->slab_range.cells += (int64_t)slab.size[0] * slab.size[1] * slab.size[2];
    list->destinations[list->slab_range.slabs] = destination;
    list->slabs[list->slab_range.slabs++] = slab;
    return STATUS_OK;
}

/* The route's first cell goes to index `first`, and `row` and `plane` lead to the others. */
static Status add_computed(const TransferBuilder *builder, ListBuilder *list, const Route *route,
                           int64_t first, int64_t row, int64_t plane, Error *error)
{
    const Box cells = box_moved(route->cells, builder->corner, -1);
    const Box listed = builder->plan.is_prolongation ? box_halved(cells) : cells;
    Slab slab = {.x_step = 1};
    Destination destination = {
        first - cells.lo[0] - row * cells.lo[1] - plane * cells.lo[2], row, plane, {0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        slab.lo[axis] = (int32_t)listed.lo[axis];
        slab.size[axis] = (int32_t)box_length(listed, axis);
        destination.lo[axis] = (int32_t)cells.lo[axis];
        destination.hi[axis] = (int32_t)cells.hi[axis];
    }
    return add_slab(list, slab, destination, error);
}

static Status list_local(const LevelTransfer *transfer, TransferBuilder *builder, Error *error)
{
    const Block *target = transfer->target;
    TRY(transfer_plan_between(&builder->plan, target->comm->rank, target->comm->rank, &builder->routes,
                              error));
    for (int64_t i = 0; i < builder->routes.count; i++) {
        const Route *route = &builder->routes.list[i];
        const int64_t first = block_index(target, box_moved(route->cells, route->shift, 1).lo);
        TRY(add_computed(builder, &builder->local, route, first, target->layout.row, target->layout.plane,
                         error));
    }
    return STATUS_OK;
}

static Status list_remote(LevelTransfer *transfer, TransferBuilder *builder, int other, Error *error)
{
    Messages *outgoing = &transfer->exchange.outgoing.messages,
             *incoming = &transfer->exchange.incoming.messages;
    const int rank = transfer->source->comm->rank;
    TRY(transfer_plan_between(&builder->plan, rank, other, &builder->routes, error));
    for (int64_t i = 0; i < builder->routes.count; i++) {
        const Route *route = &builder->routes.list[i];
        const int64_t row = box_length(route->cells, 0), plane = row * box_length(route->cells, 1);
        TRY(add_computed(builder, &builder->outgoing, route, outgoing->items, row, plane, error));
        TRY(messages_add(outgoing, other, TRANSFER_TAG, box_cells(route->cells), error));
    }
    TRY(transfer_plan_between(&builder->plan, other, rank, &builder->routes, error));
    for (int64_t i = 0; i < builder->routes.count; i++) {
        const Box cells = box_moved(builder->routes.list[i].cells, builder->routes.list[i].shift, 1);
        TRY(add_slab(&builder->incoming, block_slab(transfer->target, cells), (Destination){0}, error));
        TRY(messages_add(incoming, other, TRANSFER_TAG, box_cells(cells), error));
    }
    return STATUS_OK;
}

static Status upload_list(Device *device, const ListBuilder *builder, int run, TransferList *list,
                          Error *error)
{
    const int64_t count = builder->slab_range.slabs;
    list->slab_range = (SlabRange){builder->slab_range.cells, builder->slab_range.slabs, run};
    TRY(device_allocate(device, count * (int64_t)sizeof(Slab), builder->slabs, &list->slabs, error));
    return device_allocate(device, count * (int64_t)sizeof(Destination), builder->destinations,
                           &list->destinations, error);
}

static Status build(LevelTransfer *transfer, TransferBuilder *builder, bool mpi_reads_device, Error *error)
{
    const Comm *comm = transfer->source->comm;
    Device *device = transfer->source->device;
    const DeviceTraits *traits = device_traits(device);
    TRY(list_local(transfer, builder, error));
    for (int other = 0; other < comm->size; other++)
        if (other != comm->rank)
            TRY(list_remote(transfer, builder, other, error));
    TRY(upload_list(device, &builder->local, traits->lanes, &transfer->local, error));
    TRY(upload_list(device, &builder->outgoing, traits->lanes, &transfer->sent, error));
    TRY(upload_list(device, &builder->incoming, traits->run, &transfer->received, error));
    return staged_open(&transfer->exchange, comm, device, block_cell_bytes(transfer->source),
                       mpi_reads_device, error);
}

/* Ghosts at inlets and outlets are no better than the cells beside them, and walls have none. */
static int32_t stencil_rule(const Block *source, int axis, int side)
{
    const int32_t rule = faces_ghost_rule(source, axis, side);
    return !block_meets_face(source, axis, side) || rule == GHOST_WRAP || rule == GHOST_MIRROR
               ? rule
               : GHOST_EXTRAPOLATE;
}

static TransferArgs describe_launch(const LevelTransfer *transfer, const Block *zone, const int64_t corner[3])
{
    const Block *source = transfer->source, *target = transfer->target;
    TransferArgs args = {
        .layout = source->layout,
        .numbering = block_numbering_from(target, corner),
        .response = number_from(1.0 / 3 - 2 * target->lattice.viscosity, source->precision),
        .children = zone->ghost_width[2] ? 8 : 4,
        .is_finest = block_level(source) == 0,
    };
    for (int axis = 0; axis < 3; axis++) {
        const double gain = target->lattice.acceleration.v[axis] - source->lattice.acceleration.v[axis];
        args.force_shift[axis] = number_from(gain / 2, source->precision);
        for (int side = 0; side < 2; side++)
            args.rule[axis][side] = stencil_rule(source, axis, side);
    }
    return args;
}

Status transfer_create(LevelTransfer *transfer, TransferKind kind, const Block *zone, const Block *parent,
                       bool mpi_reads_device, Error *error)
{
    static const KernelId kernels[] = {[TRANSFER_PROLONGATION] = KERNEL_PROLONG,
                                       [TRANSFER_RESTRICTION] = KERNEL_RESTRICT,
                                       [TRANSFER_AVERAGE] = KERNEL_AVERAGE};
    transfer->source = kind == TRANSFER_PROLONGATION ? parent : zone;
    transfer->target = kind == TRANSFER_PROLONGATION ? zone : parent;
    transfer->kernel = kernels[kind];

    TransferBuilder builder = {
        .plan = describe_plan(kind, &zone->spec->nest, zone->zone, &zone->split, &parent->split)};
    const Box reach = kind == TRANSFER_PROLONGATION ? box_doubled(parent->box) : box_halved(zone->box);
    for (int axis = 0; axis < 3; axis++)
        builder.corner[axis] = reach.lo[axis];
    transfer->args = describe_launch(transfer, zone, builder.corner);
    const Status status = build(transfer, &builder, mpi_reads_device, error);
    ListBuilder *lists[] = {&builder.local, &builder.outgoing, &builder.incoming};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->slabs);
        free(lists[i]->destinations);
    }
    free(builder.routes.list);
    return status;
}

void transfer_free(LevelTransfer *transfer)
{
    if (!transfer->source)
        return;
    Device *device = transfer->source->device;
    TransferList *lists[] = {&transfer->local, &transfer->sent, &transfer->received};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        device_release(device, &lists[i]->slabs);
        device_release(device, &lists[i]->destinations);
    }
    staged_free(&transfer->exchange);
}

static void compute(const LevelTransfer *transfer, const TransferList *list, TransferInput input)
{
    TransferArgs args = transfer->args;
    args.slab_range = list->slab_range;
    args.is_packed = list != &transfer->local;
    args.slot = input.slot;
    device_launch(transfer->source->device, transfer->kernel, slab_range_items(args.slab_range), &args,
                  (Buffer[]){STATE_BUFFERS(input.state), STATE_BUFFERS(transfer->target->next), list->slabs,
                             list->destinations, transfer->exchange.outgoing.buffer.packed, input.table});
}

void transfer_pack(LevelTransfer *transfer, TransferInput input)
{
    if (!staged_has_messages(&transfer->exchange))
        return;
    compute(transfer, &transfer->sent, input);
    staged_begin(&transfer->exchange);
}

void transfer_complete(LevelTransfer *transfer, TransferInput input)
{
    compute(transfer, &transfer->local, input);
    if (!staged_has_messages(&transfer->exchange))
        return;
    staged_receive(&transfer->exchange);
    block_pack_next(transfer->target, KERNEL_UNPACK, transfer->received.slab_range, transfer->received.slabs,
                    transfer->exchange.incoming.buffer.packed);
}
