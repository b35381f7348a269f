#include "solver/boundary/labelling.h"

#include <stdlib.h>

#include "base/union_find.h"

#define SOLID UINT32_MAX

/* Without `spans`, it only counts them. */
static void divide_rows(Labelling *labelling, const Voxels *voxels)
{
    const int64_t length = box_length(voxels->box, 0);
    int64_t cuts = 0, next_cut = voxels->cut_count ? box_offset(voxels->box, voxels->cut_cells->cell) : -1;
    labelling->count = 0;
    for (int64_t row = 0; row < box_rows(voxels->box); row++) {
        const uint8_t *solid = voxels->solid + row * length;
        for (int64_t x = 0, end; x < length; x = end) {
            uint32_t cut = solid[x] ? SOLID : 0;
            end = x + 1;
            if (row * length + x == next_cut) {
                cut = voxels->cut_cells[cuts++].cut;
                next_cut =
                    cuts < voxels->cut_count ? box_offset(voxels->box, voxels->cut_cells[cuts].cell) : -1;
            } else {
                while (end < length && solid[end] == solid[x] && row * length + end != next_cut)
                    end++;
            }
            if (labelling->spans)
                labelling->spans[labelling->count] = (RowSpan){0, (int32_t)end, cut};
            labelling->count++;
        }
        labelling->row_starts[row + 1] = labelling->count;
    }
}

static void join_if_open(const RowSpan *spans, int32_t *sets, int32_t low, int32_t high, int axis)
{
    if (span_is_open(&spans[low], axis, 1) && span_is_open(&spans[high], axis, 0))
        union_find_unite(sets, low, high);
}

static void join_rows(const Labelling *labelling, int32_t *sets, int64_t low_row, int64_t high_row, int axis)
{
    int32_t low = labelling->row_starts[low_row], high = labelling->row_starts[high_row];
    while (high < labelling->row_starts[high_row + 1]) {
        join_if_open(labelling->spans, sets, low, high, axis);
        const int32_t low_end = labelling->spans[low].end, high_end = labelling->spans[high].end;
        low += low_end <= high_end;
        high += high_end <= low_end;
    }
}

Status labelling_find(Labelling *labelling, const Voxels *voxels, Error *error)
{
    const int64_t rows = box_rows(voxels->box), rows_in_plane = box_length(voxels->box, 1);
    int32_t *sets;
    labelling->box = voxels->box;
    TRY(ALLOCATE(labelling->row_starts, rows + 1, error));
    divide_rows(labelling, voxels);
    TRY(ALLOCATE(labelling->spans, labelling->count, error));
    divide_rows(labelling, voxels);
    TRY(union_find_create(&sets, labelling->count, error));
    RowSpan *spans = labelling->spans;
    for (int64_t row = 0; row < rows; row++) {
        for (int32_t i = labelling->row_starts[row] + 1; i < labelling->row_starts[row + 1]; i++)
            join_if_open(spans, sets, i - 1, i, 0);
        if (row % rows_in_plane > 0)
            join_rows(labelling, sets, row - 1, row, 1);
        if (row >= rows_in_plane)
            join_rows(labelling, sets, row - rows_in_plane, row, 2);
    }
    for (int32_t i = 0; i < labelling->count; i++)
        if (spans[i].cut != SOLID)
            spans[i].label = sets[i] == i ? labelling->labels++ : spans[sets[i]].label;
    free(sets);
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
