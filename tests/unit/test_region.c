/* Regions against a dense bitmap. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/region.h"
#include "dice.h"

enum { REACH = 16, SIDE = 2 * REACH, CELLS = SIDE * SIDE * SIDE, TRIALS = 150, MOST_BOXES = 12 };
static const Box world = {{-REACH, -REACH, -REACH}, {REACH, REACH, REACH}};

typedef struct {
    bool has[CELLS];
} Bitmap;

static Error error;
#define OK(call) assert_int_equal(call, STATUS_OK)

/* For `for (int64_t i = 0, cell[3]; next_cell(box, &i, cell);)`. */
static bool next_cell(Box box, int64_t *count, int64_t cell[3])
{
    if (*count == 0)
        memcpy(cell, box.lo, sizeof box.lo);
    for (int axis = 0; axis < 3 && *count > 0 && ++cell[axis] == box.hi[axis]; axis++)
        cell[axis] = box.lo[axis];
    return (*count)++ < box_cells(box);
}

static bool has(const Bitmap *bitmap, const int64_t cell[3])
{
    return box_contains(world, cell) && bitmap->has[box_offset(world, cell)];
}

static void paint(Bitmap *bitmap, Box box)
{
    for (int64_t i = 0, cell[3]; next_cell(box, &i, cell);)
        bitmap->has[box_offset(world, cell)] = true;
}

/* Within 5 cells of the origin. Some are empty. */
static Box random_box(uint64_t *seed)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = pick(seed, 10) - 5;
        box.hi[axis] = size_min(box.lo[axis] + pick(seed, 9) - (pick(seed, 9) == 0), 5);
    }
    return box;
}

/* Whether a cell, its row or its layer is like the one before. */
static bool is_like_last(const Bitmap *bitmap, const int64_t first[3], int axis)
{
    const int64_t stride = axis == 0 ? 1 : axis == 1 ? SIDE : SIDE * SIDE;
    const bool *part = &bitmap->has[box_offset(world, first) / stride * stride];
    return first[axis] > -REACH && first[axis] < REACH && memcmp(part, part - stride, (size_t)stride) == 0;
}

/* A set has one list: each box goes on along x, y and z while cells, rows and layers are alike. */
static void assert_is(const Region *region, const Bitmap *bitmap)
{
    int64_t count = 0;
    for (int64_t i = 0, cell[3]; next_cell(world, &i, cell);) {
        if (!has(bitmap, cell) || is_like_last(bitmap, cell, 0) || is_like_last(bitmap, cell, 1) ||
            is_like_last(bitmap, cell, 2))
            continue;
        Box box = box_round(cell, 0);
        for (int axis = 0; axis < 3; axis++) {
            int64_t next[3] = {cell[0], cell[1], cell[2]};
            for (next[axis]++; is_like_last(bitmap, next, axis); next[axis]++)
                box.hi[axis]++;
        }
        assert_true(count < region->count);
        assert_memory_equal(&region->boxes[count++], &box, sizeof box);
    }
    assert_int_equal(region->count, count);
}

static Region random_region(uint64_t *seed, Bitmap *bitmap)
{
    Box boxes[MOST_BOXES];
    const int count = pick(seed, MOST_BOXES + 1);
    memset(bitmap, 0, sizeof *bitmap);
    for (int i = 0; i < count; i++)
        paint(bitmap, boxes[i] = random_box(seed));
    Region region = {0};
    OK(region_of_boxes(boxes, count, &region, &error));
    assert_is(&region, bitmap);
    return region;
}

static void regions_combine(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        Bitmap in_a, in_b, expected;
        Region a = random_region(&seed, &in_a), b = random_region(&seed, &in_b), other = {0};
        const RegionOperation operation = (RegionOperation)(trial % 3);
        for (int i = 0; i < CELLS; i++)
            expected.has[i] = operation == REGION_UNION
                                  ? in_a.has[i] || in_b.has[i]
                                  : in_a.has[i] && in_b.has[i] == (operation == REGION_INTERSECTION);
        Region *result = (Region *[]){&a, &b, &other}[trial / 3 % 3];
        OK(region_combine(&a, operation, &b, result, &error));
        assert_is(result, &expected);
        region_free(&a);
        region_free(&b);
        region_free(&other);
    }
}

typedef enum { COPY, CLIP, MOVE, DILATE, REFINE, COARSEN, SAMPLE, CHANGES } Change;

/* The cells that one becomes. */
static Box image_of(Change change, const int64_t cell[3], StridedBox by)
{
    Box image = box_round(cell, 0);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t at = cell[axis], step = by.step[axis], from_origin = at - by.origin[axis];
        const int64_t first[CHANGES] = {at,
                                        at,
                                        at + by.origin[axis],
                                        at - (step - 1),
                                        at * step,
                                        (at + REACH * step) / step - REACH,
                                        from_origin / step},
                      length[CHANGES] = {1, 1, 1, 2 * step - 1, step, 1, from_origin % step == 0};
        image.lo[axis] = first[change];
        image.hi[axis] = first[change] + length[change];
    }
    return change == CLIP || change == SAMPLE ? box_intersection(image, by.indices) : image;
}

static void apply(Change change, const Region *region, StridedBox by, Region *result)
{
    const int64_t *step = by.step;
    OK(change == CLIP ? region_clip(region, by.indices, result, &error)
       : change == DILATE
           ? region_dilate(region, (int64_t[]){step[0] - 1, step[1] - 1, step[2] - 1}, result, &error)
       : change == REFINE  ? region_refine(region, step, result, &error)
       : change == COARSEN ? region_coarsen(region, step, result, &error)
       : change == SAMPLE  ? region_sample(region, by, result, &error)
                           : region_copy(region, result, &error));
    if (change == MOVE)
        region_move(result, by.origin);
}

static void regions_change_cell_by_cell(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 4 * TRIALS; trial++) {
        const Change change = (Change)(trial % CHANGES);
        Bitmap given, expected = {{0}};
        Region region = random_region(&seed, &given), other = {0}, *result = trial % 2 ? &region : &other;
        StridedBox by = {.indices = box_hull(random_box(&seed), random_box(&seed))};
        for (int axis = 0; axis < 3; axis++) {
            by.origin[axis] = pick(&seed, 7) - 3;
            by.step[axis] = 1 + pick(&seed, change == DILATE || change == COARSEN ? 6 : 3);
        }
        for (int64_t i = 0, cell[3]; next_cell(world, &i, cell);)
            if (has(&given, cell))
                paint(&expected, image_of(change, cell, by));
        apply(change, &region, by, result);
        assert_is(result, &expected);
        region_free(&region);
        region_free(&other);
    }
}

static void assert_box_is_searched(const Region *region, const Bitmap *bitmap, Box box)
{
    int64_t cells = 0, next = -1;
    for (int64_t i = 0, cell[3]; next_cell(box, &i, cell);)
        cells += has(bitmap, cell);
    assert_int_equal(region_cells_within(region, box), cells);
    for (int64_t i = 0; i < region->count; i++)
        if (box_cells(box_intersection(region->boxes[i], box)) > 0)
            assert_true(region_next_within(region, box, &next) && next == i);
    assert_false(region_next_within(region, box, &next));
}

static void regions_answer_questions(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        Bitmap bitmap, visited = {{0}};
        Region region = random_region(&seed, &bitmap);
        Box bounds = {{0}, {0}};
        int64_t cells = 0;
        for (int64_t i = 0, cell[3]; next_cell(world, &i, cell);) {
            const int64_t index = region_find(&region, cell);
            assert_true(has(&bitmap, cell) ? index >= 0 && box_contains(region.boxes[index], cell)
                                           : index == -1);
            if (has(&bitmap, cell))
                bounds = cells++ ? box_hull(bounds, box_round(cell, 0)) : box_round(cell, 0);
        }
        const Box found = region_bounds(&region);
        assert_memory_equal(&found, &bounds, sizeof bounds);
        assert_int_equal(region_cells(&region), cells);
        for (RegionCursor at = {0}; region_next_cell(&region, &at); cells--)
            paint(&visited, box_round(at.cell, 0));
        assert_int_equal(cells, 0);
        assert_memory_equal(&visited, &bitmap, sizeof bitmap);
        for (int i = 0; i < 20; i++)
            assert_box_is_searched(&region, &bitmap, random_box(&seed));
        region_free(&region);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(regions_combine),
                                       cmocka_unit_test(regions_change_cell_by_cell),
                                       cmocka_unit_test(regions_answer_questions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
