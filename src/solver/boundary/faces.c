#include "solver/boundary/faces.h"

#include "solver/block/cell_format.h"
#include "solver/block/scalar_bits.h"

int32_t faces_ghost_rule(const Block *block, int axis, int side)
{
    static const int32_t rules[] = {
        [FACE_INLET] = GHOST_INLET,     [FACE_OUTLET] = GHOST_OUTLET, [FACE_SLIP] = GHOST_MIRROR,
        [FACE_SYMMETRY] = GHOST_MIRROR, [FACE_WALL] = GHOST_NONE,     [FACE_MOVING] = GHOST_NONE,
        [FACE_PERIODIC] = GHOST_WRAP,
    };
    return block_meets_face(block, axis, side) ? rules[block->grid->faces[axis][side]] : GHOST_NONE;
}

/* Takes the ghosts along one axis off what is left of the box and its ghost cells. */
static void list_ghosts(Faces *faces, const Block *block, int axis, Box *rest)
{
    Box low = *rest, high = *rest;
    if (faces->args.rule[axis][0] != GHOST_NONE)
        rest->lo[axis] = block->box.lo[axis];
    if (faces->args.rule[axis][1] != GHOST_NONE)
        rest->hi[axis] = block->box.hi[axis];
    low.hi[axis] = rest->lo[axis];
    high.lo[axis] = rest->hi[axis];
    Slab first = block_slab(block, low);
    if (axis == 0 && box_cells(low) > 0 && box_cells(high) > 0) {
        /* One row's end lies beside the next one's start, so both faces are cheaper together. */
        first.size[0] = 2;
        first.x_step = (int32_t)(high.lo[0] - low.lo[0]);
    } else {
        slab_list_add(&faces->ghosts, block_slab(block, high));
    }
    slab_list_add(&faces->ghosts, first);
}

/* For sound to cross the tunnel. */
static double crossing_steps(const Block *block, int axis)
{
    return sqrt(3) * (double)block->grid->cells[axis];
}

bool faces_keep_inflow(const Block *block, int axis, int side)
{
    return block->precision == 16 && block->grid->faces[axis][side] == FACE_INLET &&
           !nest_has_interface(&block->spec->nest, block->zone, axis, side);
}

Box faces_inflow_box(const Faces *faces, const Block *block, int axis, int side)
{
    Box box = {{0}, {0}};
    if (!faces_keep_inflow(block, axis, side) || faces->args.rule[axis][side] != GHOST_INLET ||
        box_cells(block->box) == 0)
        return box;
    for (int along = 0; along < 3; along++) {
        box.lo[along] = along == axis && side ? block->box.hi[along] : block->box.lo[along] - 1;
        box.hi[along] = along == axis ? box.lo[along] + 1 : block->box.hi[along] + 1;
    }
    return box;
}

static Status allocate_inflows(Faces *faces, const Block *block, Error *error)
{
    int64_t count = 0;
    for (int face = 0; face < 6; face++) {
        faces->args.inflow[face / 2][face % 2] = count;
        count += box_cells(faces_inflow_box(faces, block, face / 2, face % 2));
    }
    return device_allocate(block->device, count * (int64_t)sizeof(float), NULL, &faces->inflows, error);
}

static int32_t last_within(const Block *block, int axis, int side)
{
    const Nest *nest = &block->spec->nest;
    const Box cells = nest_unprolonged(nest, block->zone);
    if (!nest_has_interface(nest, block->zone, axis, side))
        return side ? INT32_MAX : INT32_MIN;
    return (int32_t)((side ? cells.hi[axis] - 1 : cells.lo[axis]) - block->box.lo[axis]);
}

Status faces_create(Faces *faces, const Block *block, Error *error)
{
    Box rest = block_with_ghosts(block);
    faces->args = (FaceArgs){.layout = block->layout, .is_refined = block->spec->nest.count > 1};
    faces->args.layout.coding = cell_format_coding(cell_format_of(block->spec), false);
    for (int axis = 2; axis >= 0; axis--) {
        /* An inlet relaxes to the wind over two sound crossings: faster would reflect, slower would lag. */
        faces->args.inlet_rate[axis] = number_from(0.5 / crossing_steps(block, axis), block->precision);
        for (int side = 0; side < 2; side++) {
            faces->args.rule[axis][side] = faces_ghost_rule(block, axis, side);
            faces->args.within[axis][side] = last_within(block, axis, side);
        }
        if (axis > 0 || !block->layout.x_period)
            list_ghosts(faces, block, axis, &rest);
    }
    TRY(slab_list_upload(&faces->ghosts, block, error));
    faces->args.slab_range = faces->ghosts.slab_range;
    return allocate_inflows(faces, block, error);
}

void faces_free(Faces *faces, const Block *block)
{
    device_release(block->device, &faces->ghosts.slabs);
    device_release(block->device, &faces->inflows);
}

/* An inlet with the fluid's own acoustic impedance reflects nothing, which suits the start. But it yields to
 * a nearby body's pressure too, and at Mach 0.1 that takes 4% off the lift of Schaefer and Turek's cylinder.
 * So once the start's sound has left, the impedance doubles, and still absorbs 8/9 of a wave's energy. */
double faces_inlet_admittance(const Block *block, int axis, int64_t step)
{
    const bool is_starting = (double)(step - block->lattice.ramp_steps) < 4 * crossing_steps(block, axis);
    return (is_starting ? 1 : 0.5) / sqrt(3);
}

void faces_fill(const Faces *faces, const Block *block, Buffer step_table, int slot)
{
    FaceArgs args = faces->args;
    args.slot = slot;
    device_launch(block->device, KERNEL_FACES, slab_range_items(args.slab_range), &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), faces->ghosts.slabs,
                             block->wind, step_table, faces->inflows});
}
