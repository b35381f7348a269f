/* A request names a covered cell, and for a flux its detail is the face, as 2 * axis + side. */
#include "solver/refinement/reflux.h"

#include "base/memory.h"
#include "wall_model/wall_model.h"

typedef struct {
    Region boundary, cells; /* the covered cells at the interface, and some of them */
    Requests own, asked;
    TripleSet refluxed; /* numbered as the children's list is */
} Builder;

/* Other walls do not conserve mass themselves, and their levels' fluxes differ by more than an error. */
static bool has_only_still_faces(const Block *block, const int64_t cell[3])
{
    if (!voxel_set_is_fluid(&block->cells.voxels, cell))
        return false;
    const CutCell *cut = voxel_set_find_cut(&block->cells.voxels, cell);
    for (int link = 0; cut && link < LINKS; link++) {
        const int surface = cut->surface[link];
        if (cut->cut >> link & 1 && (surface >= SURFACE_FIRST_BODY || wall_model_is_used(block->spec) ||
                                     block->grid->faces[surface / 2][surface % 2] != FACE_WALL))
            return false;
    }
    return true;
}

/* The cells of either level on both sides of a covered cell's face. `side` is its width in them. */
static Box cells_at_face(const Block *block, const int64_t covered[3], int face, int side)
{
    Box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = side * covered[axis];
        cells.hi[axis] = cells.lo[axis] + (axis == 2 && block->is_2d ? 1 : side);
    }
    cells.lo[face / 2] += face % 2 * side - 1;
    cells.hi[face / 2] = cells.lo[face / 2] + 2;
    return cells;
}

static bool can_reflux(const Block *block, Box cells)
{
    const Region view = region_view(&cells);
    for (RegionCursor at = {0}; region_next_cell(&view, &at);)
        if (!has_only_still_faces(block, at.cell))
            return false;
    return true;
}

static FluxFace describe_face(const Block *block, Box cells, int normal)
{
    const int order[3] = {normal, normal == 1 ? 0 : 1, normal == 2 ? 0 : 2};
    int reach[3] = {1, 1, !block->is_2d};
    reach[normal] = 0;
    const Neighbourhood around = block_neighbourhood(block, cells.lo, reach);
    FluxFace face = {.cells.index = around.index, .axis = normal};
    for (int part = 0; part < 8; part++)
        face.cells.jump[part] =
            around.jump[(part & 1) << order[0] | (part >> 1 & 1) << order[1] | (part >> 2) << order[2]];
    for (int i = 0; i < 3; i++) {
        const int axis = order[i];
        face.cells.split[i] = around.split[axis];
        if (i > 0 && cells.lo[axis] == 0 && face_is_wall(block->grid->faces[axis][0]))
            face.walls |= 1U << (2 * i - 2);
        if (i > 0 && cells.hi[axis] == block->grid->cells[axis] && face_is_wall(block->grid->faces[axis][1]))
            face.walls |= 2U << (2 * i - 2);
    }
    return face;
}

static Status request_fluxes(const Reflux *reflux, Builder *builder, Error *error)
{
    const Block *fine = reflux->fine, *coarse = reflux->coarse;
    const Region *covered = block_regions(coarse)->covered;
    TRY(region_combine(&covered[0], REGION_DIFFERENCE, &covered[1], &builder->boundary, error));
    TRY(nest_parents(&fine->spec->nest, &fine->cells.own, &builder->cells, error));
    TRY(region_combine(&builder->cells, REGION_INTERSECTION, &builder->boundary, &builder->cells, error));
    for (RegionCursor at = {0}; region_next_cell(&builder->cells, &at);) {
        if (!block_is_fluid(fine,
                            block_index(fine, (int64_t[]){2 * at.cell[0], 2 * at.cell[1], 2 * at.cell[2]})))
            continue;
        Request request = request_for(at.cell, partition_owner(fine->partition, coarse->level, at.cell));
        for (request.detail = 0; request.detail < (fine->is_2d ? 4 : 6); request.detail++) {
            int64_t beyond[3] = {at.cell[0], at.cell[1], at.cell[2]};
            beyond[request.detail / 2] += request.detail % 2 ? 1 : -1;
            grid_wrap(coarse->grid, beyond, beyond);
            if (!region_contains(&covered[0], beyond) &&
                can_reflux(fine, cells_at_face(fine, at.cell, request.detail, 2)))
                TRY(requests_add(&builder->own, request, error));
        }
    }
    return STATUS_OK;
}

static Status list_coarse_faces(Reflux *reflux, Requests *asked, Error *error)
{
    for (Request *request = asked->list; request < asked->list + asked->count; request++) {
        const Box cells = cells_at_face(reflux->coarse, REQUESTED_CELL(request), request->detail, 1);
        request->answer = can_reflux(reflux->coarse, cells) ? reflux->coarse_faces.count : -1;
        if (request->answer < 0)
            continue;
        const FluxFace face = describe_face(reflux->coarse, cells, request->detail / 2);
        TRY(LIST_ADD(&reflux->coarse_faces, face, error));
    }
    return STATUS_OK;
}

/* A cell's faces come one after another. */
static Status list_children(Reflux *reflux, Builder *builder, BlockPart part, Error *error)
{
    const Block *fine = reflux->fine;
    for (const Request *request = builder->own.list; request < builder->own.list + builder->own.count;
         request++) {
        const int64_t *cell = REQUESTED_CELL(request), first[3] = {2 * cell[0], 2 * cell[1], 2 * cell[2]};
        const int64_t index = block_index(fine, first);
        if (block_part_of(fine, first, index) != part)
            continue;
        const RefluxedChildren children = {(int32_t)index, reflux->fine_faces.count, block_tag(fine, first),
                                           0, 0};
        if (triple_set_add(&builder->refluxed, (Triple){{cell[0], cell[1], cell[2]}}) ==
            reflux->children.count)
            TRY(LIST_ADD(&reflux->children, children, error));
        RefluxedChildren *last = (RefluxedChildren *)reflux->children.items + reflux->children.count - 1;
        last->high_faces |= (uint16_t)(request->detail % 2 << last->faces++);
        const FluxFace face =
            describe_face(fine, cells_at_face(fine, cell, request->detail, 2), request->detail / 2);
        TRY(LIST_ADD(&reflux->fine_faces, face, error));
        TRY(LIST_ADD(&reflux->places, request->answer, error));
    }
    reflux->first[part + 1] = reflux->children.count;
    return STATUS_OK;
}

static Status request_defects(Reflux *reflux, Builder *builder, Error *error)
{
    const Block *coarse = reflux->coarse;
    TRY(triple_set_reserve(&builder->refluxed, builder->own.count + 1, error));
    for (BlockPart part = 0; part < PART_COUNT; part++)
        TRY(list_children(reflux, builder, part, error));
    builder->own.count = 0;
    TRY(block_cells_held_of(&coarse->cells, &builder->boundary, &builder->cells, error));
    for (RegionCursor at = {0}; region_next_cell(&builder->cells, &at);) {
        const int64_t index = block_index(coarse, at.cell);
        if (!block_is_fluid(coarse, index))
            continue;
        int64_t cell[3];
        grid_wrap(coarse->grid, at.cell, cell);
        const int64_t first[3] = {2 * cell[0], 2 * cell[1], 2 * cell[2]};
        Request request = request_for(cell, partition_owner(coarse->partition, reflux->fine->level, first));
        request.index = index;
        TRY(requests_add(&builder->own, request, error));
    }
    return STATUS_OK;
}

#define LISTS_OF(reflux)                                                                                     \
    {                                                                                                        \
        &(reflux)->coarse_faces, &(reflux)->fine_faces, &(reflux)->places, &(reflux)->children,              \
            &(reflux)->parents                                                                               \
    }

static Status upload(Reflux *reflux, const Requests *defects, Error *error)
{
    Device *device = reflux->fine->device;
    for (const Request *request = defects->list; request < defects->list + defects->count; request++) {
        const RefluxedParent parent = {(int32_t)request->index, request->answer,
                                       block_tag(reflux->coarse, REQUESTED_CELL(request))};
        TRY(LIST_ADD(&reflux->parents, parent, error));
    }
    ItemList *lists[] = LISTS_OF(reflux);
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], device, error));
    return device_allocate(device, block_real_bytes(reflux->fine, reflux->fine_faces.count), NULL,
                           &reflux->fine_fluxes, error);
}

static Status build(Reflux *reflux, Builder *builder, Error *error)
{
    const Block *fine = reflux->fine;
    Requests *own = &builder->own, *asked = &builder->asked;
    TRY(requests_deliver(fine->comm, own, asked, request_fluxes(reflux, builder, error), error));
    const Status status = list_coarse_faces(reflux, asked, error);
    TRY(value_exchange_create(&reflux->coarse_fluxes, fine, reflux->coarse_faces.count, asked, own, status,
                              error));
    TRY(requests_deliver(fine->comm, own, asked, request_defects(reflux, builder, error), error));
    for (Request *request = asked->list; request < asked->list + asked->count; request++)
        request->answer = triple_set_find(&builder->refluxed,
                                          (Triple){{request->cell[0], request->cell[1], request->cell[2]}});
    TRY(value_exchange_create(&reflux->defects, fine, reflux->children.count, asked, own, STATUS_OK, error));
    return comm_agree(fine->comm, upload(reflux, own, error), error);
}

Status reflux_create(Reflux *reflux, const Block *fine, const Block *coarse, Error *error)
{
    reflux->fine = fine;
    reflux->coarse = coarse;
    Builder builder = {0};
    const Status status = build(reflux, &builder, error);
    region_free(&builder.boundary);
    region_free(&builder.cells);
    requests_free(&builder.own);
    requests_free(&builder.asked);
    triple_set_free(&builder.refluxed);
    return status;
}

void reflux_free(Reflux *reflux)
{
    if (!reflux->fine)
        return;
    Device *device = reflux->fine->device;
    ItemList *lists[] = LISTS_OF(reflux);
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], device);
    device_release(device, &reflux->fine_fluxes);
    value_exchange_free(&reflux->coarse_fluxes, device);
    value_exchange_free(&reflux->defects, device);
}

static RefluxArgs describe_launch(const Block *block, int first, int end, int slot)
{
    return (RefluxArgs){
        block->layout.coding, block->numbering, block_children(block), first, end - first, slot, 0, 0};
}

static void measure(const Block *block, KernelId kernel, const ItemList *faces, bool is_adding, Buffer fluxes)
{
    RefluxArgs args = describe_launch(block, 0, faces->count, 0);
    args.is_adding = is_adding;
    device_launch(block->device, kernel, items_for_lanes(block->device, args.count), &args,
                  (Buffer[]){STATE_BUFFERS(block->current), faces->buffer, fluxes});
}

void reflux_measure_coarse(Reflux *reflux)
{
    measure(reflux->coarse, KERNEL_COARSE_FLUXES, &reflux->coarse_faces, false, reflux->coarse_fluxes.values);
    value_exchange_pack(&reflux->coarse_fluxes);
}

void reflux_measure_fine(const Reflux *reflux, bool is_second)
{
    measure(reflux->fine, KERNEL_FINE_FLUXES, &reflux->fine_faces, is_second, reflux->fine_fluxes);
}

void reflux_children(const Reflux *reflux, BlockPart part, Buffer step_table, int slot)
{
    if (!reflux->fine)
        return;
    const RefluxArgs args = describe_launch(reflux->fine, reflux->first[part], reflux->first[part + 1], slot);
    device_launch(reflux->fine->device, KERNEL_REFLUX_CHILDREN, args.count, &args,
                  (Buffer[]){reflux->fine->next.flow, reflux->children.buffer, reflux->fine_fluxes,
                             reflux->places.buffer, reflux->coarse_fluxes.values,
                             reflux->coarse_fluxes.exchange.incoming.buffer.packed, reflux->defects.values,
                             step_table});
}

void reflux_parents(const Reflux *reflux, Buffer step_table, int slot)
{
    const RefluxArgs args = describe_launch(reflux->coarse, 0, reflux->parents.count, slot);
    device_launch(reflux->coarse->device, KERNEL_REFLUX_PARENTS, args.count, &args,
                  (Buffer[]){reflux->coarse->next.flow, reflux->parents.buffer, reflux->defects.values,
                             reflux->defects.exchange.incoming.buffer.packed, step_table});
}
