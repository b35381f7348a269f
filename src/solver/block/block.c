#include "solver/block/block.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/fields.h"
#include "kernels/exact.h"
#include "solver/block/number.h"
#include "wall_model/wall_model.h"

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
    };
}

/* One cell of border would do, but a launch that thin wastes most of each tile on overlap. */
static Box find_interior(const Block *block)
{
    const DeviceTraits *traits = device_traits(block->device);
    const int *thickness = traits->border;
    Box interior = block->box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = box_length(block->box, axis), unit = axis == 0 ? traits->lanes : 1;
        int64_t lo = 0, hi = length;
        if (split_has_neighbour(&block->partition->split, block->comm->rank, axis, 0))
            lo = size_min(thickness[axis], length);
        if (split_has_neighbour(&block->partition->split, block->comm->rank, axis, 1))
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

static Status tabulate_wind(Block *block, Error *error)
{
    const int64_t count = box_length(block->box, 1) + box_length(block->box, 2);
    Number *table;
    TRY(ALLOCATE(table, count, error));
    Number *entry = table;
    for (int axis = 1; axis < 3; axis++) {
        const double unit = axis == block->spec->dimensions - 1 ? block->lattice.speed_unit : 1;
        Vec3 point = block->grid->origin;
        for (int64_t i = block->box.lo[axis]; i < block->box.hi[axis]; i++) {
            point.v[axis] = grid_centre(block->grid, axis, i);
            *entry++ = number_from(case_wind_factor(block->spec, axis, point) / unit, block->precision);
        }
    }
    const Status status =
        device_allocate(block->device, count * (int64_t)sizeof *table, table, &block->wind, error);
    free(table);
    return status;
}

Number block_wind_at(const Block *block, int64_t y, int64_t z)
{
    const Grid *grid = block->grid;
    const Vec3 point = vec3(grid->origin.v[0], grid_centre(grid, 1, y), grid_centre(grid, 2, z));
    return number_from(case_wind_at(block->spec, point) / block->lattice.speed_unit, block->precision);
}

static Status upload_places(Block *block, Error *error)
{
    int32_t(*places)[3];
    const int64_t count = block->bricks.count;
    TRY(ALLOCATE(places, count, error));
    for (int64_t i = 0; i < 3 * count; i++)
        places[i / 3][i % 3] = (int32_t)block->bricks.numbers.keys[i / 3].v[i % 3] * BRICK_SIDE;
    const Status status =
        device_allocate(block->device, count * (int64_t)sizeof *places, places, &block->places, error);
    free(places);
    return status;
}

static Status lay_out_bricks(Block *block, Error *error)
{
    const Region *viewed = fields_need_views(block->spec) ? &block_regions(block)->covered[0] : NULL;
    const int32_t cells = (int32_t)brick_cells(block->is_2d);
    TRY(brick_map_create(&block->bricks, &block->cells, viewed, error));
    block->layout = (Layout){.row = BRICK_SIDE,
                             .plane = block->is_2d ? 0 : BRICK_SIDE * BRICK_SIDE,
                             .count = block->bricks.count * cells,
                             .brick_cells = cells};
    block->view_count = block->bricks.numbers.count * cells;
    return ALLOCATE(block->is_in_border, block->bricks.count, error);
}

static Status check_count(const Block *block, Error *error)
{
    const int64_t most = block_has_bricks(block) ? INT32_MAX : device_traits(block->device)->most_cells;
    if (block->view_count <= most)
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: a rank would store %" PRId64 " cells of one level, over the limit of %" PRId64
                "; use more ranks",
                block->spec->path, block->view_count, most);
}

static Status mark_piece(void *context, int64_t index, Error *error)
{
    const Block *block = context;
    const Voxels *piece = &block->cells.voxels.pieces[index];
    int64_t *indices;
    TRY(ALLOCATE(indices, box_cells(piece->box), error));
    block_find_indices(block, strided_box_of_box(piece->box), indices);
    uint8_t bits = 0;
    for (int64_t i = 0, count = box_cells(piece->box); i < count; i++) {
        if (indices[i] == NO_CELL)
            continue;
        bits |= (uint8_t)(!piece->solid[i] << indices[i] % 8);
        if (i + 1 < count && indices[i + 1] >> 3 == indices[i] >> 3)
            continue;
        __atomic_fetch_or(&block->is_fluid[indices[i] / 8], bits, __ATOMIC_RELAXED);
        bits = 0;
    }
    free(indices);
    return STATUS_OK;
}

static Status mark_fluid(Block *block, Error *error)
{
    TRY(block_allocate_marks(block, &block->is_fluid, error));
    TRY(block_cells_visit(&block->cells, mark_piece, block, error));
    Box tunnel = box_of_size(block->grid->cells);
    const Region inside = region_view(&tunnel);
    Region beyond = {0};
    const Status status =
        region_combine(&block->cells.with_ghosts, REGION_DIFFERENCE, &inside, &beyond, error);
    for (RegionCursor at = {0}; status == STATUS_OK && region_next_cell(&beyond, &at);) {
        const int64_t index = block_index(block, at.cell);
        if (index != NO_CELL && block_cells_are_fluid(&block->cells, at.cell))
            block->is_fluid[index / 8] |= (uint8_t)(1U << index % 8);
    }
    region_free(&beyond);
    return status;
}

Status block_create(Block *block, Error *error)
{
    const Nest *nest = &block->spec->nest;
    const Split *split = &block->partition->split;
    const int rank = block->comm->rank;
    const bool is_box = nest_levels(nest) == 1;
    const bool wraps_x =
        is_box && split->is_periodic[0] && split->cells[0] > 1 && !split_has_neighbour(split, rank, 0, 0);
    block->grid = &nest->grids[block->level];
    block->is_2d = nest_is_2d(nest);
    block->precision = device_precision(block->device);
    TRY(block_cells_create(&block->cells, block->partition, block->level, rank, block->scene, wraps_x,
                           error));
    block->box = region_bounds(&block->cells.own);
    if (is_box) {
        block->interior = find_interior(block);
        block->layout = block_layout(block->box, block->is_2d, device_traits(block->device)->lanes);
        block->view_count = block->layout.count;
    } else {
        TRY(lay_out_bricks(block, error));
    }
    for (int axis = 0; axis < 3; axis++) {
        block->layout.lo[axis] = (int32_t)block->box.lo[axis];
        block->layout.size[axis] = (int32_t)box_length(block->box, axis);
    }
    block->layout.x_period = wraps_x ? block->layout.size[0] : 0;
    block->layout.coding = cell_format_coding(cell_format_of(block->spec), true);
    block->numbering = (Numbering){nest_number(nest, block->level, (int64_t[3]){0}), block->grid->cells[0],
                                   block->grid->cells[0] * block->grid->cells[1]};
    block->fluid = describe_fluid(&block->lattice, block->precision);
    block->fluid.has_band = wall_model_is_used(block->spec);
    TRY(check_count(block, error));
    TRY(mark_fluid(block, error));
    TRY(upload_places(block, error));
    return tabulate_wind(block, error);
}

void block_free(Block *block)
{
    device_release(block->device, &block->wind);
    device_release(block->device, &block->places);
    block_cells_free(&block->cells);
    brick_map_free(&block->bricks);
    free(block->is_in_border);
    free(block->is_fluid);
}

ExactSum block_in_finest_cells(const Block *block, ExactSum sum)
{
    for (int i = 0; i < block->spec->dimensions * block->level; i++)
        sum = exact_add(sum, sum);
    return sum;
}

void block_copy_state(const Block *block)
{
    device_copy(block->device, block->next.flow, block->current.flow);
    device_copy(block->device, block->next.stress, block->current.stress);
    device_copy(block->device, block->next.shear, block->current.shear);
}
