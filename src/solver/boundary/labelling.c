#include "solver/boundary/labelling.h"

#include <stdlib.h>

#include "base/memory.h"

static void add_span(Labelling *labelling, int64_t end, uint32_t cut)
{
    labelling->spans[labelling->count] = (RowSpan){labelling->count, (int32_t)end, cut};
    labelling->count++;
}

static void divide_rows(Labelling *labelling, const Voxels *voxels)
{
    const Box box = labelling->box;
    const CutCell *next = voxels->cut_cells;
    for (int64_t row = 0, left = voxels->cut_count; row < box_rows(box); row++) {
        int64_t reached = 0;
        for (; left > 0 && box_row_of(box, next->cell) == row; next++, left--) {
            const int64_t x = next->cell[0] - box.lo[0];
            if (x > reached)
                add_span(labelling, x, 0);
            reached = x + 1;
            add_span(labelling, reached, next->cut);
        }
        if (reached < box_length(box, 0))
            add_span(labelling, box_length(box, 0), 0);
        labelling->row_starts[row + 1] = labelling->count;
    }
}

static int64_t find_first(RowSpan *spans, int64_t i)
{
    for (; spans[i].parent != i; i = spans[i].parent)
        spans[i].parent = spans[spans[i].parent].parent;
    return i;
}

/* A solid has no cut links of its own, so both ends are tested. */
static void join_if_open(RowSpan *spans, int64_t low, int64_t high, int axis)
{
    if (!span_is_open(&spans[low], axis, 1) || !span_is_open(&spans[high], axis, 0))
        return;
    const int64_t one = find_first(spans, low), other = find_first(spans, high);
    spans[size_max(one, other)].parent = size_min(one, other);
}

static void join_rows(Labelling *labelling, int64_t low_row, int64_t high_row, int axis)
{
    int64_t low = labelling->row_starts[low_row], high = labelling->row_starts[high_row];
    while (high < labelling->row_starts[high_row + 1]) {
        join_if_open(labelling->spans, low, high, axis);
        const int32_t low_end = labelling->spans[low].end, high_end = labelling->spans[high].end;
        low += low_end <= high_end;
        high += high_end <= low_end;
    }
}

Status labelling_find(Labelling *labelling, const Voxels *voxels, Error *error)
{
    const int64_t rows = box_rows(voxels->box), rows_in_plane = box_length(voxels->box, 1);
    labelling->box = voxels->box;
    TRY(ALLOCATE(labelling->row_starts, rows + 1, error));
    TRY(ALLOCATE(labelling->spans, rows + 2 * voxels->cut_count, error));
    divide_rows(labelling, voxels);
    RowSpan *spans = labelling->spans;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t i = labelling->row_starts[row] + 1; i < labelling->row_starts[row + 1]; i++)
            join_if_open(spans, i - 1, i, 0);
        if (row % rows_in_plane > 0)
            join_rows(labelling, row - 1, row, 1);
        if (row >= rows_in_plane)
            join_rows(labelling, row - rows_in_plane, row, 2);
    }
    for (int64_t i = 0; i < labelling->count; i++)
        spans[i].parent = spans[spans[i].parent].parent;
    return STATUS_OK;
}

void labelling_free(Labelling *labelling)
{
    free(labelling->spans);
    free(labelling->row_starts);
    *labelling = (Labelling){0};
}

const RowSpan *labelling_at(const Labelling *labelling, const int64_t cell[3])
{
    const int64_t row = box_row_of(labelling->box, cell), x = cell[0] - labelling->box.lo[0];
    int64_t low = labelling->row_starts[row], high = labelling->row_starts[row + 1] - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (labelling->spans[middle].end <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return &labelling->spans[low];
}
