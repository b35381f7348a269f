/* From a block's cells to their indices. */
#include "solver/block/block.h"

#include "base/memory.h"

static int64_t offset_of(const Layout *layout, int64_t x, int64_t y, int64_t z)
{
    return x + layout->row * y + layout->plane * z;
}

/* In a brick that is missing from the first `bricks`, that of brick 0. */
static int64_t index_in_bricks(const Block *block, const int64_t cell[3], int64_t bricks)
{
    const int64_t last = BRICK_SIDE - 1, number = brick_map_find(&block->bricks, brick_of_cell(cell));
    return (number < bricks ? number : 0) * block->layout.brick_cells +
           offset_of(&block->layout, cell[0] & last, cell[1] & last, cell[2] & last);
}

static int64_t index_in_box(const Block *block, const int64_t cell[3])
{
    const int64_t *lo = block->box.lo;
    return block->layout.origin +
           offset_of(&block->layout, cell[0] - lo[0], cell[1] - lo[1], cell[2] - lo[2]);
}

int64_t block_index(const Block *block, const int64_t cell[3])
{
    if (block->is_2d && cell[2] != 0)
        return NO_CELL;
    if (block_has_bricks(block)) {
        const int64_t index = index_in_bricks(block, cell, INT32_MAX);
        return index < block->layout.brick_cells ? NO_CELL : index;
    }
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < block->box.lo[axis] - 1 || cell[axis] > block->box.hi[axis] ||
            block->cells.own.count == 0)
            return NO_CELL;
    return index_in_box(block, cell);
}

/* How many cells from this one on are stored one after another, or else are all missing. */
static int64_t run_from(const Block *block, int64_t x)
{
    if (block_has_bricks(block))
        return BRICK_SIDE - (x & (BRICK_SIDE - 1));
    return x < block->box.lo[0] - 1 || x > block->box.hi[0] ? 1 : block->box.hi[0] + 1 - x;
}

void block_find_indices(const Block *block, StridedBox cells, int64_t *indices)
{
    const int64_t length = box_length(cells.indices, 0), rows = box_rows(cells.indices), step = cells.step[0];
#pragma omp parallel for if (rows * length > SIZE_WORTH_THREADS)
    for (int64_t row = 0; row < rows; row++) {
        int64_t cell[3];
        box_cell_at(cells.indices, row * length, cell);
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = strided_box_cell(&cells, axis, cell[axis]);
        for (int64_t i = 0; i < length;) {
            const int64_t start = cell[0], first = block_index(block, cell),
                          end = start + run_from(block, start);
            for (; i < length && cell[0] < end; i++, cell[0] += step)
                indices[row * length + i] = first == NO_CELL ? NO_CELL : first + cell[0] - start;
        }
    }
}

Status block_allocate_marks(const Block *block, uint8_t **marks, Error *error)
{
    return ALLOCATE(*marks, size_divide_up(block->view_count, 8), error);
}

static void mark_run(uint8_t *marks, int64_t index, int64_t count)
{
    for (int64_t length; count > 0; index += length, count -= length) {
        length = size_min(count, 8 - index % 8);
#pragma omp atomic
        marks[index / 8] |= (uint8_t)(((1U << length) - 1) << index % 8);
    }
}

void block_mark(const Block *block, const Region *region, uint8_t *marks)
{
#pragma omp parallel for schedule(dynamic, 16) if (region->count > 16)
    for (int64_t i = 0; i < region->count; i++) {
        const Box box = region->boxes[i];
        for (int64_t row = 0; row < box_rows(box); row++) {
            int64_t cell[3];
            box_cell_at(box, row * box_length(box, 0), cell);
            for (int64_t count; cell[0] < box.hi[0]; cell[0] += count) {
                const int64_t index = block_index(block, cell);
                count = size_min(run_from(block, cell[0]), box.hi[0] - cell[0]);
                if (index != NO_CELL)
                    mark_run(marks, index, count);
            }
        }
    }
}

/* In a box only x may be in two parts, where it wraps round. */
static Neighbourhood neighbourhood_in_box(const Block *block, const int64_t cell[3])
{
    Neighbourhood around = {.index = index_in_box(block, cell), .split = {2, 2, 2}};
    const int32_t period = block->layout.x_period;
    if (period && (cell[0] == 0 || cell[0] == period - 1)) {
        around.split[0] = (int16_t)(cell[0] > 0);
        around.jump[cell[0] > 0] = cell[0] > 0 ? -period : period;
    }
    return around;
}

Neighbourhood block_neighbourhood(const Block *block, const int64_t cell[3])
{
    if (!block_has_bricks(block))
        return neighbourhood_in_box(block, cell);
    Neighbourhood around = {.index = index_in_bricks(block, cell, block->bricks.count)};
    const int reach[3] = {1, 1, !block->is_2d};
    int unreached = 0;
    for (int axis = 0; axis < 3; axis++) {
        around.split[axis] =
            (int16_t)(BRICK_SIDE - reach[axis] - ((cell[axis] - reach[axis]) & (BRICK_SIDE - 1)));
        unreached |= (around.split[axis] > reach[axis]) << axis;
    }
    for (int part = 0; part < block_children(block); part++) {
        if (part & unreached)
            continue;
        int64_t offset[3], other[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = part >> axis & 1 ? around.split[axis] : -reach[axis];
            other[axis] = cell[axis] + offset[axis];
        }
        around.jump[part] = (int32_t)(index_in_bricks(block, other, block->bricks.count) - around.index -
                                      offset_of(&block->layout, offset[0], offset[1], offset[2]));
    }
    return around;
}

int64_t block_neighbour(const Block *block, const Neighbourhood *around, const int offset[3])
{
    int part = 0;
    for (int axis = 0; axis < 3; axis++)
        part |= (offset[axis] >= around->split[axis]) << axis;
    return around->index + around->jump[part] + offset_of(&block->layout, offset[0], offset[1], offset[2]);
}

BlockPart block_part_of(const Block *block, const int64_t cell[3], int64_t index)
{
    const bool is_in_border = block_has_bricks(block) ? block->is_in_border[index / block->layout.brick_cells]
                                                      : !box_contains(block->interior, cell);
    return is_in_border ? PART_BORDER : PART_INTERIOR;
}

uint32_t block_tag(const Block *block, const int64_t cell[3])
{
    const Numbering *numbering = &block->numbering;
    return (uint32_t)(numbering->origin + cell[0] + numbering->row * cell[1] + numbering->plane * cell[2]);
}
