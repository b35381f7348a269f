#include "solver/block/block.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/cell_format.h"
#include "solver/block/scalar_bits.h"

enum { MIN_ALIGNMENT = 8 }; /* cells: on a GPU, rows then start on a cache line */

Layout block_layout(Box box, bool is_2d, int lanes)
{
    /* Each row's first owned cell is aligned, so its low ghost is the last index of the row before. */
    const int64_t alignment = size_max(lanes, MIN_ALIGNMENT);
    const int64_t row = size_round_up(box_length(box, 0) + 2, alignment);
    const int64_t plane = size_product(row, box_length(box, 1) + 2);
    return (Layout){
        .origin = alignment + row + (is_2d ? 0 : plane),
        .row = row,
        .plane = is_2d ? 0 : plane,
        .count = size_sum(size_product(plane, is_2d ? 1 : box_length(box, 2) + 2), 2 * alignment),
        .size = {(int32_t)box_length(box, 0), (int32_t)box_length(box, 1), (int32_t)box_length(box, 2)},
    };
}

Box block_with_ghosts(const Block *block)
{
    Box box = block->box;
    for (int axis = 0; axis < 3 && box_cells(block->box) > 0; axis++) {
        box.lo[axis] -= block->ghost_width[axis];
        box.hi[axis] += block->ghost_width[axis];
    }
    return box;
}

/* One cell of shell would do, but a launch that thin wastes most of each tile on overlap. */
static Box find_interior(const Block *block)
{
    const DeviceTraits *traits = device_traits(block->device);
    const int *thickness = traits->shell;
    Box interior = block->box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = box_length(block->box, axis), unit = axis == 0 ? traits->lanes : 1;
        int64_t lo = 0, hi = length;
        if (split_has_neighbour(&block->split, block->comm->rank, axis, 0))
            lo = size_min(thickness[axis], length);
        if (split_has_neighbour(&block->split, block->comm->rank, axis, 1))
            hi = size_max(lo, (length - thickness[axis]) / unit * unit);
        interior.lo[axis] = block->box.lo[axis] + lo;
        interior.hi[axis] = block->box.lo[axis] + hi;
    }
    return interior;
}

static Fluid describe_fluid(const Lattice *lattice, int precision)
{
    Fluid fluid = {
        .relaxation_time = number_from(0.5 + 3 * lattice->viscosity, precision),
        .subgrid = number_from(18 * sqrt(2) * lattice->smagorinsky * lattice->smagorinsky, precision),
    };
    for (int axis = 0; axis < 3; axis++)
        fluid.acceleration[axis] = number_from(lattice->acceleration.v[axis], precision);
    return fluid;
}

/* Past the tunnel's ends the table wraps, which is what a periodic halo needs; nothing else reads there. */
static Status tabulate_wind(Block *block, Error *error)
{
    const Grid *grid = block->grid;
    const int64_t rows = box_length(block->box, 1) + 2, count = rows * (box_length(block->box, 2) + 2);
    Number *table;
    TRY(ALLOCATE(table, count, error));
    for (int64_t i = 0; i < count; i++) {
        const int64_t y = (block->box.lo[1] + i % rows - 1 + grid->cells[1]) % grid->cells[1];
        const int64_t z = (block->box.lo[2] + i / rows - 1 + grid->cells[2]) % grid->cells[2];
        const Vec3 point = vec3(grid->origin.v[0], grid_centre(grid, 1, y), grid_centre(grid, 2, z));
        table[i] =
            number_from(case_wind_at(block->spec, point) / block->lattice.speed_unit, block->precision);
    }
    const Status status =
        device_allocate(block->device, count * (int64_t)sizeof *table, table, &block->wind, error);
    free(table);
    return status;
}

Status block_create(Block *block, Error *error)
{
    block->grid = nest_grid(&block->spec->nest, block->zone);
    const bool is_2d = grid_is_2d(block->grid);
    block->box = split_box(&block->split, block->comm->rank);
    block->interior = find_interior(block);
    block->ghost_width[0] = block->ghost_width[1] = 1;
    block->ghost_width[2] = !is_2d;
    block->precision = device_precision(block->device);
    block->layout = block_layout(block->box, is_2d, device_traits(block->device)->lanes);
    if (block->split.is_periodic[0] && !split_has_neighbour(&block->split, block->comm->rank, 0, 0))
        block->layout.x_period = block->layout.size[0];
    block->layout.coding = cell_format_coding(cell_format_of(block->spec), true);
    block->numbering = block_numbering_from(block, block->box.lo);
    block->fluid = describe_fluid(&block->lattice, block->precision);
    return tabulate_wind(block, error);
}

void block_free(Block *block)
{
    device_release(block->device, &block->wind);
}

bool block_meets_face(const Block *block, int axis, int side)
{
    return block->ghost_width[axis] && !split_has_neighbour(&block->split, block->comm->rank, axis, side) &&
           !nest_has_interface(&block->spec->nest, block->zone, axis, side);
}

int64_t block_index(const Block *block, const int64_t cell[3])
{
    const int64_t *lo = block->box.lo;
    return block->layout.origin + cell[0] - lo[0] + block->layout.row * (cell[1] - lo[1]) +
           block->layout.plane * (cell[2] - lo[2]);
}

Numbering block_numbering_from(const Block *block, const int64_t corner[3])
{
    const int64_t *cells = block->grid->cells;
    return (Numbering){nest_number(&block->spec->nest, block_level(block), corner), cells[0],
                       cells[0] * cells[1]};
}

void block_copy_state(const Block *block)
{
    device_copy(block->device, block->next.flow, block->current.flow);
    device_copy(block->device, block->next.stress, block->current.stress);
    device_copy(block->device, block->next.shear, block->current.shear);
}

void block_pack_next(const Block *block, KernelId kernel, SlabRange slab_range, Buffer slabs, Buffer packed)
{
    const PackArgs args = {.layout = block->layout, .slab_range = slab_range, .moments = MOMENTS};
    device_launch(block->device, kernel, slab_range_items(slab_range), &args,
                  (Buffer[]){STATE_BUFFERS(block->next), slabs, packed});
}

Slab block_slab(const Block *block, Box box)
{
    Slab slab = {.x_step = 1};
    for (int axis = 0; axis < 3; axis++) {
        slab.lo[axis] = (int32_t)(box.lo[axis] - block->box.lo[axis]);
        slab.size[axis] = (int32_t)box_length(box, axis);
    }
    return slab;
}

Sampling block_sampling(const Block *block, StridedBox cells)
{
    int64_t first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = strided_box_cell(&cells, axis, cells.indices.lo[axis]);
    return (Sampling){block_index(block, first),
                      {cells.step[0], cells.step[1] * block->layout.row, cells.step[2] * block->layout.plane},
                      box_cells(cells.indices),
                      {(int32_t)box_length(cells.indices, 0), (int32_t)box_length(cells.indices, 1)}};
}

void slab_list_add(SlabList *list, Slab slab)
{
    const int64_t cells = (int64_t)slab.size[0] * slab.size[1] * slab.size[2];
    if (cells == 0)
        return;
    assert(list->slab_range.slabs < SLAB_LIST_MAX);
    slab.first = list->slab_range.cells;
    list->items[list->slab_range.slabs++] = slab;
    list->slab_range.cells += cells;
}

Status slab_list_upload(SlabList *list, const Block *block, Error *error)
{
    list->slab_range.run = device_traits(block->device)->run;
    return device_allocate(block->device, sizeof list->items, list->items, &list->slabs, error);
}
