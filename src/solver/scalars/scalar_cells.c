#include "solver/scalars/scalar_cells.h"

#include <stdlib.h>

#include "base/memory.h"

typedef enum { SIDE_CLOSED, SIDE_OPEN, SIDE_JOINED, SIDE_AT_INTERFACE } SideKind;

/* A group, and the sides of its members that need more than it says. */
typedef struct {
    ScalarGroup group;
    uint16_t in_halo[6], at_interface[6];
} Survey;

static void step_to(const int64_t cell[3], int side, int64_t beside[3])
{
    for (int axis = 0; axis < 3; axis++)
        beside[axis] = cell[axis] + (axis != side / 2 ? 0 : side % 2 ? 1 : -1);
}

int64_t scalar_cells_beside(const Block *block, const int64_t cell[3], int side)
{
    const int64_t period = block->layout.x_period;
    int64_t beside[3];
    step_to(cell, side, beside);
    beside[0] = period ? (beside[0] + period) % period : beside[0];
    return block_index(block, beside);
}

static bool has_scalars(const ScalarCells *cells, const Block *block, int64_t index)
{
    return block_is_fluid(block, index) && is_marked(cells->is_owned, index);
}

static SideKind classify(const ScalarCells *cells, const Block *block, const int64_t cell[3],
                         const CutCell *cut, int side, int64_t *beside)
{
    const int axis = side / 2;
    const FaceKind face = block->grid->faces[axis][side % 2];
    if (axis >= block->spec->dimensions || (cut && cut->cut >> link_towards(axis, side % 2) & 1))
        return SIDE_CLOSED;
    if (face != FACE_PERIODIC && cell[axis] == (side % 2 ? block->grid->cells[axis] - 1 : 0))
        return face == FACE_INLET || face == FACE_OUTLET ? SIDE_OPEN : SIDE_CLOSED;
    *beside = scalar_cells_beside(block, cell, side);
    return has_scalars(cells, block, *beside) ? SIDE_JOINED : SIDE_AT_INTERFACE;
}

int64_t scalar_cells_joined(const ScalarCells *cells, const Block *block, const int64_t cell[3], int side)
{
    int64_t beside;
    const CutCell *cut = voxel_set_find_cut(&block->cells.voxels, cell);
    return classify(cells, block, cell, cut, side, &beside) == SIDE_JOINED ? beside
                                                                           : block_index(block, cell);
}

static int64_t groups_in_row(const Block *block)
{
    return size_max(size_divide_up(box_length(block->box, 0), SCALAR_GROUP), 1);
}

/* Any of them may have no member. */
static int64_t count_groups(const Block *block)
{
    return block_has_bricks(block) ? block->layout.count / SCALAR_GROUP
           : box_cells(block->box) ? groups_in_row(block) * box_rows(block->box)
                                   : 0;
}

/* A group is a plane of a brick, or a part of a box's row. */
static Box group_box(const Block *block, int64_t group)
{
    if (block_has_bricks(block)) {
        const int64_t planes = block->layout.brick_cells / SCALAR_GROUP;
        const int64_t *at = block->bricks.numbers.keys[group / planes].v;
        const int64_t x = at[0] * BRICK_SIDE, y = at[1] * BRICK_SIDE, z = at[2] * BRICK_SIDE + group % planes;
        return (Box){{x, y, z}, {x + BRICK_SIDE, y + BRICK_SIDE, z + 1}};
    }
    int64_t first[3];
    box_cell_at(block->box, group / groups_in_row(block) * box_length(block->box, 0), first);
    first[0] += group % groups_in_row(block) * SCALAR_GROUP;
    Box box = box_round(first, 0);
    box.hi[0] = size_min(first[0] + SCALAR_GROUP, block->box.hi[0]);
    return box;
}

static void add_member(Survey *survey, const ScalarCells *cells, const Block *block, const int64_t cell[3],
                       int member)
{
    const int64_t strides[3] = {1, block->layout.row, block->layout.plane};
    const uint16_t bit = (uint16_t)(1U << member);
    const CutCell *cut = voxel_set_find_cut(&block->cells.voxels, cell);
    ScalarGroup *group = &survey->group;
    group->members |= bit;
    for (int side = 0; side < 6; side++) {
        int64_t beside;
        const SideKind kind = classify(cells, block, cell, cut, side, &beside);
        group->open[side] |= kind == SIDE_OPEN ? bit : 0;
        survey->at_interface[side] |= kind == SIDE_AT_INTERFACE ? bit : 0;
        if (kind != SIDE_JOINED)
            continue;
        const int64_t jump = beside - (group->first + member) - (side % 2 ? 1 : -1) * strides[side / 2];
        group->joined[side] |= bit;
        group->jumping[side] |= jump ? bit : 0;
        group->jump[side] = jump ? (int32_t)jump : group->jump[side];
        survey->in_halo[side] |= is_marked(cells->is_own, beside) ? 0 : bit;
    }
}

static Survey survey_group(const ScalarCells *cells, const Block *block, Box box)
{
    Survey survey = {.group.first = block_index(block, box.lo)};
    for (int member = 0; member < box_cells(box) && survey.group.first != NO_CELL; member++) {
        const int64_t index = survey.group.first + member;
        int64_t cell[3];
        box_cell_at(box, member, cell);
        if (is_marked(cells->is_own, index) && has_scalars(cells, block, index))
            add_member(&survey, cells, block, cell, member);
    }
    return survey;
}

/* A neighbour that the level does not own is in the coarse-fine buffer, or covered by the finer level. */
static Status request_side(const Block *block, const int64_t cell[3], int side, bool is_joined,
                           Requests *requests, Error *error)
{
    int64_t beside[3];
    step_to(cell, side, beside);
    grid_wrap(block->grid, beside, beside);
    if (!is_joined && region_contains(&block_regions(block)->extent, beside))
        return STATUS_OK;
    Request request = is_joined ? request_for(beside, partition_owner(block->partition, block->level, beside))
                                : request_for(cell, 0);
    request.detail = side;
    request.index = is_joined ? scalar_cells_beside(block, cell, side) : block_index(block, cell);
    return requests_add(requests, request, error);
}

static Status add_requests(const Block *block, const Survey *survey, int64_t group, Requests *halo,
                           Requests *ports, Error *error)
{
    for (int side = 0; side < 6; side++) {
        for (uint32_t left = survey->in_halo[side] | survey->at_interface[side]; left; left &= left - 1) {
            const int member = __builtin_ctz(left);
            const bool is_joined = survey->in_halo[side] >> member & 1;
            int64_t cell[3];
            box_cell_at(group_box(block, group), member, cell);
            TRY(request_side(block, cell, side, is_joined, is_joined ? halo : ports, error));
        }
    }
    return STATUS_OK;
}

static Status mark_cells(ScalarCells *cells, const Block *block, Error *error)
{
    TRY(block_allocate_marks(block, &cells->is_owned, error));
    TRY(block_allocate_marks(block, &cells->is_own, error));
    block_mark(block, &block->cells.own, cells->is_own);
    Region owned = {0};
    const Status status = block_cells_held_of(&block->cells, &block_regions(block)->owned, &owned, error);
    if (status == STATUS_OK)
        block_mark(block, &owned, cells->is_owned);
    region_free(&owned);
    return status;
}

Status scalar_cells_create(ScalarCells *cells, const Block *block, Requests *halo, Requests *ports,
                           Error *error)
{
    enum { BATCH = 1 << 14 }; /* of groups, for the threads to share */
    const int64_t count = count_groups(block);
    TRY(mark_cells(cells, block, error));
    Survey *surveys;
    Status status = ALLOCATE(surveys, size_min(count, BATCH), error);
    for (int64_t first = 0; first < count && status == STATUS_OK; first += BATCH) {
        const int64_t batch = size_min(count - first, BATCH);
#pragma omp parallel for schedule(dynamic, 256) if (batch > 1024)
        for (int64_t i = 0; i < batch; i++)
            surveys[i] = survey_group(cells, block, group_box(block, first + i));
        for (int64_t i = 0; i < batch && status == STATUS_OK; i++) {
            if (surveys[i].group.members)
                status = LIST_ADD(&cells->groups, surveys[i].group, error);
            if (status == STATUS_OK)
                status = add_requests(block, &surveys[i], first + i, halo, ports, error);
        }
    }
    free(surveys);
    TRY(status);
    return item_list_upload(&cells->groups, block->device, error);
}

void scalar_cells_free(ScalarCells *cells, const Block *block)
{
    item_list_free(&cells->groups, block->device);
    free(cells->is_owned);
    free(cells->is_own);
}
