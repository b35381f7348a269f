/* Levels over ranks: who owns each cell, what each rank has, and how even that is. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/voxel/voxels.h"
#include "kernels/exact.h"
#include "partition/curve.h"
#include "plan/synthetic_case.h"

#define FLOW "fluid: {kinematic_viscosity: 1e-6}\nwind: {speed: 1}\nrun: {steps: 1}\n"
#define BALL                                                                                                 \
    FLOW "tunnel: {min: [-52, -44, -14], max: [80, 44, 46], faces: {zmin: wall}}\n"                          \
         "bodies: {a: {sphere: {centre: [0.3, 0.1, 0.2], diameter: 27}}}\n"

static const char *const small_cases[] = {
    BALL "grid: {cell: 1}\n",
    BALL "grid: {cell: 1, levels: 3, layers: 8, box_level: 2}\n",
    FLOW "tunnel: {min: [-200, -100], max: [300, 100], faces: {y: periodic}}\n"
         "bodies: {a: {cylinder: {centre: [0.3, 40.1], diameter: 90}}}\n"
         "grid: {cell: 1, levels: 3, layers: 8, box_level: 2}\n",
};

static const int rank_counts[] = {1, 7, 200};

static Error error;

static void assert_ok(Status status)
{
    if (status != STATUS_OK) {
        fail_msg("%s", error.message);
        abort();
    }
}

static void load(SyntheticCase *made, const char *yaml, int ranks, SplitRequest wishes)
{
    Text text = {0};
    text_append(&text, "%s", yaml);
    assert_ok(synthetic_case_parse(made, "c.yaml", &text, &error));
    assert_ok(synthetic_case_resolve(made, NULL, ranks, wishes, &error));
    text_free(&text);
}

static void for_each_small_level(void (*check)(const SyntheticCase *made, int level))
{
    for (int i = 0; i < COUNT_OF(small_cases) * COUNT_OF(rank_counts); i++) {
        SyntheticCase made = {0};
        load(&made, small_cases[i / COUNT_OF(rank_counts)], rank_counts[i % COUNT_OF(rank_counts)],
             (SplitRequest){0});
        for (int level = 0; level < made.spec->nest.levels; level++)
            check(&made, level);
        synthetic_case_free(&made);
    }
}

static void check_owners(const SyntheticCase *made, int level)
{
    const Nest *nest = &made->spec->nest;
    const Region *active = &nest->regions[level].active, *hidden = nest_hidden(nest, level);
    for (int has_hidden = 0; has_hidden < 2; has_hidden++) {
        Region cells = {0};
        int64_t all = 0;
        for (int rank = 0; rank < made->partition.ranks; rank++) {
            assert_ok(partition_cells(&made->partition, level, rank, has_hidden, &cells, &error));
            for (RegionCursor at = {0}; region_next_cell(&cells, &at); all++) {
                assert_true(region_contains(active, at.cell) ||
                            (has_hidden && region_contains(hidden, at.cell)));
                assert_int_equal(partition_owner(&made->partition, level, at.cell), rank);
            }
        }
        assert_int_equal(all, region_cells(active) + has_hidden * region_cells(hidden));
        region_free(&cells);
    }
}

static void each_cell_is_listed_by_its_owner_alone(void **state)
{
    (void)state;
    for_each_small_level(check_owners);
}

static void check_tallies(const SyntheticCase *made, int level)
{
    const Nest *nest = &made->spec->nest;
    const NestLevel *regions = &nest->regions[level];
    const Box tunnel = box_of_size(nest->grids[level].cells), bricks = bricks_of_cells(tunnel);
    Voxels voxels;
    bool *is_stored;
    Tally *found;
    assert_ok(voxels_create(made->scene, level, tunnel, &voxels, &error));
    assert_ok(ALLOCATE(is_stored, box_cells(bricks), &error));
    assert_ok(ALLOCATE(found, made->partition.ranks, &error));
    for (RegionCursor at = {0}; region_next_cell(&regions->active, &at);) {
        if (voxels.solid[box_offset(tunnel, at.cell)])
            continue;
        Tally *own = &found[partition_owner(&made->partition, level, at.cell)];
        bool *brick = &is_stored[box_offset(bricks, bricks_of_cells(box_round(at.cell, 0)).lo)];
        own->owned += region_contains(&regions->owned, at.cell);
        own->prolonged += region_contains(&regions->prolonged, at.cell);
        own->parents +=
            level > 0 && region_contains(&regions[-1].prolonged, box_doubled(box_round(at.cell, 0)).lo);
        own->bricks += !*brick;
        *brick = true;
    }
    for (int rank = 0; rank < made->partition.ranks; rank++) {
        const Tally *tally = &made->partition.tallies[level][rank];
        assert_int_equal(tally->owned, found[rank].owned);
        assert_int_equal(tally->prolonged, found[rank].prolonged);
        assert_int_equal(tally->parents, found[rank].parents);
        if (nest->levels > 1)
            assert_int_equal(tally->bricks, found[rank].bricks);
    }
    free(found);
    free(is_stored);
    voxels_free(&voxels);
}

static void tallies_are_what_the_voxels_give(void **state)
{
    (void)state;
    for_each_small_level(check_tallies);
}

/* By trying every cut. */
static int64_t least_greatest_sum(const int64_t *sums, int count, int parts)
{
    int64_t best = sums[count];
    for (int cut = 0; cut <= count && parts > 1; cut++)
        best = size_min(best, size_max(sums[count] - sums[cut], least_greatest_sum(sums, cut, parts - 1)));
    return best;
}

static void no_cut_is_better(void **state)
{
    (void)state;
    enum { MOST_ITEMS = 10, MOST_PARTS = 5 };
    for (int trial = 0; trial < 2000; trial++) {
        const int count = trial % (MOST_ITEMS + 1), parts = 1 + trial % MOST_PARTS;
        int64_t sums[MOST_ITEMS + 1] = {0}, starts[MOST_PARTS + 1], greatest = 0;
        for (int i = 0; i < count; i++)
            sums[i + 1] =
                sums[i] +
                size_max((int64_t)(scramble((uint64_t)trial * MOST_ITEMS + (uint64_t)i) % 40) - 10, 0);
        curve_cut(sums, count, parts, starts);
        assert_int_equal(starts[0], 0);
        assert_int_equal(starts[parts], count);
        for (int part = 0; part < parts; part++) {
            assert_true(starts[part] <= starts[part + 1]);
            greatest = size_max(greatest, sums[starts[part + 1]] - sums[starts[part]]);
        }
        assert_int_equal(greatest, least_greatest_sum(sums, count, parts));
    }
}

static void a_cut_leaves_no_part_idle_for_nothing(void **state)
{
    (void)state;
    int64_t starts[5];
    curve_cut((const int64_t[]){0, 1, 2, 3, 4, 5}, 5, 4, starts);
    for (int part = 0; part < 4; part++)
        assert_in_range(starts[part + 1] - starts[part], 1, 2);
}

static void the_busiest_of_512_ranks_has_under_a_tenth_more_than_the_mean(void **state)
{
    (void)state;
    enum { RANKS = 512 };
    SyntheticCase made = {0};
    load(&made,
         FLOW "tunnel: {min: [-2, -1, 0], max: [4, 1, 1.5], faces: {zmin: moving}}\n"
              "bodies: {car: {box: {min: [0, -0.2, 0.05], max: [1, 0.2, 0.33]}, rotate: [0, 2, 5]}}\n"
              "grid: {cell: 0.00390625, levels: 4, box_level: 2}\n",
         RANKS, (SplitRequest){0});
    double busiest = 0, all = 0;
    for (int level = 0; level < made.spec->nest.levels; level++) {
        int64_t most = 0;
        for (int rank = 0; rank < RANKS; rank++) {
            most = size_max(most, made.partition.tallies[level][rank].cost);
            all += ldexp((double)made.partition.tallies[level][rank].cost, -level);
        }
        busiest += ldexp((double)most, -level);
    }
    assert_true(busiest <= 1.1 * all / RANKS);
    assert_true(fabs(partition_imbalance(&made.partition) - busiest * RANKS / all) < 1e-12);

    /* Walls count: the rank with the most of them has far fewer bricks than the mean. */
    const Tally *walled = made.partition.tallies[0];
    for (const Tally *tally = walled; tally < made.partition.tallies[0] + RANKS; tally++)
        walled = tally->body_walls > walled->body_walls ? tally : walled;
    assert_true((double)walled->bricks < 0.9 * (double)partition_total(&made.partition, 0).bricks / RANKS);
    synthetic_case_free(&made);
}

static void a_sample_finds_the_volume_of_a_vast_body(void **state)
{
    (void)state;
    SyntheticCase made = {0};
    load(&made, BALL "grid: {cell: 0.00390625}\n", 3, (SplitRequest){.most_surveyed = 1 << 26});
    const double solid = (double)(nest_cells(&made.spec->nest) - partition_level_cells(&made.partition, 0));
    assert_true(made.partition.is_estimate);
    assert_true(fabs(solid / (PI / 6 * pow(27 * 256, 3)) - 1) < 0.05);
    synthetic_case_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cell_is_listed_by_its_owner_alone),
        cmocka_unit_test(tallies_are_what_the_voxels_give),
        cmocka_unit_test(no_cut_is_better),
        cmocka_unit_test(a_cut_leaves_no_part_idle_for_nothing),
        cmocka_unit_test(the_busiest_of_512_ranks_has_under_a_tenth_more_than_the_mean),
        cmocka_unit_test(a_sample_finds_the_volume_of_a_vast_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
