#include "solver/boundary/faces.h"

#include "solver/block/number.h"

/* For sound to cross the tunnel. */
static double crossing_steps(const Block *block, int axis)
{
    return sqrt(3) * (double)block->grid->cells[axis];
}

/* An inlet relaxes to the wind over two sound crossings: faster would reflect, slower would lag. */
static double inlet_rate(const Block *block, int axis)
{
    return 0.5 / crossing_steps(block, axis);
}

bool faces_keep_inflow(const Block *block, int axis, int side)
{
    return block->precision == 16 && block->grid->faces[axis][side] == FACE_INLET;
}

/* Gives whether it keeps an inflow. `wrapped` is the cell of the tunnel that it starts from. */
static bool describe_ghost(const Block *block, const int64_t cell[3], Ghost *ghost, int64_t wrapped[3])
{
    const Grid *grid = block->grid;
    int64_t at[3];
    bool keeps_inflow = false;
    *ghost = (Ghost){.span = 1};
    for (int axis = 0; axis < 3; axis++) {
        const bool is_beyond = cell[axis] < 0 || cell[axis] >= grid->cells[axis];
        const int side = cell[axis] >= 0;
        at[axis] = cell[axis];
        if (!is_beyond || grid->faces[axis][side] == FACE_PERIODIC)
            continue;
        at[axis] += side ? -1 : 1;
        *(side ? &ghost->above : &ghost->below) |= (uint8_t)(1 << axis);
        keeps_inflow |= faces_keep_inflow(block, axis, side);
    }
    grid_wrap(grid, at, wrapped);
    ghost->wind = number_from(scene_inflow_at(block->scene, grid, wrapped) / block->lattice.speed_unit,
                              block->precision);
    ghost->only_copies = region_contains(&block_regions(block)->prolonged, wrapped);
    int64_t index = ghost->source = block_index(block, at);
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] == cell[axis])
            continue;
        at[axis] = cell[axis];
        ghost->step[axis] = (int32_t)(block_index(block, at) - index);
        index += ghost->step[axis];
    }
    return keeps_inflow;
}

/* Whether one vector can take both. */
static bool continues(const Ghost *last, const Ghost *next, int lanes)
{
    bool is_alike = next->source == last->source + last->span && next->source % lanes != 0 &&
                    next->wind == last->wind && next->below == last->below && next->above == last->above &&
                    next->only_copies == last->only_copies;
    int64_t index = next->source;
    for (int axis = 0; axis < 3; axis++) {
        index += next->step[axis];
        is_alike &= next->step[axis] == last->step[axis] && index % lanes != 0;
    }
    return is_alike;
}

static Status add_ghost(Faces *faces, const Block *block, const int64_t cell[3], bool lists_inlets,
                        Error *error)
{
    const int lanes = device_traits(block->device)->lanes;
    ItemList *list = &faces->ghosts;
    Ghost ghost;
    int64_t wrapped[3];
    if (!block_is_fluid(block, block_index(block, cell)) ||
        describe_ghost(block, cell, &ghost, wrapped) != lists_inlets)
        return STATUS_OK;
    if (list->count > 0 && continues((Ghost *)list->items + list->count - 1, &ghost, lanes)) {
        ((Ghost *)list->items)[list->count - 1].span++;
    } else {
        const bool takes_gusts = cell[0] < 0 && !ghost.only_copies;
        TRY(LIST_ADD(list, ghost, error));
        TRY(inlet_gusts_add_place(&faces->gusts, block, takes_gusts ? wrapped : NULL, error));
    }
    if (!lists_inlets)
        return STATUS_OK;
    const int64_t place =
        INT64_C(3) * lanes * (list->count - 1) + ((Ghost *)list->items)[list->count - 1].span - 1;
    TRY(triple_set_reserve(&faces->inlet_ghosts, faces->inlet_ghosts.count + 1, error));
    triple_set_add(&faces->inlet_ghosts, (Triple){{cell[0], cell[1], cell[2]}});
    return LIST_ADD(&faces->inflow_places, place, error);
}

static Status list_ghosts(Faces *faces, const Block *block, const Region *ghosts, Error *error)
{
    for (RegionCursor at = {0}; block->precision == 16 && region_next_cell(ghosts, &at);)
        TRY(add_ghost(faces, block, at.cell, true, error));
    const int64_t inflows = INT64_C(3) * device_traits(block->device)->lanes * faces->ghosts.count;
    TRY(device_allocate(block->device, inflows * (int64_t)sizeof(float), NULL, &faces->inflows, error));
    for (RegionCursor at = {0}; region_next_cell(ghosts, &at);)
        TRY(add_ghost(faces, block, at.cell, false, error));
    TRY(inlet_gusts_complete(&faces->gusts, block, inlet_rate(block, 0), error));
    faces->args.has_gusts = inlet_gusts_are_needed(&faces->gusts);
    faces->args.count = faces->ghosts.count;
    return item_list_upload(&faces->ghosts, block->device, error);
}

Status faces_create(Faces *faces, const Block *block, Error *error)
{
    faces->args = (FaceArgs){.coding = cell_format_coding(cell_format_of(block->spec), false),
                             .is_refined = block_has_bricks(block)};
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const FaceKind kind = block->grid->faces[axis][face % 2];
        faces->args.rule[axis][face % 2] = kind == FACE_INLET ? GHOST_INLET
                                           : kind == FACE_OUTLET
                                               ? (case_is_still(block->spec) ? GHOST_OPEN : GHOST_OUTLET)
                                               : GHOST_MIRROR;
        faces->args.inlet_rate[axis] = number_from(inlet_rate(block, axis), block->precision);
    }
    Region ghosts = {0};
    Status status =
        region_combine(&block->cells.with_ghosts, REGION_DIFFERENCE, &block->cells.held, &ghosts, error);
    if (status == STATUS_OK)
        status = list_ghosts(faces, block, &ghosts, error);
    region_free(&ghosts);
    return status;
}

void faces_free(Faces *faces, const Block *block)
{
    item_list_free(&faces->ghosts, block->device);
    inlet_gusts_free(&faces->gusts, block);
    item_list_free(&faces->inflow_places, block->device);
    triple_set_free(&faces->inlet_ghosts);
    device_release(block->device, &faces->inflows);
}

int64_t faces_inflow_place(const Faces *faces, const Block *block, const int64_t ghost[3], int axis)
{
    const int32_t number =
        faces->inlet_ghosts.count
            ? triple_set_find(&faces->inlet_ghosts, (Triple){{ghost[0], ghost[1], ghost[2]}})
            : -1;
    if (number < 0)
        return NO_CELL;
    return ((const int64_t *)faces->inflow_places.items)[number] +
           (int64_t)axis * device_traits(block->device)->lanes;
}

/* Until the start's sound has left, an inlet has the fluid's own impedance, and reflects nothing. */
double faces_inlet_admittance(const Block *block, int axis, int64_t step)
{
    const bool is_starting = (double)(step - block->lattice.ramp_steps) < 4 * crossing_steps(block, axis);
    return 1 / (is_starting ? 1 : block->lattice.inlet_impedance[axis]) / sqrt(3);
}

void faces_fill(const Faces *faces, const Block *block, Buffer step_table, int slot)
{
    FaceArgs args = faces->args;
    args.slot = slot;
    inlet_gusts_sum(&faces->gusts, block, step_table, slot);
    device_launch(block->device, KERNEL_FACES, args.count, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), faces->ghosts.buffer,
                             step_table, faces->inflows, faces->gusts.places.buffer, faces->gusts.sums,
                             faces->gusts.across});
}
