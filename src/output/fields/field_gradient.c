#include "output/fields/field_gradient.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The width of a one-sided difference. It must fit a level's coarse-fine buffer, less the prolonged cells,
 * and the next level's overlap. */
enum { REACH = 2 };
_Static_assert(REACH <= NEST_BUFFER - NEST_PROLONGED && (int)REACH <= NEST_OVERLAP,
               "differences cross interfaces");

/* A cell among those along one axis. */
typedef struct {
    const double *flow;
    const uint8_t *marks;
    int64_t stride;
    int axis;
    bool meets_mirror[2];
} Line;

int64_t field_gradient_spread(int64_t step)
{
    return size_max(step, 2 * REACH + 1);
}

Status field_gradient_create(FieldGradient *gradient, int64_t most_cells, int64_t step, Error *error)
{
    const int64_t cells = most_cells * field_gradient_spread(step);
    TRY(ALLOCATE(gradient->tensors, most_cells, error));
    TRY(ALLOCATE(gradient->flows, cells * FLOW_VALUES, error));
    return ALLOCATE(gradient->marks, cells, error);
}

void field_gradient_free(FieldGradient *gradient)
{
    free(gradient->tensors);
    free(gradient->flows);
    free(gradient->marks);
}

/* How many cells on one side can be reached through the fluid. */
static int open_cells(const Line *line, int side)
{
    const int64_t stride = side ? line->stride : -line->stride;
    int count = 0;
    while (count < REACH && !(line->marks[count * stride] & MARK_CUT << (2 * line->axis + side)) &&
           line->marks[(count + 1) * stride] & MARK_FLUID)
        count++;
    return count;
}

static double velocity_at(const Line *line, int along, int component)
{
    const bool is_image = (along == -1 && line->meets_mirror[0]) || (along == 1 && line->meets_mirror[1]);
    const double value = line->flow[(is_image ? 0 : along) * line->stride * FLOW_VALUES + UX + component];
    return is_image && component == line->axis ? -value : value;
}

/* Beside a wall only the fluid's own side counts. The wall's velocity would add nothing to the order, and a
 * modelled wall's is not the fluid's. */
static void differentiate(const Line *line, double scale, double slopes[3])
{
    const int below = line->meets_mirror[0] ? 1 : open_cells(line, 0);
    const int above = line->meets_mirror[1] ? 1 : open_cells(line, 1);
    const int direction = above > 0 ? 1 : -1;
    for (int k = 0; k < 3; k++) {
        double rise = 0;
        if (below > 0 && above > 0)
            rise = (velocity_at(line, 1, k) - velocity_at(line, -1, k)) / 2;
        else if (below + above == 1)
            rise = direction * (velocity_at(line, direction, k) - velocity_at(line, 0, k));
        else if (below + above == 2)
            rise = direction * (2 * velocity_at(line, direction, k) - 1.5 * velocity_at(line, 0, k) -
                                0.5 * velocity_at(line, 2 * direction, k));
        slopes[k] = scale * rise;
    }
}

/* Every cell along the axis, from REACH before the strided box to REACH after it. */
static StridedBox lines_through(StridedBox strided_box, int axis)
{
    if (box_cells(strided_box.indices) == 0)
        return strided_box;
    strided_box.indices.lo[axis] = strided_box_cell(&strided_box, axis, strided_box.indices.lo[axis]) - REACH;
    strided_box.indices.hi[axis] =
        strided_box_cell(&strided_box, axis, strided_box.indices.hi[axis] - 1) + REACH + 1;
    strided_box.origin[axis] = 0;
    strided_box.step[axis] = 1;
    return strided_box;
}

/* Cells beyond a face that is not periodic are left without marks. */
static Status gather_lines(FieldGradient *gradient, Redistribution *redistribution, const Run *run,
                           Selection lines, int axis, Status status, Error *error)
{
    const Grid *grid = &run->spec->nest.grids[lines.level];
    const int images = grid->faces[axis][0] == FACE_PERIODIC;
    const int64_t origin = lines.cells.origin[axis];
    memset(gradient->marks, 0, (size_t)box_cells(lines.cells.indices));
    for (int image = -images; image <= images; image++) {
        lines.cells.origin[axis] = origin + image * grid->cells[axis];
        status = field_gather_flow(redistribution, run->solver, lines, gradient->flows, status, error);
        status = field_gather_marks(redistribution, run->solver, lines, gradient->marks, status, error);
    }
    return status;
}

static void differentiate_along(FieldGradient *gradient, const Run *run, Selection selection, Box lines,
                                int axis)
{
    const Grid *grid = &run->spec->nest.grids[selection.level];
    const Box indices = selection.cells.indices;
    const int64_t count = box_cells(indices), length = size_max(box_length(indices, 0), 1);
    const int64_t stride = (axis > 0 ? box_length(lines, 0) : 1) * (axis > 1 ? box_length(lines, 1) : 1);
    const double scale = run->lattice->speed_unit / grid->cell;
#pragma omp parallel for if (count > SIZE_WORTH_THREADS)
    for (int64_t start = 0; start < count; start += length) {
        int64_t index[3];
        box_cell_at(indices, start, index);
        for (int64_t i = start; i < start + length; i++, index[0]++) {
            int64_t at[3] = {index[0], index[1], index[2]};
            at[axis] = strided_box_cell(&selection.cells, axis, index[axis]);
            const int64_t offset = box_offset(lines, at);
            const Line line = {gradient->flows + offset * FLOW_VALUES,
                               gradient->marks + offset,
                               stride,
                               axis,
                               {at[axis] == 0 && face_is_mirror(grid->faces[axis][0]),
                                at[axis] == grid->cells[axis] - 1 && face_is_mirror(grid->faces[axis][1])}};
            differentiate(&line, scale, gradient->tensors[i][axis]);
        }
    }
}

/* In two dimensions the slopes along z stay at zero. */
Status field_gradient_fetch(FieldGradient *gradient, Redistribution *redistribution, const Run *run,
                            Selection selection, Status status, Error *error)
{
    for (int axis = 0; axis < run->spec->dimensions; axis++) {
        const Selection lines = {selection.level, selection.is_view, lines_through(selection.cells, axis)};
        status = gather_lines(gradient, redistribution, run, lines, axis, status, error);
        differentiate_along(gradient, run, selection, lines.cells.indices, axis);
    }
    return status;
}
