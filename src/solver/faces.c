#include "solver/faces.h"

#include "solver/numbers.h"

static int32_t ghost_rule(const Block *block, int axis, int side)
{
    static const int32_t rules[] = {
        [FACE_INLET] = GHOST_INLET,     [FACE_OUTLET] = GHOST_OUTLET, [FACE_SLIP] = GHOST_MIRROR,
        [FACE_SYMMETRY] = GHOST_MIRROR, [FACE_WALL] = GHOST_NONE,     [FACE_MOVING] = GHOST_NONE,
        [FACE_PERIODIC] = GHOST_WRAP,
    };
    if (block->rim[axis] == 0 || split_has_neighbour(&block->split, block->comm->rank, axis, side))
        return GHOST_NONE;
    return rules[block->spec->grid.faces[axis][side]];
}

Status faces_create(Faces *faces, const Block *block, Error *error)
{
    Box slabs[6], rest = block_with_rim(block);
    int count = 0;
    faces->args = (FaceArgs){.layout = block->layout};
    for (int axis = 2; axis >= 0; axis--) {
        /* An inlet follows the wind no faster than sound crosses the tunnel, so echoes pass through it. */
        const double crossing = sqrt(3) * (double)block->spec->grid.cells[axis];
        faces->args.inlet_rate[axis] = number_from(1 / crossing, block->precision);
        for (int side = 0; side < 2; side++) {
            faces->args.rule[axis][side] = ghost_rule(block, axis, side);
            if (faces->args.rule[axis][side] == GHOST_NONE)
                continue;
            Box *slab = &slabs[count++];
            *slab = rest;
            if (side == 0)
                rest.lo[axis] = slab->hi[axis] = block->box.lo[axis];
            else
                rest.hi[axis] = slab->lo[axis] = block->box.hi[axis];
        }
    }
    TRY(block_list_slabs(block, slabs, count, &faces->ghosts, error));
    faces->args.sweep = faces->ghosts.sweep;
    return STATUS_OK;
}

void faces_free(Faces *faces, const Block *block)
{
    device_release(block->device, &faces->ghosts.slabs);
}

void faces_fill(const Faces *faces, const Block *block, bool is_first)
{
    FaceArgs args = faces->args;
    args.is_first = is_first;
    device_launch(block->device, KERNEL_FACES, sweep_items(args.sweep), &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), faces->ghosts.slabs,
                             block->wind});
}
