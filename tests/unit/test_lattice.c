/* From SI to lattice units, and the defaults that depend on them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "case/lattice.h"

/* 40 x 20 x 10 cells. At this Mach number the fastest speed is 0.1 cells a step, so a step is 1 ms. */
static const char tunnel[] = "wind: {speed: 10}\n"
                             "fluid: {kinematic_viscosity: 0.05}\n"
                             "tunnel: {min: [0, 0, 0], max: [4, 2, 1]}\n"
                             "grid: {cell: 0.1}\n"
                             "model: {mach: 0.17320508075688773}\n"
                             "run: {time: 1}\n";
#define BALL "bodies.ball.sphere.diameter=1"
#define PLANE "tunnel={min: [0, 0], max: [4, 2]}"

typedef struct {
    Status status;
    Error error;
    Notes notes;
    Lattice lattice;
    double length, area, every, average_from, noise;
    int64_t coarse_grids;
    WallKind walls;
    double transition, roughness[7]; /* of the first body, and by surface */
} Outcome;

static Outcome resolve(BodyMeasures bodies, const char *const *overrides)
{
    int count = 0;
    while (overrides[count])
        count++;
    Outcome outcome = {0};
    Case *spec;
    assert_int_equal(
        case_parse("c.yaml", tunnel, strlen(tunnel), overrides, count, &spec, &outcome.notes, &outcome.error),
        STATUS_OK);
    outcome.status = case_resolve(spec, bodies, &outcome.lattice, &outcome.notes, &outcome.error);
    outcome.length = spec->reference.length;
    outcome.area = spec->reference.area;
    outcome.every = spec->output.every;
    outcome.average_from = spec->run.average_from;
    outcome.noise = spec->start.noise;
    outcome.coarse_grids = spec->start.coarse_grids;
    outcome.walls = spec->model.walls;
    outcome.transition = spec->body_count > 0 ? case_transition(spec, 0) : 0;
    for (int surface = 0; surface < 6 + (spec->body_count > 0); surface++)
        outcome.roughness[surface] = case_surface_roughness(spec, surface);
    case_destroy(spec);
    return outcome;
}

#define MEASURED(length, area, fastest, ...)                                                                 \
    resolve((BodyMeasures){length, area, .fastest_surface = fastest},                                        \
            (const char *const[]){__VA_ARGS__, NULL})
#define RESOLVE(...) MEASURED(0, 0, 0, __VA_ARGS__)
#define assert_near(value, expected) assert_true(is_near(value, expected))

static bool is_near(double value, double expected)
{
    return fabs(value - expected) <= 1e-12 * fabs(expected);
}

static void assert_one_note(const Outcome *outcome, NoteKind kind, const char *words)
{
    assert_int_equal(outcome->notes.count, 1);
    assert_int_equal(outcome->notes.items[0].kind, kind);
    assert_non_null(strstr(outcome->notes.items[0].text, words));
}

static void units_follow_from_cell_and_mach(void **state)
{
    (void)state;
    const Outcome outcome = RESOLVE("fluid.acceleration=[0, 0, -10]");
    assert_near(outcome.lattice.time_step, 0.001);
    assert_near(outcome.lattice.speed_unit, 100.0);
    assert_near(outcome.lattice.wind_speed, 0.1);
    assert_near(outcome.lattice.viscosity, 0.005);
    assert_near(outcome.lattice.acceleration.v[2], -1e-4);
    assert_int_equal(outcome.notes.count, 0);
}

static void the_fastest_imposed_speed_sets_the_step(void **state)
{
    (void)state;
    assert_near(RESOLVE("wind.profile=parabolic", "tunnel.faces={y: wall, z: wall}").lattice.speed_unit,
                225.0);
    assert_near(RESOLVE("wind.profile={power: 0.5, height: 0.25}").lattice.speed_unit, 200.0);
    assert_near(RESOLVE("wind.profile={power: 0.5, height: 100}").lattice.speed_unit, 100.0);
    assert_near(RESOLVE("tunnel.faces.zmax.moving=[30, 40, 0]").lattice.speed_unit, 500.0);
    assert_near(MEASURED(1, 1, 70, BALL).lattice.speed_unit, 700.0);
}

static void times_become_whole_steps(void **state)
{
    (void)state;
    assert_int_equal(RESOLVE("run.time=1.0000000001").lattice.steps, 1000);
    assert_int_equal(RESOLVE("run.time=1.0001").lattice.steps, 1001);
    assert_int_equal(RESOLVE("run.time=1e-20").lattice.steps, 1);
    assert_int_equal(RESOLVE("output.every=0.0029").lattice.row_steps, 3);
    assert_int_equal(RESOLVE("output.every=1e-9").lattice.row_steps, 1);
    assert_near(RESOLVE(NULL).every, 0.008);
    assert_int_equal(MEASURED(1, 1, 0, BALL).lattice.row_steps, 2);
    const Outcome endless = RESOLVE("run.time=1e10");
    assert_int_equal(endless.status, STATUS_BAD_INPUT);
    assert_non_null(strstr(endless.error.message, "c.yaml: run.time"));
}

static void the_subgrid_model_is_off_where_the_grid_resolves_the_flow(void **state)
{
    (void)state;
    assert_true(RESOLVE("fluid.kinematic_viscosity=0.02").lattice.smagorinsky == 0);
    assert_true(RESOLVE("fluid.kinematic_viscosity=0.0199").lattice.smagorinsky == 0.1);
    assert_true(RESOLVE("fluid={}", "model.smagorinsky=0").lattice.smagorinsky == 0);
    assert_true(RESOLVE("model.smagorinsky=0.17").lattice.smagorinsky == 0.17);
}

static void references_come_from_the_bodies_or_the_tunnel(void **state)
{
    (void)state;
    Outcome outcome = MEASURED(1.5, 0.25, 0, BALL);
    assert_true(outcome.length == 1.5 && outcome.area == 0.25 && outcome.notes.count == 0);
    outcome = MEASURED(1.5, 0.25, 0, BALL, "reference={length: 3, area: 7}");
    assert_true(outcome.length == 3 && outcome.area == 7);
    outcome = RESOLVE(NULL);
    assert_true(outcome.length == 4 && outcome.area == 2);
    assert_true(RESOLVE("tunnel={min: [0, 0], max: [4, 3]}").area == 3);

    outcome = MEASURED(1e-17, 0.25, 0, BALL);
    assert_true(outcome.length == 0.5);
    assert_one_note(&outcome, NOTE_NOTICE, "no extent along x");
    outcome = MEASURED(0.5, 0, 0, BALL);
    assert_true(outcome.area == 0.25);
    assert_one_note(&outcome, NOTE_NOTICE, "no frontal area");
    assert_true(MEASURED(0.5, 0, 0, BALL, PLANE).area == 0.5);
    assert_true(MEASURED(0, 0.25, 0, BALL, PLANE).length == 0.25);
}

static void only_walls_in_an_inflow_are_ramped(void **state)
{
    (void)state;
    const int crossings = 139; /* 4 x 20 cells x sqrt(3) */
    assert_int_equal(RESOLVE(BALL).lattice.ramp_steps, crossings);
    assert_int_equal(RESOLVE("tunnel.faces.zmin=wall").lattice.ramp_steps, crossings);
    assert_int_equal(RESOLVE("tunnel.faces.zmin=moving").lattice.ramp_steps, crossings);
    assert_int_equal(RESOLVE(NULL).lattice.ramp_steps, 0);
    assert_int_equal(RESOLVE(BALL, "start=rest").lattice.ramp_steps, 0);
    assert_int_equal(RESOLVE(BALL, "tunnel.faces.x=periodic").lattice.ramp_steps, 0);
}

static void averages_begin_after_half_the_run_and_the_ramp(void **state)
{
    (void)state;
    assert_near(MEASURED(1, 1, 0, BALL).average_from, 0.5);
    assert_int_equal(RESOLVE("run.average_from=0.3").lattice.average_from, 300);
    assert_int_equal(RESOLVE("run.steps=1").lattice.average_from, 0);
    Outcome outcome = MEASURED(1, 1, 0, BALL, "run.steps=140");
    assert_true(outcome.lattice.average_from == 139 && outcome.notes.count == 0);
    outcome = MEASURED(1, 1, 0, BALL, "run.steps=139");
    assert_int_equal(outcome.lattice.average_from, 69);
    assert_one_note(&outcome, NOTE_WARNING, "gentle start");
    outcome = RESOLVE("run.average_from=0.5", "run.steps=20");
    assert_int_equal(outcome.lattice.average_from, 10);
    assert_one_note(&outcome, NOTE_WARNING, "ends before run.average_from");
}

static void inaccurate_settings_are_warned_of(void **state)
{
    (void)state;
    Outcome outcome = RESOLVE("model.mach=0.31");
    assert_one_note(&outcome, NOTE_WARNING, "compressible");
    outcome = RESOLVE("fluid.kinematic_viscosity=10");
    assert_one_note(&outcome, NOTE_DOUBT, "lower model.mach to 0.057");
    assert_int_equal(RESOLVE("fluid.kinematic_viscosity=10", "model.mach=0.057").notes.count, 0);
}

static void the_default_step_is_short_enough_for_viscosity_and_blockage(void **state)
{
    (void)state;
    assert_near(RESOLVE("model.mach=auto").lattice.wind_speed, 0.1 / sqrt(3));
    for (const char *const *viscous =
             (const char *const[]){"fluid.kinematic_viscosity=10", "fluid.kinematic_viscosity=777", NULL};
         *viscous; viscous++) {
        const Outcome outcome = RESOLVE("model.mach=auto", *viscous);
        const double relaxation_time = 0.5 + 3 * outcome.lattice.viscosity;
        assert_true(relaxation_time > 1.4 && relaxation_time <= 1.5);
        assert_one_note(&outcome, NOTE_NOTICE, "too viscous");
    }
    const Outcome orifice = resolve((BodyMeasures){1, 1.6, .blocking_area = 1.6},
                                    (const char *const[]){BALL, "model.mach=auto", NULL});
    assert_true(fabs(orifice.lattice.wind_speed * sqrt(3) - 0.03) < 0.0011);
}

static void noise_is_on_wherever_the_flow_may_be_unstable(void **state)
{
    (void)state;
    assert_true(MEASURED(1, 1, 0, BALL).noise == 0.01);
    assert_true(MEASURED(1, 1, 0, BALL, "reference.length=1e-6").noise == 0.01);
    assert_true(MEASURED(1, 1, 0, BALL, "start.noise=0").noise == 0);
    assert_true(MEASURED(0.1, 1, 0, BALL).noise == 0);
    assert_true(RESOLVE("fluid={}").noise == 0);
    assert_true(RESOLVE("fluid={}", "tunnel.faces={x: periodic, y: wall}").noise == 0.01);
    assert_true(RESOLVE("tunnel.faces={x: periodic, y: wall}").noise == 0);
}

static void the_floor_takes_the_roughness_of_the_wind(void **state)
{
    (void)state;
#define ROUGH_WIND "wind.profile={roughness: 0.01, height: 1}", "tunnel.faces={y: wall, z: wall}"
    const Outcome outcome = MEASURED(1, 1, 0, BALL, ROUGH_WIND);
    for (int surface = 0; surface < 7; surface++)
        assert_true(outcome.roughness[surface] == (surface == 4 ? 0.01 : 0));
    assert_true(outcome.walls == WALLS_MODELLED && outcome.transition == CASE_NO_TRANSITION);
    assert_true(RESOLVE(ROUGH_WIND, PLANE, "tunnel.faces.y=wall").roughness[2] == 0.01);
    assert_true(RESOLVE(ROUGH_WIND, "tunnel.roughness=0.02").roughness[4] == 0.02);
    assert_int_equal(RESOLVE(ROUGH_WIND, "tunnel.roughness=0").walls, WALLS_RESOLVED);
    assert_true(RESOLVE(ROUGH_WIND, "tunnel.faces.z=slip").roughness[4] == 0);
    assert_true(RESOLVE(ROUGH_WIND, "model.walls=resolved").roughness[4] == 0);
}

static void rough_and_frictionless_bodies_have_no_laminar_part(void **state)
{
    (void)state;
    Outcome outcome = MEASURED(1, 1, 0, BALL, "bodies.ball.roughness=0.001", "model.transition=3e5");
    assert_true(outcome.walls == WALLS_MODELLED && outcome.transition == 0 && outcome.roughness[6] == 0.001);
    outcome = MEASURED(1, 1, 0, BALL, "fluid={}", "model.walls=frictionless");
    assert_true(outcome.walls == WALLS_FRICTIONLESS && outcome.transition == 0);
    assert_int_equal(MEASURED(1, 1, 0, BALL, "bodies.ball.roughness=0.2").status, STATUS_BAD_INPUT);
}

static const Bounds ball = {{{1, 0.5, 0}}, {{2, 1.5, 1}}};
#define SEQUENCED(...)                                                                                       \
    resolve((BodyMeasures){1, 0.8, .bounds = &ball},                                                         \
            (const char *const[]){BALL, "grid.cell=0.025", "run.time=10", __VA_ARGS__, NULL})

static void only_a_start_of_no_interest_is_sequenced_unasked(void **state)
{
    (void)state;
    const Outcome outcome = SEQUENCED("run.tolerance=0.01");
    assert_true(outcome.coarse_grids == 2 && outcome.lattice.ramp_steps == 0);
    assert_int_equal(SEQUENCED("run.average_from=auto").coarse_grids, 2);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "run.average_from=2").coarse_grids, 2);
    assert_int_equal(SEQUENCED("run.average_from=2").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "run.average_from=0.1").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "run.steps=5000").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "start=rest").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "start=taylor-green").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "start.from=old.out").coarse_grids, 0);
    assert_int_equal(SEQUENCED("run.tolerance=0.01", "output.fields.film.every=1").coarse_grids, 0);
    assert_int_equal(SEQUENCED("start.coarse_grids=1", "start.flow=rest").coarse_grids, 1);
}

static void coarse_grids_need_cells_across_the_body_and_a_tunnel_that_fits(void **state)
{
    (void)state;
    assert_int_equal(SEQUENCED("start.coarse_grids=4").coarse_grids, 2);
    assert_int_equal(SEQUENCED("start.coarse_grids=4", "grid.cell=0.05").coarse_grids, 1);
    assert_int_equal(SEQUENCED("start.coarse_grids=1", "grid.cell=0.04").coarse_grids, 1);
    const Outcome odd = SEQUENCED("start.coarse_grids=1", "grid.cell=0.04", "tunnel.faces.z=wall");
    assert_true(odd.coarse_grids == 0 && odd.lattice.ramp_steps > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_follow_from_cell_and_mach),
        cmocka_unit_test(the_fastest_imposed_speed_sets_the_step),
        cmocka_unit_test(times_become_whole_steps),
        cmocka_unit_test(the_subgrid_model_is_off_where_the_grid_resolves_the_flow),
        cmocka_unit_test(references_come_from_the_bodies_or_the_tunnel),
        cmocka_unit_test(only_walls_in_an_inflow_are_ramped),
        cmocka_unit_test(averages_begin_after_half_the_run_and_the_ramp),
        cmocka_unit_test(inaccurate_settings_are_warned_of),
        cmocka_unit_test(the_default_step_is_short_enough_for_viscosity_and_blockage),
        cmocka_unit_test(noise_is_on_wherever_the_flow_may_be_unstable),
        cmocka_unit_test(the_floor_takes_the_roughness_of_the_wind),
        cmocka_unit_test(rough_and_frictionless_bodies_have_no_laminar_part),
        cmocka_unit_test(only_a_start_of_no_interest_is_sequenced_unasked),
        cmocka_unit_test(coarse_grids_need_cells_across_the_body_and_a_tunnel_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
