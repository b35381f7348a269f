/* A request names a cell of the coarser level: a parent, a restricted cell, or the first of a group of
 * covered ones. Its detail has a bit for each target that is wanted, and its index is the first target's. */
#include "solver/refinement/level_transfer.h"

#include "base/memory.h"
#include "comm/request.h"
#include "interface/stencil.h"
#include "solver/block/number.h"
#include "wall_model/wall_model.h"

static void find_member(const int64_t first[3], int member, int64_t cell[3])
{
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = first[axis] + (member >> axis & 1);
}

static void double_cell(const int64_t cell[3], int64_t doubled[3])
{
    for (int axis = 0; axis < 3; axis++)
        doubled[axis] = 2 * cell[axis];
}

/* `at` is a restricted cell, or else counts groups of targets. */
static Status request_targets(const LevelTransfer *transfer, const int64_t at[3], Requests *requests,
                              Error *error)
{
    const Block *target = transfer->target;
    const bool is_group = transfer->kind != TRANSFER_RESTRICTION;
    int64_t first[3] = {at[0], at[1], at[2]}, cell[3], source[3];
    if (is_group)
        double_cell(at, first);
    const int64_t index = block_index(target, first);
    int32_t wanted = 0;
    for (int member = 0; member < (is_group ? block_children(target) : 1) && index != NO_CELL; member++) {
        find_member(first, member, cell);
        wanted |=
            (transfer->kind == TRANSFER_AVERAGE ? region_contains(&block_regions(target)->covered[0], cell)
                                                : block_is_fluid(target, index + brick_member_offset(member)))
            << member;
    }
    if (!wanted)
        return STATUS_OK;
    grid_wrap(target->grid, first, cell);
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] /= transfer->kind == TRANSFER_PROLONGATION ? 2 : 1;
        source[axis] = transfer->kind == TRANSFER_PROLONGATION ? cell[axis] : 2 * cell[axis];
    }
    Request request = request_for(cell, partition_owner(target->partition, transfer->source->level, source));
    request.detail = wanted;
    request.index = index;
    return requests_add(requests, request, error);
}

static Status request_all(const LevelTransfer *transfer, Region *targets, Requests *requests, Error *error)
{
    const Block *target = transfer->target;
    const NestLevel *regions = block_regions(target);
    if (transfer->kind == TRANSFER_AVERAGE)
        TRY(region_combine(&regions->covered[0], REGION_INTERSECTION, &target->cells.own_in_view, targets,
                           error));
    else
        TRY(block_cells_held_of(&target->cells,
                                transfer->kind == TRANSFER_PROLONGATION ? &regions->prolonged
                                                                        : &regions->restricted,
                                targets, error));
    if (transfer->kind != TRANSFER_RESTRICTION)
        TRY(nest_parents(&target->spec->nest, targets, targets, error));
    for (RegionCursor at = {0}; region_next_cell(targets, &at);)
        TRY(request_targets(transfer, at.cell, requests, error));
    if (transfer->kind != TRANSFER_AVERAGE)
        requests_sort(requests);
    return STATUS_OK;
}

static Status add_fitted(LevelTransfer *transfer, const TransferStencil *stencil, const int64_t cell[3],
                         int64_t target, bool is_sent, Error *error)
{
    const int precision = transfer->source->precision;
    const Interpolation fitted = {transfer->terms.count, stencil->count, (int32_t)target,
                                  block_tag(transfer->target, cell)};
    for (const TransferTerm *term = stencil->terms; term < stencil->terms + stencil->count; term++) {
        InterpolationTerm listed = {(int32_t)block_index(transfer->source, term->cell),
                                    term->mirrors,
                                    number_from(term->weight, precision),
                                    {0}};
        for (int axis = 0; axis < 3; axis++)
            listed.slope[axis] = number_from(term->slope[axis], precision);
        TRY(LIST_ADD(&transfer->terms, listed, error));
    }
    return LIST_ADD(&transfer->fitted[is_sent], fitted, error);
}

static Status add_prolongation(LevelTransfer *transfer, const Request *request, bool is_sent, Error *error)
{
    const Block *source = transfer->source;
    const int64_t *parent = REQUESTED_CELL(request);
    int64_t first[3], child[3], packed = request->index;
    double_cell(parent, first);
    if (stencil_prolongation_is_plain(&source->cells.voxels, parent)) {
        const Prolongation plain = {block_neighbourhood(source, parent), request->index,
                                    block_tag(transfer->target, first), (uint32_t)request->detail};
        return LIST_ADD(&transfer->plain[is_sent], plain, error);
    }
    for (int member = 0; member < block_children(source); member++) {
        TransferStencil stencil;
        if (!(request->detail >> member & 1))
            continue;
        find_member(first, member, child);
        stencil_of_prolongation(source->scene, &source->cells.voxels, child, &stencil);
        TRY(add_fitted(transfer, &stencil, child,
                       is_sent ? packed++ : request->index + brick_member_offset(member), is_sent, error));
    }
    return STATUS_OK;
}

static Status add_restriction(LevelTransfer *transfer, const Request *request, bool is_sent, Error *error)
{
    const Block *source = transfer->source;
    const int64_t *parent = REQUESTED_CELL(request);
    int64_t first[3];
    double_cell(parent, first);
    if (stencil_restriction_is_plain(&source->cells.voxels, parent)) {
        const Restriction plain = {(int32_t)block_index(source, first), (int32_t)request->index,
                                   block_tag(transfer->target, parent)};
        return LIST_ADD(&transfer->plain[is_sent], plain, error);
    }
    TransferStencil stencil;
    stencil_of_restriction(source->scene, &source->cells.voxels, parent, &stencil);
    return add_fitted(transfer, &stencil, parent, request->index, is_sent, error);
}

static Status add_average(LevelTransfer *transfer, const Request *request, bool is_sent, Error *error)
{
    const Block *source = transfer->source;
    const Region *covered = &block_regions(source)->covered[0];
    int64_t first[3];
    double_cell(REQUESTED_CELL(request), first);
    const Box brick = brick_box(brick_of_cell(first), source->is_2d);
    Averaging listed = {0, (int32_t)size_max(block_index(source, first), 0), (int32_t)request->index,
                        (uint32_t)request->detail, 0};
    for (int64_t i = -1; region_next_within(covered, brick, &i);) {
        Box part = box_intersection(covered->boxes[i], brick);
        const Region view = region_view(&part);
        for (RegionCursor at = {0}; region_next_cell(&view, &at);)
            listed.covered |= UINT64_C(1) << box_offset(brick, at.cell);
    }
    return LIST_ADD(&transfer->plain[is_sent], listed, error);
}

static Status list_sent(LevelTransfer *transfer, const Requests *asked, Error *error)
{
    Messages *outgoing = &transfer->exchange.outgoing.messages;
    for (int64_t i = 0; i < asked->count; i++) {
        Request request = asked->list[i];
        const bool is_sent = request.rank != transfer->source->comm->rank;
        if (is_sent) {
            request.index = outgoing->items;
            TRY(messages_add(outgoing, request.rank, __builtin_popcount((unsigned)request.detail), error));
        }
        TRY((transfer->kind == TRANSFER_PROLONGATION  ? add_prolongation
             : transfer->kind == TRANSFER_RESTRICTION ? add_restriction
                                                      : add_average)(transfer, &request, is_sent, error));
    }
    return STATUS_OK;
}

static Status list_received(LevelTransfer *transfer, const Requests *own, Error *error)
{
    for (const Request *request = own->list; request < own->list + own->count; request++) {
        for (int member = 0; member < 8 && request->rank != transfer->target->comm->rank; member++) {
            const int64_t index = request->index + brick_member_offset(member);
            if (!(request->detail >> member & 1))
                continue;
            TRY(LIST_ADD(&transfer->received, index, error));
            TRY(messages_add(&transfer->exchange.incoming.messages, request->rank, 1, error));
        }
    }
    return STATUS_OK;
}

#define LISTS_OF(transfer)                                                                                   \
    {                                                                                                        \
        &(transfer)->plain[0], &(transfer)->plain[1], &(transfer)->fitted[0], &(transfer)->fitted[1],        \
            &(transfer)->terms, &(transfer)->received                                                        \
    }

/* Views have no nu_tilde. */
static int packed_values(const LevelTransfer *transfer)
{
    return transfer->kind == TRANSFER_AVERAGE ? MOMENTS : block_message_values(transfer->source);
}

static Status build(LevelTransfer *transfer, const Requests *own, const Requests *asked, Error *error)
{
    const Block *source = transfer->source;
    ItemList *lists[] = LISTS_OF(transfer);
    TRY(list_sent(transfer, asked, error));
    TRY(list_received(transfer, own, error));
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], source->device, error));
    return staged_open(&transfer->exchange, source->comm, source->device,
                       packed_values(transfer) * source->precision / 8, source->mpi_reads_device, error);
}

Status transfer_create(LevelTransfer *transfer, TransferKind kind, const Block *fine, const Block *coarse,
                       Error *error)
{
    transfer->kind = kind;
    transfer->source = kind == TRANSFER_PROLONGATION ? coarse : fine;
    transfer->target = kind == TRANSFER_PROLONGATION ? fine : coarse;
    Requests own = {0}, asked = {0};
    Region targets = {0};
    Status status =
        requests_deliver(fine->comm, &own, &asked, request_all(transfer, &targets, &own, error), error);
    if (status == STATUS_OK)
        status = comm_agree(fine->comm, build(transfer, &own, &asked, error), error);
    region_free(&targets);
    requests_free(&own);
    requests_free(&asked);
    return status;
}

void transfer_free(LevelTransfer *transfer)
{
    if (!transfer->source)
        return;
    ItemList *lists[] = LISTS_OF(transfer);
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], transfer->source->device);
    staged_free(&transfer->exchange);
}

static TransferArgs describe_launch(const LevelTransfer *transfer, bool is_sent, int slot)
{
    const Block *source = transfer->source, *target = transfer->target;
    TransferArgs args = {
        .coding = source->layout.coding,
        .numbering = target->numbering,
        .response = number_from(1.0 / 3 - 2 * target->lattice.viscosity, source->precision),
        .ambient_nu_tilde =
            number_from(wall_model_ambient_nu_tilde(source->lattice.viscosity), source->precision),
        .nu_scale = number_from(ldexp(1, source->level - target->level), source->precision),
        .values = packed_values(transfer),
        .children = block_children(source),
        .is_packed = is_sent,
        .count = transfer->plain[is_sent].count,
        .slot = slot,
    };
    for (int axis = 0; axis < 3; axis++) {
        const double gain = target->lattice.acceleration.v[axis] - source->lattice.acceleration.v[axis];
        args.force_shift[axis] = number_from(gain / 2, source->precision);
    }
    return args;
}

static void compute(const LevelTransfer *transfer, bool is_sent, TransferInput input)
{
    static const KernelId kernels[] = {[TRANSFER_PROLONGATION] = KERNEL_PROLONG,
                                       [TRANSFER_RESTRICTION] = KERNEL_RESTRICT,
                                       [TRANSFER_AVERAGE] = KERNEL_AVERAGE};
    Device *device = transfer->source->device;
    TransferArgs args = describe_launch(transfer, is_sent, input.slot);
    const int64_t cells = (int64_t)args.count * (transfer->kind == TRANSFER_AVERAGE ? args.children : 1);
    const Buffer packed = transfer->exchange.outgoing.buffer.packed;
    device_launch(device, kernels[transfer->kind], items_for_lanes(device, cells), &args,
                  (Buffer[]){STATE_BUFFERS(input.state), STATE_BUFFERS(transfer->target->next), packed,
                             transfer->plain[is_sent].buffer, input.table, transfer->source->nu_tilde,
                             transfer->target->nu_tilde});
    args.count = transfer->fitted[is_sent].count;
    device_launch(device, KERNEL_INTERPOLATE, args.count, &args,
                  (Buffer[]){STATE_BUFFERS(input.state), STATE_BUFFERS(transfer->target->next), packed,
                             transfer->fitted[is_sent].buffer, input.table, transfer->source->nu_tilde,
                             transfer->target->nu_tilde, transfer->terms.buffer});
}

void transfer_pack(LevelTransfer *transfer, TransferInput input)
{
    compute(transfer, true, input);
    staged_begin(&transfer->exchange);
}

void transfer_complete(LevelTransfer *transfer, TransferInput input)
{
    compute(transfer, false, input);
    staged_receive(&transfer->exchange);
    launch_pack(transfer->target->device, KERNEL_UNPACK, transfer->received.count, packed_values(transfer),
                (Buffer[]){STATE_BUFFERS(transfer->target->next), transfer->received.buffer,
                           transfer->exchange.incoming.buffer.packed, transfer->target->nu_tilde});
}
