#include "partition/curve.h"

#include <stdlib.h>

#include "base/memory.h"
#include "grid/grid.h"

enum { LENGTH_BITS = 24 - BRICK_SHIFT, WHOLE_ORDER = 3 * LENGTH_BITS };
_Static_assert(GRID_MAX_LENGTH == (int64_t)BRICK_SIDE << LENGTH_BITS, "the curve must fill any grid");

const Brick curve_end = {{0, 0, 1 << LENGTH_BITS}};

/* In bricks, or with a `side` of BRICK_SIDE in cells. */
static Box segment_box(Brick first, int order, int64_t side)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = first.at[axis] * side;
        box.hi[axis] = box.lo[axis] + (side << (order + 2 - axis) / 3);
    }
    return box;
}

static Brick second_half(Brick first, int order)
{
    first.at[(order - 1) % 3] += 1 << (order - 1) / 3;
    return first;
}

static Status halve_segments(const Region *bricks, Segments *segments, Error *error)
{
    Segments halves = {.order = segments->order - 1};
    TRY(ALLOCATE(halves.firsts, 2 * segments->count, error));
    for (int64_t i = 0; i < 2 * segments->count; i++) {
        const Brick whole = segments->firsts[i / 2],
                    half = i % 2 ? second_half(whole, segments->order) : whole;
        if (region_next_within(bricks, segment_box(half, halves.order, 1), &(int64_t){-1}))
            halves.firsts[halves.count++] = half;
    }
    free(segments->firsts);
    *segments = halves;
    return STATUS_OK;
}

Status curve_segments(const Region *bricks, int64_t wanted, Segments *segments, Error *error)
{
    *segments = (Segments){.count = 1, .order = WHOLE_ORDER};
    TRY(ALLOCATE(segments->firsts, 1, error));
    while (segments->count < wanted && segments->order > 0)
        TRY(halve_segments(bricks, segments, error));
    return STATUS_OK;
}

Box curve_segment_cells(const Segments *segments, int64_t index)
{
    return segment_box(segments->firsts[index], segments->order, BRICK_SIDE);
}

/* The first place, up to `count` + 1, whose sum is over `value`. */
static int64_t first_over(const int64_t *sums, int64_t count, int64_t value)
{
    int64_t low = 0;
    for (int64_t high = count + 1; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (sums[middle] <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Starts each run as early as the limit on it and the later ones allows. Returns whether they hold all. */
static bool pack_from_end(const int64_t *sums, int64_t count, int parts, int64_t limit, int64_t *starts)
{
    starts[parts] = count;
    for (int part = parts - 1; part >= 0; part--)
        starts[part] = first_over(sums, count, sums[starts[part + 1]] - limit - 1);
    return starts[0] == 0;
}

void curve_cut(const int64_t *sums, int64_t count, int parts, int64_t *starts)
{
    int64_t limit = sums[count];
    for (int64_t low = 0; low < limit;) {
        const int64_t middle = low + (limit - low) / 2;
        if (pack_from_end(sums, count, parts, middle, starts))
            limit = middle;
        else
            low = middle + 1;
    }
    pack_from_end(sums, count, parts, limit, starts);
    for (int part = 1; part < parts; part++) {
        const int64_t before = sums[starts[part - 1]],
                      share = size_divide_up(sums[count] - before, parts - part + 1);
        const int64_t even = first_over(sums, count, before + share - 1);
        const int64_t latest = first_over(sums, count, before + limit) - 1;
        starts[part] = size_max(size_max(starts[part], starts[part - 1]), size_min(even, latest));
    }
}

int curve_run_of(const Brick *cuts, int parts, Brick brick)
{
    int low = 0;
    for (int high = parts; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(brick_compare(cuts[middle], brick) <= 0 ? &low : &high) = middle;
    }
    return low;
}

/* A run is at most two segments of each order. */
typedef struct {
    Brick first, end;
    Box bounds, boxes[2 * WHOLE_ORDER];
    int count;
} Cover;

static void cover_run(Cover *cover, Brick first, int order)
{
    const Box bricks = segment_box(first, order, 1);
    const Box cells = box_intersection(segment_box(first, order, BRICK_SIDE), cover->bounds);
    const Brick last = {{(int32_t)bricks.hi[0] - 1, (int32_t)bricks.hi[1] - 1, (int32_t)bricks.hi[2] - 1}};
    if (box_cells(cells) == 0 || brick_compare(last, cover->first) < 0 ||
        brick_compare(first, cover->end) >= 0)
        return;
    if (brick_compare(first, cover->first) >= 0 && brick_compare(last, cover->end) < 0) {
        cover->boxes[cover->count++] = cells;
    } else {
        cover_run(cover, first, order - 1);
        cover_run(cover, second_half(first, order), order - 1);
    }
}

Status curve_clip(const Region *cells, Brick first, Brick end, Region *result, Error *error)
{
    Cover cover = {first, end, .bounds = region_bounds(cells)};
    cover_run(&cover, (Brick){{0}}, WHOLE_ORDER);
    Region run = {0};
    Status status = region_of_boxes(cover.boxes, cover.count, &run, error);
    if (status == STATUS_OK)
        status = region_combine(cells, REGION_INTERSECTION, &run, result, error);
    region_free(&run);
    return status;
}
