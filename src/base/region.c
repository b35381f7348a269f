#include "base/region.h"

#include <stdlib.h>

#include "base/memory.h"

/* Consecutive boxes of a region. */
typedef struct {
    const Box *first, *end;
} Range;

void region_free(Region *region)
{
    free(region->boxes);
    *region = (Region){0};
}

static Range range_of(const Region *region)
{
    return region->count > 0 ? (Range){region->boxes, region->boxes + region->count} : (Range){0};
}

static Status append(Region *region, Box box, Error *error)
{
    if (region->count == region->capacity)
        TRY(RESERVE(region->boxes, region->capacity, region->count + 1, error));
    region->boxes[region->count++] = box;
    return STATUS_OK;
}

static Status replace(Region *result, Region made, Status status)
{
    free(result->boxes);
    *result = made;
    return status;
}

/* The band of a range that holds `position`, which may be empty. It drops the bands before that one, and
 * lowers `*next` to where the answer changes. */
static Range band_at(Range *range, int axis, int64_t position, int64_t *next)
{
    while (range->first != range->end && range->first->hi[axis] <= position)
        range->first++;
    Range band = {range->first, range->first};
    while (band.end != range->end && band.end->lo[axis] <= position)
        band.end++;
    if (range->first != range->end)
        *next = size_min(*next, band.end != band.first ? band.first->hi[axis] : band.first->lo[axis]);
    return band;
}

/* Thickens the band that starts at `earlier` in place of the last one, if they touch and are alike. */
static bool merge_bands(Region *region, int axis, int64_t earlier, int64_t last)
{
    Box *boxes = region->boxes;
    const int64_t count = region->count - last;
    if (last - earlier != count || boxes[earlier].hi[axis] != boxes[last].lo[axis])
        return false;
    for (int64_t i = 0; i < count; i++)
        for (int lower = 0; lower < axis; lower++)
            if (boxes[earlier + i].lo[lower] != boxes[last + i].lo[lower] ||
                boxes[earlier + i].hi[lower] != boxes[last + i].hi[lower])
                return false;
    for (int64_t i = 0; i < count; i++)
        boxes[earlier + i].hi[axis] = boxes[last].hi[axis];
    region->count = last;
    return true;
}

/* Sweeps along one axis, within the bands of `frame` along the higher ones. */
static Status sweep(Range a, RegionOperation operation, Range b, int axis, Box frame, Region *result,
                    Error *error)
{
    int64_t earlier = result->count;
    for (int64_t position = INT64_MIN, next; position < INT64_MAX; position = next) {
        next = INT64_MAX;
        const Range of_a = band_at(&a, axis, position, &next), of_b = band_at(&b, axis, position, &next);
        const bool has_a = of_a.first != of_a.end, has_b = of_b.first != of_b.end;
        const bool may_hold = operation == REGION_UNION          ? has_a || has_b
                              : operation == REGION_INTERSECTION ? has_a && has_b
                                                                 : has_a && !(has_b && axis == 0);
        if (!may_hold)
            continue;
        const int64_t last = result->count;
        frame.lo[axis] = position;
        frame.hi[axis] = next;
        TRY(axis > 0 ? sweep(of_a, operation, of_b, axis - 1, frame, result, error)
                     : append(result, frame, error));
        if (result->count > last && !merge_bands(result, axis, earlier, last))
            earlier = last;
    }
    return STATUS_OK;
}

Status region_combine(const Region *a, RegionOperation operation, const Region *b, Region *result,
                      Error *error)
{
    Region made = {0};
    const Status status = sweep(range_of(a), operation, range_of(b), 2, (Box){{0}, {0}}, &made, error);
    return replace(result, made, status);
}

/* This also merges the bands of a list whose order is right. */
Status region_copy(const Region *region, Region *result, Error *error)
{
    return region_combine(region, REGION_UNION, &(Region){0}, result, error);
}

Status region_of_boxes(const Box *boxes, int64_t count, Region *result, Error *error)
{
    if (count <= 1) {
        Box box = count ? *boxes : (Box){{0}, {0}};
        const Region view = region_view(&box);
        return region_copy(&view, result, error);
    }
    Region low = {0}, high = {0};
    Status status = region_of_boxes(boxes, count / 2, &low, error);
    if (status == STATUS_OK)
        status = region_of_boxes(boxes + count / 2, count - count / 2, &high, error);
    if (status == STATUS_OK)
        status = region_combine(&low, REGION_UNION, &high, result, error);
    region_free(&low);
    region_free(&high);
    return status;
}

Status region_clip(const Region *region, Box box, Region *result, Error *error)
{
    return region_sample(region, strided_box_of_box(box), result, error);
}

Status region_sample(const Region *region, StridedBox cells, Region *result, Error *error)
{
    const Box span = strided_box_span(cells);
    Region listed = {0};
    Status status = STATUS_OK;
    for (int64_t i = -1; status == STATUS_OK && region_next_within(region, span, &i);) {
        const Box indices = strided_box_within(cells, region->boxes[i]).indices;
        if (box_cells(indices) > 0)
            status = append(&listed, indices, error);
    }
    if (status == STATUS_OK)
        status = region_copy(&listed, result, error);
    region_free(&listed);
    return status;
}

void region_move(Region *region, const int64_t shift[3])
{
    for (int64_t i = 0; i < region->count; i++)
        region->boxes[i] = box_moved(region->boxes[i], shift, 1);
}

Status region_add_moved(Region *region, Box box, int axis, int64_t distance, Error *error)
{
    Region part = {0};
    int64_t shift[3] = {0};
    shift[axis] = distance;
    Status status = region_clip(region, box, &part, error);
    region_move(&part, shift);
    if (status == STATUS_OK && part.count > 0)
        status = region_combine(region, REGION_UNION, &part, region, error);
    region_free(&part);
    return status;
}

/* Adds the cells up to `length` below each along every axis, doubling the reach at each turn. */
static Status extrude(Region *region, const int64_t length[3], Error *error)
{
    Region moved = {0};
    Status status = STATUS_OK;
    for (int axis = 0; axis < 3; axis++) {
        int64_t shift[3] = {0};
        for (int64_t done = 0; done < length[axis] && status == STATUS_OK; done -= shift[axis]) {
            shift[axis] = -size_min(done + 1, length[axis] - done);
            status = RESERVE(moved.boxes, moved.capacity, region->count, error);
            for (moved.count = 0; moved.count < region->count && status == STATUS_OK; moved.count++)
                moved.boxes[moved.count] = box_moved(region->boxes[moved.count], shift, 1);
            if (status == STATUS_OK)
                status = region_combine(region, REGION_UNION, &moved, region, error);
        }
    }
    region_free(&moved);
    return status;
}

Status region_dilate(const Region *region, const int64_t reach[3], Region *result, Error *error)
{
    TRY(region_copy(region, result, error));
    region_move(result, reach);
    return extrude(result, (int64_t[]){2 * reach[0], 2 * reach[1], 2 * reach[2]}, error);
}

Status region_refine(const Region *region, const int64_t factor[3], Region *result, Error *error)
{
    TRY(region_copy(region, result, error));
    for (int64_t i = 0; i < result->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            result->boxes[i].lo[axis] *= factor[axis];
            result->boxes[i].hi[axis] *= factor[axis];
        }
    }
    return STATUS_OK;
}

Status region_coarsen(const Region *region, const int64_t factor[3], Region *result, Error *error)
{
    const int64_t far = INT64_C(1) << 32;
    const StridedBox corners = {
        {0}, {factor[0], factor[1], factor[2]}, {{-far, -far, -far}, {far, far, far}}};
    TRY(region_copy(region, result, error));
    TRY(extrude(result, (int64_t[]){factor[0] - 1, factor[1] - 1, factor[2] - 1}, error));
    return region_sample(result, corners, result, error);
}

int64_t region_cells(const Region *region)
{
    int64_t cells = 0;
    for (int64_t i = 0; i < region->count; i++)
        cells = size_sum(cells, box_cells(region->boxes[i]));
    return cells;
}

Box region_bounds(const Region *region)
{
    Box bounds = region->count > 0 ? region->boxes[0] : (Box){{0}, {0}};
    for (int64_t i = 1; i < region->count; i++)
        bounds = box_hull(bounds, region->boxes[i]);
    return bounds;
}

static bool comes_before(const Box *box, const int64_t cell[3])
{
    for (int axis = 2; axis >= 0; axis--) {
        if (box->hi[axis] <= cell[axis])
            return true;
        if (box->lo[axis] > cell[axis])
            return false;
    }
    return false;
}

/* The first box from `low` on that holds the cell or comes after it. */
static int64_t first_from(const Region *region, int64_t low, const int64_t cell[3])
{
    for (int64_t high = region->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (comes_before(&region->boxes[middle], cell))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t region_find(const Region *region, const int64_t cell[3])
{
    const int64_t index = first_from(region, 0, cell);
    return index < region->count && box_contains(region->boxes[index], cell) ? index : -1;
}

bool region_next_within(const Region *region, Box box, int64_t *index)
{
    if (box_cells(box) == 0)
        return false;
    for (*index = *index < 0 ? first_from(region, 0, box.lo) : *index + 1; *index < region->count;) {
        const Box *next = &region->boxes[*index];
        if (next->lo[2] >= box.hi[2])
            return false;
        if (box_cells(box_intersection(*next, box)) > 0)
            return true;
        if (next->lo[1] >= box.hi[1])
            *index = first_from(region, *index, (int64_t[]){box.lo[0], box.lo[1], next->hi[2]});
        else if (next->hi[1] <= box.lo[1])
            *index = first_from(region, *index, (int64_t[]){box.lo[0], box.lo[1], next->lo[2]});
        else
            ++*index;
    }
    return false;
}

int64_t region_cells_within(const Region *region, Box box)
{
    int64_t cells = 0;
    for (int64_t i = -1; region_next_within(region, box, &i);)
        cells = size_sum(cells, box_cells(box_intersection(region->boxes[i], box)));
    return cells;
}
