/* Whole runs on synthetic records whose true mean drag is 1: when they stop, and how right they then are. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "dice.h"
#include "stats/stopping.h"

enum { PASS_ROWS = 16, SAMPLE_ROWS = 4, MOST_ROWS = 1000 * PASS_ROWS };

/* What is added to the drag. Times are in passages of the body, and noise is autoregressive. */
typedef struct {
    double noise, correlation_time;
    double amplitude, period;
    double lift; /* the amplitude of a lift of twice that period */
    double transient, decay_time;
    double swing_rate;     /* of the transient, which then overshoots; in radians a passage */
    double lift_transient; /* which decays as the drag's does */
    double drift;          /* in a passage */
    double offset;         /* of the whole record */
    double growth_rate;    /* of a lift that starts at 1e-3 */
    bool cannot_shed;
} Signal;

typedef struct {
    bool is_reached;
    double time, window, mean, error;
} Outcome;

static void fill(Signal signal, uint64_t *seed, int rows, double forces[][2])
{
    const double memory = signal.noise > 0 ? exp(-1 / (signal.correlation_time * PASS_ROWS)) : 0;
    const double phase = uniform(seed, 0, 2 * PI), period = signal.period * uniform(seed, 0.8, 1.2);
    double noise = normal(seed);
    for (int i = 0; i < rows; i++) {
        const double time = (double)i / PASS_ROWS;
        noise = memory * noise + sqrt(1 - memory * memory) * normal(seed);
        forces[i][0] = 1 + signal.offset + signal.drift * time + signal.noise * noise +
                       (period > 0 ? signal.amplitude * sin(phase + 2 * PI * time / period) : 0) +
                       (signal.transient != 0 ? signal.transient * exp(-time / signal.decay_time) *
                                                    cos(signal.swing_rate * time)
                                              : 0);
        forces[i][1] = signal.growth_rate > 0 ? 1e-3 * exp(signal.growth_rate * time) * sin(phase + time) : 0;
        forces[i][1] +=
            signal.lift_transient != 0 ? signal.lift_transient * exp(-time / signal.decay_time) : 0;
        forces[i][1] += signal.lift > 0 ? signal.lift * sin(PI * time / period) : 0;
    }
}

static Outcome run(Signal signal, double tolerance, int passes, uint64_t *seed)
{
    static double forces[MOST_ROWS][2];
    fill(signal, seed, passes * PASS_ROWS, forces);
    ForceRecord record = {.count = 2,
                          .pass_rows = PASS_ROWS,
                          .least_rows = signal.cannot_shed ? 0 : CONVERGENCE_FEWEST_WIDTHS * PASS_ROWS,
                          .tolerance = tolerance};
    for (int rows = SAMPLE_ROWS; rows <= passes * PASS_ROWS; rows += SAMPLE_ROWS) {
        if (!stopping_is_due(rows / SAMPLE_ROWS))
            continue;
        for (int i = 0; i < record.count; i++)
            record.forces[i] = (Series){&forces[0][i], rows, 2, 1};
        Assessment assessment;
        Error error;
        assert_int_equal(stopping_assess(&record, &assessment, &error), STATUS_OK);
        if (assessment.is_reached) {
            const double mean = series_mean(record.forces[0], record.first, rows);
            return (Outcome){true, (double)rows / PASS_ROWS, (double)(rows - record.first) / PASS_ROWS, mean,
                             assessment.error};
        }
        record.first = assessment.has_transient ? rows : record.first;
    }
    return (Outcome){0};
}

/* Shares of the trials, and means over those that stopped. */
typedef struct {
    double reached, covered, within, time, window;
} Tally;

static Tally tally_of(Signal signal, double tolerance, int passes, int trials)
{
    uint64_t seed = 1;
    Tally sum = {0};
    for (int i = 0; i < trials; i++) {
        const Outcome outcome = run(signal, tolerance, passes, &seed);
        sum.reached += outcome.is_reached;
        sum.covered += outcome.is_reached && fabs(outcome.mean - 1) <= outcome.error;
        sum.within += outcome.is_reached && fabs(outcome.mean - 1) <= tolerance;
        sum.time += outcome.time;
        sum.window += outcome.window;
    }
    const double stopped = fmax(sum.reached, 1);
    const Tally tally = {sum.reached / trials, sum.covered / stopped, sum.within / stopped,
                         sum.time / stopped, sum.window / stopped};
    printf("reached %.3f, covered %.3f, within %.3f, after %.1f with a window of %.1f\n", tally.reached,
           tally.covered, tally.within, tally.time, tally.window);
    return tally;
}

static void assert_covered(Signal signal, int trials)
{
    const Tally tally = tally_of(signal, 0.01, 400, trials);
    assert_true(tally.reached > 0.99);
    assert_true(tally.covered >= 0.92);
}

static void the_interval_at_the_stop_covers_the_mean(void **state)
{
    (void)state;
    assert_covered((Signal){.noise = 0.006, .correlation_time = 1}, 200);
    assert_covered((Signal){.noise = 0.02, .correlation_time = 1}, 100);
    assert_covered((Signal){.noise = 0.03, .correlation_time = 0.2}, 200);
    assert_covered((Signal){.amplitude = 0.1, .period = 3}, 20);
    assert_covered((Signal){.amplitude = 0.007, .period = 3}, 20);
    assert_covered((Signal){.amplitude = 0.03, .period = 12}, 10);
    assert_covered((Signal){.noise = 0.02, .correlation_time = 0.3, .amplitude = 0.05, .period = 3}, 100);
}

/* Kept in the window, this transient would take 260 passages to dilute. */
static void a_transient_is_left_out_of_the_mean(void **state)
{
    (void)state;
    const Signal plain = {.noise = 0.03, .correlation_time = 0.2};
    Signal started = plain;
    started.transient = 0.3;
    started.decay_time = 3;
    const Tally without = tally_of(plain, 0.01, 400, 100), with = tally_of(started, 0.01, 400, 100);
    assert_true(with.reached == 1 && with.covered >= 0.92);
    assert_true(with.time < without.time + 25);
    assert_true(without.window > 0.85 * without.time);
}

static void an_oscillation_does_not_hide_a_transient(void **state)
{
    (void)state;
    const Signal signal = {.amplitude = 0.05, .period = 3, .lift = 0.3, .transient = -0.07, .decay_time = 12};
    const Tally tally = tally_of(signal, 0.005, 400, 30);
    assert_true(tally.reached == 1 && tally.covered >= 0.8 && tally.time < 100);
}

/* As a cylinder's drag does at Re 100, after a change of grid. */
static void the_interval_allows_for_an_overshoot(void **state)
{
    (void)state;
    const Signal signal = {.amplitude = 0.005,
                           .period = 3,
                           .lift = 0.2,
                           .transient = -0.07,
                           .decay_time = 14,
                           .swing_rate = 0.06};
    const Tally tally = tally_of(signal, 0.015, 400, 20);
    assert_true(tally.reached == 1 && tally.covered >= 0.9);
}

static void a_steady_flow_stops_within_the_tolerance_of_its_limit(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        const double tolerance = i % 2 ? 0.01 : 0.001, decay_time = (double[]){1, 4, 16}[i / 2 % 3];
        const Signal signal = {
            .transient = i < 6 ? 0.3 : -0.03, .decay_time = decay_time, .cannot_shed = true};
        const Outcome outcome = run(signal, tolerance, 400, &seed);
        assert_true(outcome.is_reached && fabs(outcome.mean - 1) <= outcome.error &&
                    outcome.error <= 1.01 * tolerance);
        assert_true(outcome.time < 5 + 4 * decay_time * log(fabs(signal.transient) / tolerance));
    }
}

static void a_transient_of_the_lift_does_not_hold_up_a_steady_flow(void **state)
{
    (void)state;
    uint64_t seed = 1;
    const Signal signal = {.transient = 0.002, .lift_transient = 0.1, .decay_time = 3};
    const Outcome outcome = run(signal, 0.015, 400, &seed);
    assert_true(outcome.is_reached && outcome.time < 30 && fabs(outcome.mean - 1) <= outcome.error);
}

static void a_slow_drift_is_not_convergence(void **state)
{
    (void)state;
    assert_true(tally_of((Signal){.drift = 1e-3, .cannot_shed = true}, 0.01, 300, 1).reached == 0);
    assert_true(tally_of((Signal){.drift = 1e-3, .amplitude = 0.05, .period = 3}, 0.01, 100, 10).reached ==
                0);
    assert_true(
        tally_of((Signal){.drift = 1e-3, .noise = 0.002, .correlation_time = 0.2}, 0.01, 100, 40).reached <=
        0.05);
}

static void a_wake_that_is_about_to_shed_is_not_steady(void **state)
{
    (void)state;
    assert_true(tally_of((Signal){.transient = 0.3, .decay_time = 4}, 0.01, 50, 1).reached == 1);
    assert_true(
        tally_of((Signal){.transient = 0.3, .decay_time = 4, .growth_rate = 0.04}, 0.01, 50, 10).reached ==
        0);
}

static void no_drag_is_reached_only_if_it_is_quiet(void **state)
{
    (void)state;
    assert_true(
        tally_of((Signal){.offset = -1, .noise = 1e-7, .correlation_time = 0.1}, 0.01, 50, 5).reached == 1);
    assert_true(
        tally_of((Signal){.offset = -1, .noise = 0.01, .correlation_time = 0.1}, 0.01, 50, 5).reached == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_at_the_stop_covers_the_mean),
        cmocka_unit_test(a_transient_is_left_out_of_the_mean),
        cmocka_unit_test(an_oscillation_does_not_hide_a_transient),
        cmocka_unit_test(the_interval_allows_for_an_overshoot),
        cmocka_unit_test(a_steady_flow_stops_within_the_tolerance_of_its_limit),
        cmocka_unit_test(a_transient_of_the_lift_does_not_hold_up_a_steady_flow),
        cmocka_unit_test(a_slow_drift_is_not_convergence),
        cmocka_unit_test(a_wake_that_is_about_to_shed_is_not_steady),
        cmocka_unit_test(no_drag_is_reached_only_if_it_is_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
