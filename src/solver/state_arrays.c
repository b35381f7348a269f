#include "solver/state_arrays.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static bool is_behind_a_wall(const Grid *grid, int axis, int64_t index)
{
    const FaceKind face = grid->faces[axis][index >= 0];
    return (index < 0 || index >= grid->cells[axis]) && face_is_wall(face);
}

/* The flag of the box's cell that is nearest, which is the one that a ghost stands for. */
static const uint8_t *solid_flag(const Voxels *voxels, const int64_t cell[3])
{
    int64_t image[3];
    for (int axis = 0; axis < 3; axis++)
        image[axis] = size_min(size_max(cell[axis], voxels->box.lo[axis]), voxels->box.hi[axis] - 1);
    return &voxels->solid[box_offset(voxels->box, image)];
}

static void clear_row(const Subdomain *subdomain, const int64_t first[3], int64_t length, int64_t bytes,
                      char *cells)
{
    const Grid *grid = subdomain->block.grid;
    const Voxels *voxels = &subdomain->voxels;
    if (is_behind_a_wall(grid, 1, first[1]) || is_behind_a_wall(grid, 2, first[2])) {
        memset(cells, 0, (size_t)(length * bytes));
        return;
    }
    const int64_t last[3] = {first[0] + length - 1, first[1], first[2]};
    const uint8_t *low = solid_flag(voxels, first), *high = solid_flag(voxels, last);
    if (*low || is_behind_a_wall(grid, 0, first[0]))
        memset(cells, 0, (size_t)bytes);
    if (*high || is_behind_a_wall(grid, 0, last[0]))
        memset(cells + (length - 1) * bytes, 0, (size_t)bytes);
    const int64_t ghosts = first[0] < 0 && length > 1;
    for (const uint8_t *flag = low; (flag = memchr(flag, 1, (size_t)(high + 1 - flag))); flag++)
        memset(cells + (flag - low + ghosts) * bytes, 0, (size_t)bytes);
}

/* The step works on these cells too, but what it leaves there depends on when the run was last resumed. */
static void clear_solids(const StateArray *array, Box box, char *cells)
{
    const Box owned = box_intersection(box, array->owned);
    const int64_t length = box_length(owned, 0);
    for (int64_t offset = 0; offset < box_cells(owned); offset += length) {
        int64_t first[3];
        box_cell_at(owned, offset, first);
        clear_row(array->owner, first, length, array->element_bytes,
                  cells + box_offset(box, first) * array->element_bytes);
    }
}

static Status read_moments(const StateArray *array, Box box, void *elements, Error *error)
{
    Subdomain *subdomain = array->owner;
    TRY(host_copy_download(&subdomain->host_copy, &subdomain->block, box, elements, error));
    clear_solids(array, box, elements);
    return STATUS_OK;
}

static Status write_moments(const StateArray *array, Box box, const void *elements, Error *error)
{
    Subdomain *subdomain = array->owner;
    return host_copy_upload(&subdomain->host_copy, &subdomain->block, box, elements, error);
}

static int64_t *side_of(Box *box, int axis, int side)
{
    return side ? &box->hi[axis] : &box->lo[axis];
}

/* Ghosts beyond a face are kept, unless they only repeat the other end. Nothing beyond a coarse-fine buffer
 * matters. */
static void bound_side(const Block *block, int axis, int side, StateArray *array)
{
    if (block->split.is_periodic[axis])
        return;
    int64_t *extent = side_of(&array->extent, axis, side), *owned = side_of(&array->owned, axis, side);
    const bool is_last = box_cells(block->box) > 0 && *owned == *extent;
    if (!nest_has_interface(&block->spec->nest, block->zone, axis, side))
        *extent += side ? 1 : -1;
    if (is_last)
        *owned = *side_of(&array->held, axis, side) = *extent;
}

StateArray moments_array(Subdomain *subdomain, int variant)
{
    const Block *block = &subdomain->block;
    StateArray array = {
        .variant = variant,
        .zone = block->zone,
        .element_bytes = block_cell_bytes(block),
        .extent = nest_stepped(&block->spec->nest, block->zone),
        .owned = block->box,
        .held = block_with_ghosts(block),
        .owner = subdomain,
        .read = read_moments,
        .write = write_moments,
    };
    for (int face = 0; face < 6; face++)
        bound_side(block, face / 2, face % 2, &array);
    return array;
}

/* Reads a box of a face's table into `out`, or writes it from `in`. The tables are small, so all are
 * copied. */
static Status copy_inflow(const StateArray *array, Box box, float *out, const float *in, Error *error)
{
    const Subdomain *subdomain = array->owner;
    const Faces *faces = &subdomain->faces;
    Device *device = subdomain->block.device;
    const int face = array->variant;
    const Box covered = faces_inflow_box(faces, &subdomain->block, face / 2, face % 2);
    float *tables;
    TRY(ALLOCATE(tables, faces->inflows.bytes / (int64_t)sizeof *tables, error));
    device_download(device, QUEUE_COMPUTE, tables, faces->inflows, faces->inflows.bytes);
    device_wait(device, QUEUE_COMPUTE);
    for (int64_t i = 0; i < box_cells(box); i++) {
        int64_t cell[3];
        box_cell_at(box, i, cell);
        float *kept = &tables[faces->args.inflow[face / 2][face % 2] + box_offset(covered, cell)];
        if (out)
            out[i] = *kept;
        else
            *kept = in[i];
    }
    if (!out)
        device_upload(device, QUEUE_COMPUTE, faces->inflows, tables, faces->inflows.bytes);
    const Status status = device_finish(device, error);
    free(tables);
    return status;
}

static Status read_inflow(const StateArray *array, Box box, void *elements, Error *error)
{
    TRY(copy_inflow(array, box, elements, NULL, error));
    clear_solids(array, box, elements);
    return STATUS_OK;
}

static Status write_inflow(const StateArray *array, Box box, const void *elements, Error *error)
{
    return copy_inflow(array, box, NULL, elements, error);
}

StateArray inflow_array(Subdomain *subdomain, int face)
{
    const int axis = face / 2, side = face % 2;
    StateArray array = moments_array(subdomain, face);
    const Box covered = faces_inflow_box(&subdomain->faces, &subdomain->block, axis, side);
    array.element_bytes = sizeof(float);
    array.extent.lo[axis] = side ? subdomain->block.grid->cells[axis] : -1;
    array.extent.hi[axis] = array.extent.lo[axis] + 1;
    array.owned = box_intersection(array.owned, covered);
    array.held = box_intersection(array.held, covered);
    array.read = read_inflow;
    array.write = write_inflow;
    return array;
}
