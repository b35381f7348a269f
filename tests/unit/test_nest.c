/* Nests grown from random marks, against the rules of nest.h worked out cell by cell. */
#include "refined_case.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dice.h"

enum { TRIALS = 150, FAR = NEST_MARGIN + 1 };

typedef struct {
    Nest nest;
    int dimensions;
    Region marks[NEST_MAX_LEVELS];
} Sample;

static Box whole(const Nest *nest, int level)
{
    return box_of_size(nest->grids[level].cells);
}

/* Many are at a face or near one, and some reach beyond it. */
static Box random_mark(uint64_t *seed, const Grid *grid, int dimensions)
{
    Box box = box_of_size(grid->cells);
    for (int axis = 0; axis < dimensions; axis++) {
        const int length = (int)grid->cells[axis];
        const int starts[] = {pick(seed, 7) - 2, length - 1 - pick(seed, 6), pick(seed, length)};
        box.lo[axis] = starts[size_min(pick(seed, 5), 2)];
        box.hi[axis] = size_max(box.lo[axis], 0) + 1 + pick(seed, pick(seed, 2) ? 3 : 48);
    }
    return box;
}

static Sample random_sample(uint64_t *seed)
{
    Sample sample = {.dimensions = 2 + (pick(seed, 3) == 0)};
    const int levels = 2 + pick(seed, sample.dimensions == 2 ? 3 : 2);
    Grid grid = {{1, 1, 1}, {{-3, 5, -0.25}}, 0.5, {[2] = {FACE_PERIODIC, FACE_PERIODIC}}};
    for (int axis = 0; axis < sample.dimensions; axis++) {
        const bool is_periodic = pick(seed, 2);
        const int most = pick(seed, 5) ? (sample.dimensions == 2 ? 160 : 64) >> (levels - 1) : 3;
        grid.faces[axis][0] = grid.faces[axis][1] = is_periodic ? FACE_PERIODIC : FACE_WALL;
        grid.cells[axis] = (int64_t)((is_periodic ? 1 : 4) + pick(seed, most)) << (levels - 1);
    }
    Error error;
    assert_int_equal(nest_create(&sample.nest, &grid, levels, sample.dimensions, &error), STATUS_OK);
    for (int level = 0; level < levels; level++) {
        Box boxes[6];
        const int count = level == 0 ? 1 + pick(seed, COUNT_OF(boxes)) : pick(seed, 3);
        for (int i = 0; i < count; i++)
            boxes[i] = random_mark(seed, &sample.nest.grids[level], sample.dimensions);
        assert_int_equal(region_of_boxes(boxes, count, &sample.marks[level], &error), STATUS_OK);
    }
    assert_int_equal(nest_complete(&sample.nest, sample.marks, &error), STATUS_OK);
    return sample;
}

static void for_each_sample(void (*check)(const Sample *))
{
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample(&seed);
        check(&sample);
        nest_free(&sample.nest);
        for (int level = 0; level < NEST_MAX_LEVELS; level++)
            region_free(&sample.marks[level]);
    }
}

/* A value for each cell of a level, for the caller to free. */
static uint8_t *new_map(Box box)
{
    uint8_t *map = calloc((size_t)box_cells(box), 1);
    assert_non_null(map);
    return map;
}

/* To the nearest cell of a region, along the furthest axis and round periodic faces, up to FAR. */
static uint8_t *distances_to(const Grid *grid, const Region *region)
{
    const Box box = box_of_size(grid->cells);
    uint8_t *map = new_map(box);
    int64_t cell[3];
    for (int64_t i = 0; i < box_cells(box); i++) {
        box_cell_at(box, i, cell);
        map[i] = region_contains(region, cell) ? 0 : FAR;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = grid->cells[axis];
        uint8_t *next = new_map(box);
        for (int64_t i = 0; i < box_cells(box); i++) {
            box_cell_at(box, i, cell);
            const int64_t middle = cell[axis];
            next[i] = map[i];
            for (int64_t at = middle - FAR; at <= middle + FAR && length > 1; at++) {
                cell[axis] = (at + FAR * length) % length;
                if (at == cell[axis] || grid->faces[axis][0] == FACE_PERIODIC)
                    next[i] =
                        (uint8_t)size_min(next[i], size_max(map[box_offset(box, cell)], llabs(at - middle)));
            }
        }
        free(map);
        map = next;
    }
    return map;
}

static bool is_covered(const Sample *sample, int level, const int64_t cell[3])
{
    return level > 0 && region_contains(&sample->nest.regions[level - 1].extent,
                                        (int64_t[]){2 * cell[0], 2 * cell[1], 2 * cell[2]});
}

static void fill_gaps_at_faces(const Grid *grid, uint8_t *map)
{
    const Box box = box_of_size(grid->cells);
    for (int axis = 0; axis < 3; axis++) {
        for (int64_t i = 0; i < box_cells(box) && grid->faces[axis][0] != FACE_PERIODIC; i++) {
            int64_t cell[3];
            box_cell_at(box, i, cell);
            cell[axis] += (cell[axis] == 0) - (cell[axis] == grid->cells[axis] - 1);
            map[i] |= map[box_offset(box, cell)];
        }
    }
}

static void check_extent(const Sample *sample, int level)
{
    const Nest *nest = &sample->nest;
    const Box box = whole(nest, level), parents = whole(nest, level + 1);
    uint8_t *to_finer = distances_to(&nest->grids[level], &nest->regions[level].covered[0]);
    uint8_t *is_wanted = new_map(parents);
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < box_cells(box); i++) {
            int64_t cell[3];
            box_cell_at(box, i, cell);
            uint8_t *parent =
                &is_wanted[box_offset(parents, (int64_t[]){cell[0] / 2, cell[1] / 2, cell[2] / 2})];
            if (pass == 0)
                *parent |= to_finer[i] <= NEST_MARGIN || region_contains(&sample->marks[level], cell);
            else
                assert_int_equal(region_contains(&nest->regions[level].extent, cell), *parent);
        }
        fill_gaps_at_faces(&nest->grids[level + 1], is_wanted);
    }
    free(is_wanted);
    free(to_finer);
}

static void check_extents(const Sample *sample)
{
    const Nest *nest = &sample->nest;
    for (int level = 0; level < nest_coarsest(nest); level++)
        check_extent(sample, level);
    int64_t volume = 0;
    for (int level = 0; level < nest_levels(nest); level++)
        volume += region_cells(&nest->regions[level].owned) << sample->dimensions * level;
    assert_int_equal(volume, box_cells(whole(nest, 0)));
}

static void each_level_is_the_least_that_holds_its_marks_and_nests_the_last(void **state)
{
    (void)state;
    for_each_sample(check_extents);
}

static int64_t hidden_cells, prolonged_cells;

static void check_level_regions(const Sample *sample, int level)
{
    const Nest *nest = &sample->nest;
    const NestLevel *own = &nest->regions[level];
    const Box box = whole(nest, level);
    uint8_t *beyond = distances_to(&nest->grids[level], &own->extent);
    uint8_t *to_owned = distances_to(&nest->grids[level], &own->owned);
    for (int64_t i = 0; i < box_cells(box); i++) {
        int64_t cell[3];
        box_cell_at(box, i, cell);
        const int depth = is_covered(sample, level, cell) ? to_owned[i] : 0;
        assert_int_equal(region_contains(&own->owned, cell),
                         beyond[i] == 0 && !is_covered(sample, level, cell));
        for (int k = 0; k <= NEST_OVERLAP + 1; k++)
            assert_int_equal(region_contains(&own->covered[k], cell), depth > k);
        assert_int_equal(region_contains(&own->restricted, cell), depth == 4);
        assert_int_equal(region_contains(&own->prolonged, cell), beyond[i] == 3 || beyond[i] == 4);
        assert_int_equal(region_contains(&own->active, cell), beyond[i] <= 4 && depth <= 4);
    }
    assert_int_equal(region_cells_within(&own->active, box), region_cells(&own->active));
    hidden_cells += region_cells(nest_hidden(nest, level));
    prolonged_cells += region_cells(&own->prolonged);
    free(beyond);
    free(to_owned);
}

static void check_regions(const Sample *sample)
{
    for (int level = 0; level < nest_levels(&sample->nest); level++)
        check_level_regions(sample, level);
}

static void each_region_lies_at_its_distance_from_the_interfaces(void **state)
{
    (void)state;
    for_each_sample(check_regions);
    assert_true(hidden_cells > 10000 && prolonged_cells > 10000);
}

static void check_idempotence(const Sample *sample)
{
    const Nest *nest = &sample->nest;
    Nest again = {0};
    Region extents[NEST_MAX_LEVELS];
    Error error;
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        extents[level] = nest->regions[level].extent;
    assert_int_equal(nest_create(&again, &nest->grids[0], nest->levels, sample->dimensions, &error),
                     STATUS_OK);
    assert_false(again.is_complete);
    for (int turn = 0; turn < 2; turn++) {
        assert_int_equal(nest_complete(&again, extents, &error), STATUS_OK);
        assert_same_nest(nest, &again);
    }
    nest_free(&again);
}

static void the_extents_of_a_nest_give_that_nest(void **state)
{
    (void)state;
    for_each_sample(check_idempotence);
}

static Vec3 random_point(const Sample *sample, uint64_t *seed)
{
    Vec3 point = {{0, 0, 0.5}};
    for (int axis = 0; axis < sample->dimensions; axis++)
        point.v[axis] = uniform(seed, 0, (double)sample->nest.grids[0].cells[axis]);
    return point;
}

static int64_t partial_shares;

/* The share is linear along an axis between kinks, so one side at least gives its slope. */
static void check_gradient(const Nest *nest, int level, Vec3 point, int axis)
{
    const double step = 1e-7;
    Vec3 gradient, ahead = point, behind = point;
    ahead.v[axis] += step;
    behind.v[axis] -= step;
    const double share = nest_share(nest, level, point, &gradient);
    const double slopes[] = {(nest_share(nest, level, ahead, NULL) - share) / step,
                             (share - nest_share(nest, level, behind, NULL)) / step};
    assert_true(fmin(fabs(slopes[0] - gradient.v[axis]), fabs(slopes[1] - gradient.v[axis])) < 1e-6);
}

static void check_share(const Nest *nest, int level, Vec3 point)
{
    const double share = nest_share(nest, level, point, NULL);
    const int64_t cell[3] = {(int64_t)point.v[0], (int64_t)point.v[1], (int64_t)point.v[2]};
    const NestLevel *own = &nest->regions[level];
    assert_true(share > -1e-15 && share < 1 + 1e-15);
    if (!region_contains(&own->active, cell) || region_contains(&own->prolonged, cell) ||
        region_contains(&own->restricted, cell))
        assert_true(share == 0);
    partial_shares += share > 0.01 && share < 0.99;
    for (int axis = 0; axis < 3; axis++) {
        check_gradient(nest, level, point, axis);
        /* It has no step where cells meet or at their centres, and repeats across periodic faces. */
        Vec3 below = point, above = point, image = point;
        below.v[axis] = round(2 * point.v[axis]) / 2 - 1e-9;
        above.v[axis] = below.v[axis] + 2e-9;
        image.v[axis] -= (double)nest->grids[level].cells[axis];
        assert_true(fabs(nest_share(nest, level, below, NULL) - nest_share(nest, level, above, NULL)) < 1e-8);
        if (nest->grids[level].faces[axis][0] == FACE_PERIODIC)
            assert_true(fabs(nest_share(nest, level, image, NULL) - share) < 1e-12);
    }
}

static void check_shares(const Sample *sample)
{
    static uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        const Vec3 point = random_point(sample, &seed);
        double sum = 0;
        for (int level = 0; level < nest_levels(&sample->nest); level++) {
            check_share(&sample->nest, level, vec3_scale(point, ldexp(1, -level)));
            sum += nest_share(&sample->nest, level, vec3_scale(point, ldexp(1, -level)), NULL);
        }
        assert_true(fabs(sum - 1) < 1e-14);
    }
}

static void shares_are_smooth_and_add_up_to_one(void **state)
{
    (void)state;
    for_each_sample(check_shares);
    assert_true(partial_shares > 1000);
}

static void check_places(const Sample *sample)
{
    static uint64_t seed = 2;
    const Nest *nest = &sample->nest;
    for (int i = 0; i < 200; i++) {
        const Vec3 point = random_point(sample, &seed);
        const int level =
            nest_level_at(nest, vec3_add(nest->grids[0].origin, vec3_scale(point, nest->grids[0].cell)));
        int64_t cell[3], again[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = (int64_t)point.v[axis] >> level;
        assert_true(region_contains(&nest->regions[level].owned, cell));
        assert_int_equal(nest_cell_of_number(nest, nest_number(nest, level, cell), again), level);
        assert_memory_equal(cell, again, sizeof cell);
    }
}

static void a_point_is_in_an_owned_cell_with_a_number_of_its_own(void **state)
{
    (void)state;
    for_each_sample(check_places);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_the_least_that_holds_its_marks_and_nests_the_last),
        cmocka_unit_test(each_region_lies_at_its_distance_from_the_interfaces),
        cmocka_unit_test(the_extents_of_a_nest_give_that_nest),
        cmocka_unit_test(shares_are_smooth_and_add_up_to_one),
        cmocka_unit_test(a_point_is_in_an_owned_cell_with_a_number_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
