#include "solver/relay.h"

#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "solver/faces.h"
#include "solver/numbers.h"

/* A list while it is built. */
typedef struct {
    Sweep sweep;
    Slab *slabs;
    Landing *landings;
    int64_t slab_capacity, landing_capacity;
} ListDraft;

typedef struct {
    Passage passage;
    int64_t corner[3]; /* of the source's box, in cells of the target's level */
    Routes routes;
    ListDraft local, outgoing, incoming;
} Draft;

static Passage describe_passage(RelayKind kind, const Nest *nest, int zone, const Split *own,
                                const Split *parent)
{
    const bool is_refining = kind == RELAY_RIM;
    Passage passage = {is_refining ? parent : own,
                       is_refining ? own : parent,
                       is_refining,
                       kind != RELAY_AVERAGE,
                       {{{0}, {0}}}};
    if (kind == RELAY_RIM)
        box_peel(nest_stepped(nest, zone), nest_unfilled(nest, zone), passage.regions);
    else if (kind == RELAY_LINING)
        box_peel(nest_covered(nest, zone, NEST_OVERLAP), nest_hidden(nest, zone), passage.regions);
    else
        passage.regions[0] = nest_covered(nest, zone, 0);
    return passage;
}

Traffic relay_traffic(RelayKind kind, const Nest *nest, const Split *splits, int zone, int rank)
{
    const Passage passage =
        describe_passage(kind, nest, zone, &splits[zone], &splits[nest->zones[zone].parent]);
    return routes_traffic(&passage, rank);
}

static Status add_slab(ListDraft *list, Slab slab, Landing landing, Error *error)
{
    TRY(RESERVE(list->slabs, list->slab_capacity, list->sweep.slabs + 1, error));
    TRY(RESERVE(list->landings, list->landing_capacity, list->sweep.slabs + 1, error));
    slab.first = list->sweep.cells;
    list->sweep.cells += (int64_t)slab.size[0] * slab.size[1] * slab.size[2];
    list->landings[list->sweep.slabs] = landing;
    list->slabs[list->sweep.slabs++] = slab;
    return STATUS_OK;
}

/* The route's first cell lands at `first`, and `row` and `plane` lead to the others. */
static Status add_computed(const Draft *draft, ListDraft *list, const Route *route, int64_t first,
                           int64_t row, int64_t plane, Error *error)
{
    const Box cells = box_moved(route->cells, draft->corner, -1);
    const Box listed = draft->passage.is_refining ? box_halved(cells) : cells;
    Slab slab = {.x_step = 1};
    Landing landing = {first - cells.lo[0] - row * cells.lo[1] - plane * cells.lo[2], row, plane, {0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        slab.lo[axis] = (int32_t)listed.lo[axis];
        slab.size[axis] = (int32_t)box_length(listed, axis);
        landing.lo[axis] = (int32_t)cells.lo[axis];
        landing.hi[axis] = (int32_t)cells.hi[axis];
    }
    return add_slab(list, slab, landing, error);
}

static Status list_local(const Relay *relay, Draft *draft, Error *error)
{
    const Block *target = relay->target;
    TRY(routes_between(&draft->passage, target->comm->rank, target->comm->rank, &draft->routes, error));
    for (int64_t i = 0; i < draft->routes.count; i++) {
        const Route *route = &draft->routes.list[i];
        const int64_t first = block_index(target, box_moved(route->cells, route->shift, 1).lo);
        TRY(add_computed(draft, &draft->local, route, first, target->layout.row, target->layout.plane,
                         error));
    }
    return STATUS_OK;
}

static Status list_shipped(Relay *relay, Draft *draft, int other, Error *error)
{
    Shipment *shipment = &relay->shipment;
    const int rank = relay->source->comm->rank;
    TRY(routes_between(&draft->passage, rank, other, &draft->routes, error));
    for (int64_t i = 0; i < draft->routes.count; i++) {
        const Route *route = &draft->routes.list[i];
        const int64_t row = box_length(route->cells, 0), plane = row * box_length(route->cells, 1);
        TRY(add_computed(draft, &draft->outgoing, route, shipment->outgoing.items, row, plane, error));
        TRY(shipment_add(shipment, &shipment->outgoing, other, box_cells(route->cells), error));
    }
    TRY(routes_between(&draft->passage, other, rank, &draft->routes, error));
    for (int64_t i = 0; i < draft->routes.count; i++) {
        const Box cells = box_moved(draft->routes.list[i].cells, draft->routes.list[i].shift, 1);
        TRY(add_slab(&draft->incoming, block_slab(relay->target, cells), (Landing){0}, error));
        TRY(shipment_add(shipment, &shipment->incoming, other, box_cells(cells), error));
    }
    return STATUS_OK;
}

static Status upload_list(Device *device, const ListDraft *draft, int run, RelayList *list, Error *error)
{
    const int64_t count = draft->sweep.slabs;
    list->sweep = (Sweep){draft->sweep.cells, draft->sweep.slabs, run};
    TRY(device_allocate(device, count * (int64_t)sizeof(Slab), draft->slabs, &list->slabs, error));
    return device_allocate(device, count * (int64_t)sizeof(Landing), draft->landings, &list->landings, error);
}

static Status build(Relay *relay, Draft *draft, bool mpi_reads_device, Error *error)
{
    const Comm *comm = relay->source->comm;
    Device *device = relay->source->device;
    const DeviceTraits *traits = device_traits(device);
    TRY(list_local(relay, draft, error));
    for (int other = 0; other < comm->size; other++)
        if (other != comm->rank)
            TRY(list_shipped(relay, draft, other, error));
    TRY(upload_list(device, &draft->local, traits->lanes, &relay->local, error));
    TRY(upload_list(device, &draft->outgoing, traits->lanes, &relay->sent, error));
    TRY(upload_list(device, &draft->incoming, traits->run, &relay->received, error));
    const int bytes = block_cell_bytes(relay->source);
    TRY(pouch_create(&relay->outgoing, device, relay->shipment.outgoing.items * bytes, mpi_reads_device,
                     error));
    return pouch_create(&relay->incoming, device, relay->shipment.incoming.items * bytes, mpi_reads_device,
                        error);
}

/* Ghosts at inlets and outlets are no better than the cells beside them, and walls have none. */
static int32_t stencil_rule(const Block *source, int axis, int side)
{
    const int32_t rule = faces_ghost_rule(source, axis, side);
    return !block_meets_face(source, axis, side) || rule == GHOST_WRAP || rule == GHOST_MIRROR
               ? rule
               : GHOST_EXTRAPOLATE;
}

static RelayArgs describe_launch(const Relay *relay, const Block *zone, const int64_t corner[3])
{
    const Block *source = relay->source, *target = relay->target;
    RelayArgs args = {
        .layout = source->layout,
        .numbering = block_numbering_from(target, corner),
        .response = number_from(1.0 / 3 - 2 * target->lattice.viscosity, source->precision),
        .children = zone->rim[2] ? 8 : 4,
        .is_finest = block_level(source) == 0,
    };
    for (int axis = 0; axis < 3; axis++) {
        const double gain = target->lattice.acceleration.v[axis] - source->lattice.acceleration.v[axis];
        args.lead[axis] = number_from(gain / 2, source->precision);
        for (int side = 0; side < 2; side++)
            args.rule[axis][side] = stencil_rule(source, axis, side);
    }
    return args;
}

Status relay_create(Relay *relay, RelayKind kind, const Block *zone, const Block *parent,
                    bool mpi_reads_device, Error *error)
{
    static const KernelId kernels[] = {
        [RELAY_RIM] = KERNEL_REFINE, [RELAY_LINING] = KERNEL_COARSEN, [RELAY_AVERAGE] = KERNEL_AVERAGE};
    relay->source = kind == RELAY_RIM ? parent : zone;
    relay->target = kind == RELAY_RIM ? zone : parent;
    relay->kernel = kernels[kind];

    Draft draft = {.passage =
                       describe_passage(kind, &zone->spec->nest, zone->zone, &zone->split, &parent->split)};
    const Box reach = kind == RELAY_RIM ? box_doubled(parent->box) : box_halved(zone->box);
    for (int axis = 0; axis < 3; axis++)
        draft.corner[axis] = reach.lo[axis];
    relay->args = describe_launch(relay, zone, draft.corner);
    const Status status = build(relay, &draft, mpi_reads_device, error);
    ListDraft *lists[] = {&draft.local, &draft.outgoing, &draft.incoming};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->slabs);
        free(lists[i]->landings);
    }
    free(draft.routes.list);
    return status;
}

void relay_free(Relay *relay)
{
    if (!relay->source)
        return;
    Device *device = relay->source->device;
    RelayList *lists[] = {&relay->local, &relay->sent, &relay->received};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        device_release(device, &lists[i]->slabs);
        device_release(device, &lists[i]->landings);
    }
    pouch_free(&relay->outgoing, device);
    pouch_free(&relay->incoming, device);
    shipment_free(&relay->shipment);
}

static void compute(const Relay *relay, const RelayList *list, RelayInput input)
{
    RelayArgs args = relay->args;
    args.sweep = list->sweep;
    args.is_packed = list != &relay->local;
    args.cue = input.cue;
    device_launch(relay->source->device, relay->kernel, sweep_items(args.sweep), &args,
                  (Buffer[]){STATE_BUFFERS(input.state), STATE_BUFFERS(relay->target->next), list->slabs,
                             list->landings, relay->outgoing.packed, input.table});
}

void relay_pack(Relay *relay, RelayInput input)
{
    Device *device = relay->source->device;
    if (shipment_messages(&relay->shipment) == 0)
        return;
    compute(relay, &relay->sent, input);
    device_order(device, QUEUE_TRANSFER);
    if (pouch_is_staged(&relay->outgoing))
        device_download(device, QUEUE_TRANSFER, relay->outgoing.staging.data, relay->outgoing.packed,
                        relay->outgoing.packed.bytes);
}

void relay_send(Relay *relay)
{
    if (shipment_messages(&relay->shipment) == 0)
        return;
    /* The pack follows the last passage's unpack, so after this the incoming buffers are free too. */
    device_wait(relay->source->device, QUEUE_TRANSFER);
    shipment_begin(&relay->shipment, relay->source->comm, block_cell_bytes(relay->source),
                   pouch_address(&relay->outgoing), pouch_address(&relay->incoming));
}

void relay_deliver(Relay *relay, RelayInput input)
{
    Device *device = relay->source->device;
    compute(relay, &relay->local, input);
    if (shipment_messages(&relay->shipment) == 0)
        return;
    while (device_is_busy(device) && !shipment_is_done(&relay->shipment))
        sched_yield();
    const double start = clock_seconds();
    shipment_finish(&relay->shipment);
    relay->wait_seconds += clock_seconds() - start;
    if (pouch_is_staged(&relay->incoming)) {
        device_upload(device, QUEUE_TRANSFER, relay->incoming.packed, relay->incoming.staging.data,
                      relay->incoming.packed.bytes);
        device_order(device, QUEUE_COMPUTE);
    }
    block_transfer_next(relay->target, KERNEL_UNPACK, relay->received.sweep, relay->received.slabs,
                        relay->incoming.packed);
}
