#include "solver/readout.h"

#include <stdlib.h>

#include "base/memory.h"

static void remove_force_shift(const Subdomain *subdomain, int64_t cells, double *values)
{
    const Vec3 lead = readout_force_shift(subdomain);
    for (int64_t i = vec3_length(lead) > 0 ? 0 : cells; i < cells; i++)
        for (int axis = 0; axis < 3; axis++)
            values[i * FLOW_VALUES + UX + axis] -= lead.v[axis];
}

Status readout_flow(Subdomain *subdomain, const Box *boxes, int count, double *values, Error *error)
{
    TRY(host_copy_read(&subdomain->host_copy, &subdomain->block, subdomain->block.current, boxes, count,
                       FLOW_VALUES, values, error));
    int64_t cells = 0;
    for (int i = 0; i < count; i++)
        cells += box_cells(boxes[i]);
    remove_force_shift(subdomain, cells, values);
    return STATUS_OK;
}

Status readout_selected_flow(Subdomain *subdomain, Selection selection, double *values, Error *error)
{
    TRY(host_copy_read_strided(&subdomain->host_copy, &subdomain->block,
                               subdomain_state(subdomain, selection.is_view), selection.cells, FLOW_VALUES,
                               values, error));
    remove_force_shift(subdomain, box_cells(selection.cells.indices), values);
    return STATUS_OK;
}

static uint8_t marks_of_cuts(uint32_t cut)
{
    uint8_t marks = 0;
    for (int face = 0; face < 6; face++)
        marks |= cut >> link_towards(face / 2, face % 2) & 1 ? MARK_CUT << face : 0;
    return marks;
}

static void mark_row(const Voxels *voxels, const StridedBox *strided_box, int64_t row, uint8_t *marks)
{
    const int64_t length = box_length(strided_box->indices, 0), step = strided_box->step[0];
    int64_t first[3];
    box_cell_at(strided_box->indices, row * length, first);
    for (int axis = 0; axis < 3; axis++)
        first[axis] = strided_box_cell(strided_box, axis, first[axis]);
    const int64_t start = box_offset(voxels->box, first);
    for (int64_t i = 0; i < length; i++)
        marks[i] = voxels->solid[start + i * step] ? 0 : MARK_FLUID;
    for (int64_t i = voxels_cuts_before(voxels, first); i < voxels->cut_count; i++) {
        const int64_t along = box_offset(voxels->box, voxels->cut_cells[i].cell) - start;
        if (along > (length - 1) * step)
            return;
        if (along % step == 0)
            marks[along / step] |= marks_of_cuts(voxels->cut_cells[i].cut);
    }
}

/* `marks` is for all of `frame`. */
static Status mark_covered(Subdomain *subdomain, StridedBox covered, Box frame, uint8_t *marks, Error *error)
{
    double(*cells)[FLUID_SHARE + 1];
    const int64_t count = box_cells(covered.indices), length = box_length(covered.indices, 0);
    TRY(ALLOCATE(cells, count, error));
    const Status status =
        host_copy_read_strided(&subdomain->host_copy, &subdomain->block, subdomain_state(subdomain, true),
                               covered, FLUID_SHARE + 1, *cells, error);
    for (int64_t start = 0; start < count; start += length) {
        int64_t first[3];
        box_cell_at(covered.indices, start, first);
        uint8_t *row = marks + box_offset(frame, first);
        for (int64_t i = 0; i < length; i++)
            row[i] = cells[start + i][FLUID_SHARE] < 0.5 ? 0 : MARK_FLUID;
    }
    free(cells);
    return status;
}

Status readout_marks(Subdomain *subdomain, Selection selection, uint8_t *marks, Error *error)
{
    const Nest *nest = &subdomain->block.spec->nest;
    const Box indices = selection.cells.indices;
    const int64_t rows = box_rows(indices);
#pragma omp parallel for if (box_cells(indices) > SIZE_WORTH_THREADS)
    for (int64_t row = 0; row < rows; row++)
        mark_row(&subdomain->voxels, &selection.cells, row, marks + row * box_length(indices, 0));
    for (int child = selection.zone; selection.is_view && nest_next_child(nest, selection.zone, &child);)
        TRY(mark_covered(subdomain, strided_box_within(selection.cells, nest_covered(nest, child, 0)),
                         indices, marks, error));
    return STATUS_OK;
}
