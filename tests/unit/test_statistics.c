/* Intervals and frequencies of series whose true values are known. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>

#include "base/memory.h"
#include "base/vector.h"
#include "stats/statistics.h"

enum { LONGEST = 6000 };

static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 11) + 0.5) * 0x1p-53;
}

static double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * PI * uniform(seed));
}

static Statistics statistics(Series series)
{
    Statistics result;
    Error error;
    assert_int_equal(statistics_of(series, &result, &error), STATUS_OK);
    return result;
}

/* In the whole series. */
static double periods_of(const double *values, int count, double floor)
{
    double frequency;
    Error error;
    assert_int_equal(statistics_frequency((Series){values, count, 1, 1}, floor, &frequency, &error),
                     STATUS_OK);
    return frequency * count;
}

static void the_last_sample_counts_for_its_weight(void **state)
{
    (void)state;
    const double values[] = {1, 99, -2, -99, 11};
    const Statistics result = statistics((Series){values, 3, 2, 0.5});
    assert_true(result.last == 11 && result.min == -2 && result.max == 11);
    assert_true(fabs(result.mean - 1.8) < 1e-14);
    assert_true(isnan(statistics((Series){values, 1, 1, 0.5}).error));
}

static void two_samples_give_the_textbook_interval(void **state)
{
    (void)state;
    const double values[] = {1, 3};
    assert_true(fabs(statistics((Series){values, 2, 1, 1}).error - 12.706) < 1e-9);
}

static void a_constant_is_exact(void **state)
{
    (void)state;
    double values[LONGEST];
    for (int i = 0; i < LONGEST; i++)
        values[i] = 0.1;
    const Statistics result = statistics((Series){values, LONGEST, 1, 0.3});
    assert_true(result.mean == 0.1 && result.error == 0);
    assert_true(isnan(periods_of(values, LONGEST, 0)));
}

static void intervals_cover_the_mean_of_correlated_noise(void **state)
{
    (void)state;
    enum { TRIALS = 500 };
    /* A record of only a few correlation times cannot show how few they are. */
    const struct {
        double correlation;
        int count;
        double least_coverage;
    } cases[] = {{0, 5, 0.92},     {0, 200, 0.92},    {0.5, 30, 0.91},   {0.9, 50, 0.87},
                 {0.9, 200, 0.91}, {0.9, 1100, 0.92}, {0.99, 1100, 0.89}};
    uint64_t seed = 1;
    double values[LONGEST];
    for (int c = 0; c < COUNT_OF(cases); c++) {
        const double correlation = cases[c].correlation;
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            values[0] = normal(&seed) / sqrt(1 - correlation * correlation);
            for (int i = 1; i < cases[c].count; i++)
                values[i] = correlation * values[i - 1] + normal(&seed);
            const Statistics result = statistics((Series){values, cases[c].count, 1, 1});
            covered += fabs(result.mean) <= result.error;
        }
        assert_in_range(covered, (int)(cases[c].least_coverage * TRIALS), (int)(0.98 * TRIALS));
    }
}

/* With one degree of freedom it would be five times the whole rise. */
static void a_drift_gives_an_interval_like_its_own_size(void **state)
{
    (void)state;
    double values[LONGEST];
    for (int i = 0; i < LONGEST; i++)
        values[i] = (double)i / LONGEST;
    const double error = statistics((Series){values, LONGEST, 1, 1}).error;
    assert_true(error > 0.5 && error < 1);
}

static void a_periodic_signal_is_uncertain_only_by_its_unfinished_period(void **state)
{
    (void)state;
    uint64_t seed = 2;
    double values[LONGEST];
    for (int whole = 5; whole < 400; whole *= 2) {
        const double periods = whole + uniform(&seed), phase = uniform(&seed);
        for (int i = 0; i < LONGEST; i++)
            values[i] = 3 + sin(2 * PI * (periods * i / LONGEST + phase));
        const Statistics result = statistics((Series){values, LONGEST, 1, 1});
        const double worst_bias = 1 / (PI * periods);
        assert_true(fabs(result.mean - 3) <= result.error && result.error < 4.5 * worst_bias);
    }
}

static void frequencies_are_right_to_a_thousandth(void **state)
{
    (void)state;
    const struct {
        int periods, count;
        double noise;
    } cases[] = {{5, 50, 0}, {5, 1000, 0.03}, {5, LONGEST, 0.1}, {40, 800, 0.3}, {600, LONGEST, 1}};
    uint64_t seed = 3;
    double values[LONGEST];
    for (int trial = 0; trial < 5 * COUNT_OF(cases); trial++) {
        const int c = trial % COUNT_OF(cases), count = cases[c].count;
        const double periods = cases[c].periods + uniform(&seed), phase = uniform(&seed);
        for (int i = 0; i < count; i++) {
            const double time = (double)i / count, angle = 2 * PI * (periods * time + phase);
            values[i] = 1e4 + 2 * time + 2 * exp(-3 * time) + sin(angle) + 0.6 * sin(2 * angle + trial) +
                        0.3 * cos(3 * angle) + cases[c].noise * normal(&seed);
        }
        assert_true(fabs(periods_of(values, count, 0.01) / periods - 1) < 1e-3);
        assert_true(isnan(periods_of(values, count, 1.2)));
    }
}

static void settling_and_noise_have_no_frequency(void **state)
{
    (void)state;
    enum { COUNT = 500 };
    uint64_t seed = 4;
    double values[COUNT];
    for (int rate = 0; rate < 200; rate = 2 * rate + 1) {
        for (int noisy = 0; noisy < 2; noisy++) {
            for (int i = 0; i < COUNT; i++)
                values[i] = exp(-(double)(rate * i) / COUNT) + noisy * 1e-4 * normal(&seed);
            assert_true(isnan(periods_of(values, COUNT, 0)));
        }
    }
    for (int i = 0; i < COUNT; i++)
        values[i] = i > COUNT / 2;
    for (int count = 1; count <= COUNT; count += count < 20 ? 1 : 60)
        assert_true(isnan(periods_of(values, count, 0)));
}

static void a_tone_is_found_behind_a_larger_transient(void **state)
{
    (void)state;
    enum { COUNT = 500 };
    double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = exp(-10.0 * i / COUNT) + 1e-3 * sin(2 * PI * 40 * i / COUNT);
    assert_true(fabs(periods_of(values, COUNT, 1e-6) - 40) < 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_sample_counts_for_its_weight),
        cmocka_unit_test(two_samples_give_the_textbook_interval),
        cmocka_unit_test(a_constant_is_exact),
        cmocka_unit_test(intervals_cover_the_mean_of_correlated_noise),
        cmocka_unit_test(a_drift_gives_an_interval_like_its_own_size),
        cmocka_unit_test(a_periodic_signal_is_uncertain_only_by_its_unfinished_period),
        cmocka_unit_test(frequencies_are_right_to_a_thousandth),
        cmocka_unit_test(settling_and_noise_have_no_frequency),
        cmocka_unit_test(a_tone_is_found_behind_a_larger_transient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
