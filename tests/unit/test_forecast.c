/* What plan finds out without a device: the counts of wall cells, narrow gaps, and the warnings. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "geometry/query/gaps.h"
#include "plan/case_warnings.h"
#include "plan/synthetic_case.h"
#include "wall_model/wall_model.h"

/* A case without warnings: 1.8% of blockage, 32 cells across, and 15 widths averaged. */
static const char good_case[] =
    "fluid: {kinematic_viscosity: 0.001}\nwind: {speed: 1}\ngrid: {cell: 0.03125}\n"
    "tunnel: {min: [-4, -3.75, -3.75], max: [8, 3.75, 3.75]}\nrun: {time: 30}\n"
    "bodies: {a: {box: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5]}}}\n";

static SyntheticCase fixture_of(int ranks, const char *const *overrides)
{
    int count = 0;
    while (overrides[count])
        count++;
    SyntheticCase made = {0};
    Notes notes = {0};
    Error error;
    if (case_parse("c.yaml", good_case, strlen(good_case), overrides, count, &made.spec, &notes, &error) !=
            STATUS_OK ||
        scene_create(made.spec, &made.scene, &notes, &error) != STATUS_OK ||
        case_resolve(made.spec, scene_measures(made.scene), &made.lattice, &notes, &error) != STATUS_OK ||
        partition_create(&made.partition, NULL, made.spec, made.scene, ranks,
                         (SplitRequest){.most_surveyed = 1 << 28}, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
        abort();
    }
    return made;
}
#define FIXTURE(ranks, ...) fixture_of(ranks, (const char *const[]){__VA_ARGS__, NULL})

static void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance * expected))
        fail_msg("%g is not within %g%% of %g", value, 100 * tolerance, expected);
}

static WallRates rates_of(const Problem *problem)
{
    WallRates rates;
    Error error;
    assert_int_equal(counts_sample_walls(problem, &rates, &error), STATUS_OK);
    return rates;
}

static const DeviceTraits traits = {.lanes = 1};

/* A wall cuts the links of a layer of cells whose thickness is the sum of its normal's components: over a
 * sphere, 1.5 on average. */
static void a_sample_counts_the_walls_of_a_trillion_cells(void **state)
{
    (void)state;
    SyntheticCase fixture =
        FIXTURE(1, "grid.cell=0.0005", "bodies.a={sphere: {diameter: 4}}", "model.walls=modelled");
    const double diameter = 8000, area = PI * diameter * diameter;
    const Problem problem = synthetic_case_as_problem(&fixture);
    const WallRates rates = rates_of(&problem);
    const LevelCounts counts = counts_of(&problem, &rates, &traits, 0, 0);
    assert_true(nest_cells(&fixture.spec->nest) > 1000000000000);
    assert_near(counts.wall_cells, 1.5 * area, 0.1);
    const double depth = wall_model_band_depths(fixture.spec, fixture.scene, 0).walls;
    assert_near(depth, 2.5 * 0.37 * diameter / pow(4000, 0.2), 1e-3);
    assert_near(counts.band_cells, PI / 6 * (pow(diameter + 2 * depth, 3) - pow(diameter, 3)), 0.15);
    synthetic_case_free(&fixture);
}

static void gusts_keep_the_height_of_the_grounds_band_on_finer_cells(void **state)
{
    (void)state;
    const char *const winds[] = {"wind.turbulence={intensity: 0.1}", "wind.turbulence=none"};
    const double over_ground[][4] = {{18, 18, 9, 4.5}, {4.5, 4.5, 4.5, 4.5}};
    for (int i = 0; i < 2; i++) {
        SyntheticCase fixture =
            FIXTURE(1, winds[i], "grid.levels=4", "tunnel.faces.zmin=wall", "fluid.kinematic_viscosity=1e-7");
        assert_int_equal(nest_finest_at_inlet(&fixture.spec->nest), 3);
        for (int level = 0; level < 4; level++) {
            const BandDepths depths = wall_model_band_depths(fixture.spec, fixture.scene, level);
            assert_true(depths.walls == 4.5 && depths.ground == over_ground[i][level]);
        }
        synthetic_case_free(&fixture);
    }
}

static void each_rank_has_its_own_walls(void **state)
{
    (void)state;
    SyntheticCase fixture =
        FIXTURE(12, "grid.cell=0.125", "tunnel.faces.zmin=wall", "bodies.a.translate=[5, 2, -3]");
    const Problem problem = synthetic_case_as_problem(&fixture);
    const WallRates rates = rates_of(&problem);
    for (int rank = 0; rank < 12; rank++) {
        Voxels voxels;
        Error error;
        assert_int_equal(
            voxels_create(fixture.scene, 0, split_box(&fixture.partition.split, rank), &voxels, &error),
            STATUS_OK);
        assert_near(counts_of(&problem, &rates, &traits, 0, rank).wall_cells, (double)voxels.cut_count, 0.03);
        voxels_free(&voxels);
    }
    synthetic_case_free(&fixture);
}

static Gaps gaps_of(SyntheticCase fixture)
{
    Gaps gaps;
    Error error;
    assert_int_equal(gaps_measure(fixture.scene, &gaps, &error), STATUS_OK);
    synthetic_case_free(&fixture);
    return gaps;
}

static void a_gap_is_found_though_no_cell_is_in_it(void **state)
{
    (void)state;
    const Gaps gaps = gaps_of(FIXTURE(1, "bodies.b={box: {min: [-0.5, 0.51, -0.5], max: [0.5, 1.51, 0.5]}}"));
    assert_near(gaps.share, 1.0 / 6, 0.3);
    assert_near(gaps.width, 0.01, 0.01);
    assert_near(gaps.place.v[1], 0.505, 0.01);
    assert_int_equal(gaps.surfaces[0] + gaps.surfaces[1], 2 * SURFACE_FIRST_BODY + 1);
    assert_int_equal(
        gaps_of(FIXTURE(1, "tunnel.faces.zmin=wall", "bodies.a.translate=[0, 0, -3.24]")).surfaces[1], 4);
}

static void what_is_thin_or_touches_or_is_far_is_no_gap(void **state)
{
    (void)state;
    static const char *const others[] = {
        "bodies.b={box: {min: [-0.5, 0.6, -0.5], max: [0.5, 0.61, 0.5]}}",
        "bodies.b={box: {min: [-0.5, 0.5, -0.5], max: [0.5, 1.5, 0.5]}}",
        "bodies.b={box: {min: [-0.2, 0.49, -0.2], max: [0.2, 1.5, 0.2]}}",
    };
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_true(gaps_of(FIXTURE(1, others[i])).share == 0);
}

static void a_mesh_has_gaps_only_outside_itself(void **state)
{
    (void)state;
    char path[] = "/tmp/squall-gaps-XXXXXX", body[128];
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    for (int corner = 0; corner < 8; corner++)
        fprintf(file, "v %d %g %d\n", corner & 1, 0.01 * (corner >> 1 & 1), corner >> 2);
    fputs("f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n", file);
    fclose(file);
    snprintf(body, sizeof body, "bodies={a: {mesh: %s}, b: {mesh: %s, translate: [0, 1, 0]}}", path, path);
    const Gaps apart = gaps_of(FIXTURE(1, body)),
               near = gaps_of(FIXTURE(1, body, "bodies.b.translate=[0, 0.02, 0]"));
    unlink(path);
    assert_true(apart.share == 0);
    assert_near(near.width, 0.01, 0.01);
}

static void each_fault_gets_its_own_warning(void **state)
{
    (void)state;
    static const struct {
        const char *words, *overrides[4];
    } cases[] = {
        {NULL, {NULL}},
        {"blockage is 7.1%", {"bodies.a.scale=2", "run.time=60", "bodies.a.translate=[1, 0, 0]"}},
        {"blockage is 7.5%",
         {"bodies.a.box={min: [-3, -0.35, -0.35], max: [3, 0.35, 0.35]}", "tunnel.turntable=90",
          "run.time=60"}},
        {NULL, {"bodies.a.scale=2", "run.time=60", "tunnel.faces.x=periodic"}},
        {"is only 0.5 m from the inlet", {"tunnel.min=[-1, -3.75, -3.75]"}},
        {"is cut by the outlet", {"tunnel.max=[0.25, 3.75, 3.75]"}},
        {"0.03 m between body", {"bodies.b={box: {min: [-0.5, 0.53, -0.5], max: [0.5, 1.53, 0.5]}}"}},
        {"only 8 of them across", {"grid.cell=0.125", "fluid.kinematic_viscosity=0.01"}},
        {"it is 2.5 of them thick", {"fluid.kinematic_viscosity=2.5e-4"}},
        {"start.noise is 0", {"start.noise=0"}},
        {"96 of them long", {"bodies.a.box.max=[2.5, 0.5, 0.5]", "fluid.kinematic_viscosity=1e-6"}},
        {"too coarse for resolved walls", {"model.walls=resolved", "fluid.kinematic_viscosity=1e-6"}},
        {"Mach 0.58", {"wind.speed=200", "fluid.kinematic_viscosity=0.2"}},
        {NULL, {"wind.speed=200", "fluid.kinematic_viscosity=0.2", "fluid.density=998"}},
        {"goes 3 body widths", {"run.average_from=27"}},
        {NULL, {"run.average_from=27", "fluid.kinematic_viscosity=0.01"}},
        {"goes 3 body widths",
         {"run.average_from=27", "fluid.kinematic_viscosity=0.01", "bodies.a.box.max=[0.5, 2, 0.5]"}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        SyntheticCase fixture = fixture_of(1, cases[i].overrides);
        Notes notes = {0};
        Error error;
        const Problem problem = synthetic_case_as_problem(&fixture);
        assert_int_equal(case_warnings_of_answer(&problem, &notes, &error), STATUS_OK);
        if (notes.count != (cases[i].words != NULL) ||
            (notes.count && !strstr(notes.items[0].text, cases[i].words)))
            fail_msg("case %d has %d warnings: %s", i, notes.count, notes.items[0].text);
        synthetic_case_free(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_counts_the_walls_of_a_trillion_cells),
        cmocka_unit_test(gusts_keep_the_height_of_the_grounds_band_on_finer_cells),
        cmocka_unit_test(each_rank_has_its_own_walls),
        cmocka_unit_test(a_gap_is_found_though_no_cell_is_in_it),
        cmocka_unit_test(what_is_thin_or_touches_or_is_far_is_no_gap),
        cmocka_unit_test(a_mesh_has_gaps_only_outside_itself),
        cmocka_unit_test(each_fault_gets_its_own_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
