/* Verdicts on series whose nature is known, and orders of grids whose law is. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/vector.h"
#include "dice.h"
#include "stats/convergence.h"
#include "stats/richardson.h"

enum { ROWS = 400, TRIALS = 100, PHASES = 8 };

/* A level of 1 and what is added to it; times are shares of the window. Noise is autoregressive. */
typedef struct {
    double drift, transient, decay_time;
    double amplitude, periods, growth_rate, phase_wander;
    double noise, correlation_time;
} Signal;

static Finding judge(const double *values, int count, double passes, double against)
{
    Finding finding;
    Error error;
    assert_int_equal(convergence_judge((Series){values, count, 1, 1}, (Yardstick){passes, 2, against, 0},
                                       &finding, &error),
                     STATUS_OK);
    return finding;
}

static Finding judge_signal(Signal signal, uint64_t *seed)
{
    double values[ROWS], noise = normal(seed), phase = uniform(seed, 0, 2 * PI);
    const double memory = signal.noise > 0 ? exp(-1 / (signal.correlation_time * ROWS)) : 0;
    const double periods = signal.periods * uniform(seed, 0.9, 1.1);
    for (int i = 0; i < ROWS; i++) {
        const double time = (double)i / ROWS;
        noise = memory * noise + sqrt(1 - memory * memory) * normal(seed);
        phase += 2 * PI * periods / ROWS + signal.phase_wander * normal(seed);
        values[i] = 1 + signal.drift * time + signal.noise * noise +
                    signal.amplitude * exp(signal.growth_rate * time) * (sin(phase) + 0.2 * sin(2 * phase)) +
                    (signal.transient != 0 ? signal.transient * exp(-time / signal.decay_time) : 0);
    }
    return judge(values, ROWS, 20, 1e-3);
}

/* The percentage of trials with a behaviour from `first` to `last`. */
static int percent_between(Signal signal, Behaviour first, Behaviour last)
{
    uint64_t seed = 1;
    const int trials = signal.noise > 1e-3 ? TRIALS : signal.amplitude > 0 ? PHASES : 1;
    int count = 0;
    for (int trial = 0; trial < trials; trial++) {
        const Behaviour behaviour = judge_signal(signal, &seed).behaviour;
        count += behaviour >= first && behaviour <= last;
    }
    return 100 * count / trials;
}

static int percent_of(Signal signal, Behaviour behaviour)
{
    return percent_between(signal, behaviour, behaviour);
}

static void steady_flows_are_told_from_those_that_creep(void **state)
{
    (void)state;
    assert_int_equal(percent_of((Signal){0}, BEHAVIOUR_STEADY), 100);
    assert_int_equal(percent_of((Signal){.noise = 1e-6, .correlation_time = 1e-3}, BEHAVIOUR_STEADY), 100);
    assert_int_equal(percent_of((Signal){.transient = 1e-3, .decay_time = 0.3}, BEHAVIOUR_STEADY), 100);
    assert_int_equal(
        percent_of((Signal){.amplitude = 3e-3, .periods = 20, .growth_rate = -4}, BEHAVIOUR_STEADY), 100);
    assert_int_equal(
        percent_of((Signal){.transient = 0.1, .decay_time = 0.1, .amplitude = 1e-3, .periods = 1.5},
                   BEHAVIOUR_DRIFTING),
        100);
    assert_int_equal(percent_of((Signal){.transient = 0.01, .decay_time = 0.2}, BEHAVIOUR_STEADY), 100);
    assert_int_equal(percent_of((Signal){.drift = -0.008}, BEHAVIOUR_DRIFTING), 100);
    assert_int_equal(percent_of((Signal){.transient = 0.03, .decay_time = 0.3}, BEHAVIOUR_DRIFTING), 100);
    assert_int_equal(percent_of((Signal){.transient = 0.5, .decay_time = 0.05}, BEHAVIOUR_DRIFTING), 100);
}

static void oscillations_must_have_settled_and_be_many(void **state)
{
    (void)state;
    assert_int_equal(percent_of((Signal){.amplitude = 0.01, .periods = 5}, BEHAVIOUR_PERIODIC), 100);
    assert_int_equal(percent_of((Signal){.amplitude = 0.1, .periods = 8}, BEHAVIOUR_PERIODIC), 100);
    assert_int_equal(percent_of((Signal){.amplitude = 0.3, .periods = 80}, BEHAVIOUR_PERIODIC), 100);
    assert_int_equal(percent_of((Signal){.amplitude = 0.1, .periods = 3}, BEHAVIOUR_TOO_SHORT), 100);
    assert_int_equal(
        percent_between((Signal){.amplitude = 0.1, .periods = 1.2}, BEHAVIOUR_UNCERTAIN, BEHAVIOUR_TOO_SHORT),
        100);
    assert_int_equal(percent_of((Signal){.amplitude = 0.1, .periods = 8, .drift = 0.01}, BEHAVIOUR_DRIFTING),
                     100);
    assert_int_equal(
        percent_of((Signal){.amplitude = 2e-4, .periods = 10, .growth_rate = 2}, BEHAVIOUR_SWELLING), 100);
    assert_int_equal(
        percent_of((Signal){.amplitude = 0.1, .periods = 20, .growth_rate = -1}, BEHAVIOUR_SWELLING), 100);
}

static void chaos_needs_a_narrow_interval_and_no_drift(void **state)
{
    (void)state;
    const Signal settled = {.noise = 0.03, .correlation_time = 0.005};
    const Signal shedding = {
        .amplitude = 0.1, .periods = 30, .phase_wander = 0.1, .noise = 0.02, .correlation_time = 0.005};
    assert_in_range(percent_of(settled, BEHAVIOUR_IRREGULAR), 95, 100);
    assert_in_range(percent_of(shedding, BEHAVIOUR_IRREGULAR), 90, 100);
    assert_in_range(
        percent_of((Signal){.noise = 0.03, .correlation_time = 0.005, .drift = 0.06}, BEHAVIOUR_DRIFTING), 90,
        100);
    assert_in_range(percent_of((Signal){.noise = 0.2, .correlation_time = 0.01}, BEHAVIOUR_UNCERTAIN), 90,
                    100);
    assert_in_range(percent_between((Signal){.noise = 0.05, .correlation_time = 0.3}, BEHAVIOUR_UNCERTAIN,
                                    BEHAVIOUR_TOO_SHORT),
                    90, 100);
}

static void the_drift_and_its_interval_are_those_of_the_line(void **state)
{
    (void)state;
    uint64_t seed = 2;
    int held = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        const Finding finding =
            judge_signal((Signal){.drift = 0.1, .noise = 0.05, .correlation_time = 0.005}, &seed);
        held += fabs(finding.drift - 0.1) < finding.drift_error;
    }
    assert_in_range(held, 180, 198);
}

static void short_windows_are_not_judged(void **state)
{
    (void)state;
    double values[ROWS] = {0};
    assert_int_equal(judge(values, 0, 5, 1).behaviour, BEHAVIOUR_TOO_SHORT);
    assert_int_equal(judge(values, CONVERGENCE_FEWEST_ROWS - 1, 5, 1).behaviour, BEHAVIOUR_TOO_SHORT);
    assert_int_equal(judge(values, CONVERGENCE_FEWEST_ROWS, 5, 1).behaviour, BEHAVIOUR_STEADY);
    assert_int_equal(judge(values, ROWS, 0.9, 1).behaviour, BEHAVIOUR_TOO_SHORT);
    values[7] = nan("");
    assert_int_equal(judge(values, ROWS, 5, 1).behaviour, BEHAVIOUR_DIVERGED);
}

static void a_lift_of_zero_is_measured_against_the_drag(void **state)
{
    (void)state;
    double values[ROWS];
    for (int i = 0; i < ROWS; i++)
        values[i] = 0.33 * sin(2 * PI * 8.25 * i / ROWS);
    assert_int_equal(judge(values, ROWS, 50, 1.3).behaviour, BEHAVIOUR_PERIODIC);
    assert_int_equal(judge(values, ROWS, 50, 0.05).behaviour, BEHAVIOUR_UNCERTAIN);
}

static void orders_are_found_for_any_ratios(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double order = uniform(&seed, 0.5, 4), factor = trial % 2 ? 3 : -3;
        GridResult grids[3];
        double cell = 0.1;
        for (int i = 0; i < 3; i++) {
            grids[i] = (GridResult){cell, 0.3 + factor * pow(cell, order), nan("")};
            cell *= uniform(&seed, 1.1, 3);
        }
        const Extrapolation limit = richardson_extrapolate(grids);
        assert_int_equal(limit.trend, TREND_CONVERGING);
        assert_true(fabs(limit.order - order) < 1e-8 && fabs(limit.extrapolated - 0.3) < 1e-8);
        assert_true(limit.lowest_order < order && order < limit.highest_order);
        assert_true(limit.uncertainty > fabs(grids[0].value - 0.3));
    }
}

static GridTrend trend_of(double fine, double middle, double coarse, double error)
{
    const Extrapolation limit =
        richardson_extrapolate((GridResult[]){{1, fine, error}, {2, middle, error}, {4, coarse, error}});
    assert_true(isnan(limit.order) == (limit.trend != TREND_CONVERGING));
    return limit.trend;
}

static void grids_that_give_no_order_say_why(void **state)
{
    (void)state;
    assert_int_equal(trend_of(1, 1.1, 1.5, 0.01), TREND_CONVERGING);
    assert_int_equal(trend_of(1, 1.1, 1.5, 0.08), TREND_WITHIN_NOISE);
    assert_int_equal(trend_of(1, 1, 1, 0), TREND_WITHIN_NOISE);
    assert_int_equal(trend_of(1, 1.1, 0.7, 0.01), TREND_NOT_MONOTONE);
    assert_int_equal(trend_of(1, 1.2, 1.3, 0.01), TREND_NOT_SHRINKING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_flows_are_told_from_those_that_creep),
        cmocka_unit_test(oscillations_must_have_settled_and_be_many),
        cmocka_unit_test(chaos_needs_a_narrow_interval_and_no_drift),
        cmocka_unit_test(the_drift_and_its_interval_are_those_of_the_line),
        cmocka_unit_test(short_windows_are_not_judged),
        cmocka_unit_test(a_lift_of_zero_is_measured_against_the_drag),
        cmocka_unit_test(orders_are_found_for_any_ratios),
        cmocka_unit_test(grids_that_give_no_order_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
