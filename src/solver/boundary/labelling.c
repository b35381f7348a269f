#include "solver/boundary/labelling.h"

#include <stdlib.h>

#include "base/memory.h"

static void add_stretch(Labelling *regions, int64_t end, uint32_t cut)
{
    regions->stretches[regions->count] = (Stretch){regions->count, (int32_t)end, cut};
    regions->count++;
}

static void divide_rows(Labelling *regions, const Voxels *voxels)
{
    const Box box = regions->box;
    const CutCell *next = voxels->cut_cells;
    for (int64_t row = 0, left = voxels->cut_count; row < box_rows(box); row++) {
        int64_t reached = 0;
        for (; left > 0 && box_row_of(box, next->cell) == row; next++, left--) {
            const int64_t x = next->cell[0] - box.lo[0];
            if (x > reached)
                add_stretch(regions, x, 0);
            reached = x + 1;
            add_stretch(regions, reached, next->cut);
        }
        if (reached < box_length(box, 0))
            add_stretch(regions, box_length(box, 0), 0);
        regions->row_starts[row + 1] = regions->count;
    }
}

static int64_t find_first(Stretch *stretches, int64_t i)
{
    for (; stretches[i].parent != i; i = stretches[i].parent)
        stretches[i].parent = stretches[stretches[i].parent].parent;
    return i;
}

/* A solid has no cut links of its own, so both ends are asked. */
static void join_if_open(Stretch *stretches, int64_t low, int64_t high, int axis)
{
    if (!stretch_is_open(&stretches[low], axis, 1) || !stretch_is_open(&stretches[high], axis, 0))
        return;
    const int64_t one = find_first(stretches, low), other = find_first(stretches, high);
    stretches[size_max(one, other)].parent = size_min(one, other);
}

static void join_rows(Labelling *regions, int64_t low_row, int64_t high_row, int axis)
{
    int64_t low = regions->row_starts[low_row], high = regions->row_starts[high_row];
    while (high < regions->row_starts[high_row + 1]) {
        join_if_open(regions->stretches, low, high, axis);
        const int32_t low_end = regions->stretches[low].end, high_end = regions->stretches[high].end;
        low += low_end <= high_end;
        high += high_end <= low_end;
    }
}

Status labelling_find(Labelling *regions, const Voxels *voxels, Error *error)
{
    const int64_t rows = box_rows(voxels->box), rows_in_plane = box_length(voxels->box, 1);
    regions->box = voxels->box;
    TRY(ALLOCATE(regions->row_starts, rows + 1, error));
    TRY(ALLOCATE(regions->stretches, rows + 2 * voxels->cut_count, error));
    divide_rows(regions, voxels);
    Stretch *stretches = regions->stretches;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t i = regions->row_starts[row] + 1; i < regions->row_starts[row + 1]; i++)
            join_if_open(stretches, i - 1, i, 0);
        if (row % rows_in_plane > 0)
            join_rows(regions, row - 1, row, 1);
        if (row >= rows_in_plane)
            join_rows(regions, row - rows_in_plane, row, 2);
    }
    for (int64_t i = 0; i < regions->count; i++)
        stretches[i].parent = stretches[stretches[i].parent].parent;
    return STATUS_OK;
}

void labelling_free(Labelling *regions)
{
    free(regions->stretches);
    free(regions->row_starts);
    *regions = (Labelling){0};
}

const Stretch *labelling_at(const Labelling *regions, const int64_t cell[3])
{
    const int64_t row = box_row_of(regions->box, cell), x = cell[0] - regions->box.lo[0];
    int64_t low = regions->row_starts[row], high = regions->row_starts[row + 1] - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (regions->stretches[middle].end <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return &regions->stretches[low];
}
