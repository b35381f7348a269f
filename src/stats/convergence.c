#include "stats/convergence.h"

#include <math.h>
#include <stdlib.h>

/* Fractions of the scale. An oscillation below the first is ignored. */
static const double least_amplitude = 1e-3, steady_range = 5e-3;

/* Three quantities are tested, so drift must pass about the 99% interval, not the 95% one. */
static const double drift_margin = 1.35;

/* The similarity of an oscillation to itself one period later, and of a periodic one half a window later. */
static const double oscillating_similarity = 0.5, periodic_similarity = 0.96;

/* So many independent values fall in order once in 20,000 times. */
enum { BLOCKS = 8 };

static bool is_monotone(const double *values, int count)
{
    int rises = 0, falls = 0;
    for (int i = 1; i < count; i++) {
        rises += values[i] > values[i - 1];
        falls += values[i] < values[i - 1];
    }
    return rises == count - 1 || falls == count - 1;
}

static void measure_blocks(Series series, int blocks, double (*measure)(Series, int64_t, int64_t),
                           double *results)
{
    for (int block = 0; block < blocks; block++)
        results[block] = measure(series, block * series.count / blocks, (block + 1) * series.count / blocks);
}

/* From -1/2 to 1/2. */
static double time_of(Series series, int64_t i)
{
    return ((double)i + 0.5) / (double)series.count - 0.5;
}

/* A series and its least-squares line. */
typedef struct {
    Series series;
    double mean, rise;
} Fit;

static Fit fit_line(Series series)
{
    Fit fit = {series, series_mean(series, 0, series.count), 0};
    for (int64_t i = 0; i < series.count; i++)
        fit.rise += 12 * time_of(series, i) * (series_at(series, i) - fit.mean) / (double)series.count;
    return fit;
}

static double residual_at(Fit fit, int64_t i)
{
    return series_at(fit.series, i) - fit.mean - fit.rise * time_of(fit.series, i);
}

/* The normalised correlation of the residuals with themselves `lag` samples later: 1 if they are the same,
 * and -1 if opposite. */
static double similarity(Fit fit, double lag)
{
    const int64_t whole = (int64_t)lag;
    double product = 0, squares = 0;
    for (int64_t i = 0; i + whole + 1 < fit.series.count; i++) {
        const double now = residual_at(fit, i), before = residual_at(fit, i + whole);
        const double later = before + (lag - (double)whole) * (residual_at(fit, i + whole + 1) - before);
        product += now * later;
        squares += now * now + later * later;
    }
    return 2 * product / squares;
}

/* Slow noise has a tallest peak too, but is not coherent at that period. */
static Status count_periods(Fit fit, Finding *finding, Error *error)
{
    double frequency;
    TRY(statistics_frequency(fit.series, STATISTICS_LEAST_AMPLITUDE * finding->scale, &frequency, error));
    if (frequency > 0 && similarity(fit, 1 / frequency) > oscillating_similarity &&
        similarity(fit, 0.5 / frequency) < 0)
        finding->periods = frequency * (double)fit.series.count;
    return STATUS_OK;
}

/* The mean over one period from each sample on. Unfinished periods would pass for drift, or hide it. */
static Series average_over_period(Fit fit, double period, double *means)
{
    const int64_t whole = (int64_t)period, count = fit.series.count - whole;
    double sum = series_block_sum(fit.series, 0, whole, fit.mean);
    for (int64_t i = 0; i < count; i++) {
        const double next = series_at(fit.series, i + whole);
        means[i] = fit.mean + (sum + (period - (double)whole) * (next - fit.mean)) / period;
        sum += next - series_at(fit.series, i);
    }
    return (Series){means, count, 1, 1};
}

/* Twice the standard error of the quarters' means. An interval from a window of few independent values can be
 * narrow by luck, and this seldom is at the same time. */
static double disagreement_of_quarters(Fit fit)
{
    double means[4], squares = 0;
    measure_blocks(fit.series, 4, series_mean, means);
    for (int i = 0; i < 4; i++)
        squares += (means[i] - fit.mean) * (means[i] - fit.mean);
    return sqrt(squares / 3);
}

/* The rise is the mean of 12 t x, so its error is that of the mean of 12 t times the residuals, which allows
 * for their correlation. A smooth approach to a limit has no noise to be measured against; it shows by never
 * turning back. */
static Status measure_drift(Fit whole, Finding *finding, bool *is_real, Error *error)
{
    const double count = (double)whole.series.count;
    double *values, means[BLOCKS];
    TRY(ALLOCATE(values, whole.series.count, error));
    const Fit fit = fit_line(average_over_period(
        whole, finding->periods >= CONVERGENCE_FEWEST_PERIODS ? count / finding->periods : 1, values));
    measure_blocks(fit.series, BLOCKS, series_mean, means);
    finding->doubt = fmax(finding->error, disagreement_of_quarters(fit));
    for (int64_t i = 0; i < fit.series.count; i++)
        values[i] = 12 * time_of(fit.series, i) * residual_at(fit, i);
    Statistics terms = {0};
    const Status status = statistics_of(fit.series, &terms, error);
    free(values);
    finding->drift = fit.rise * count / (double)fit.series.count;
    finding->drift_error = terms.error * count / (double)fit.series.count;
    *is_real = fabs(finding->drift) > drift_margin * finding->drift_error || is_monotone(means, BLOCKS);
    return status;
}

/* An instability counts however small it is yet; a dying oscillation only while it is large. */
static bool amplitude_changes(Series series, Finding *finding)
{
    const int blocks = (int)fmin(finding->periods, BLOCKS);
    double ranges[BLOCKS] = {0};
    measure_blocks(series, blocks, series_range, ranges);
    const double last = ranges[blocks - 1], growth = finding->growth = last / ranges[0];
    return is_monotone(ranges, blocks) &&
           (growth > CONVERGENCE_NOTABLE_GROWTH ||
            (growth < 1 / CONVERGENCE_NOTABLE_GROWTH && last > finding->allowed));
}

/* Whether it would take half of what is allowed, if kept up for as long again as the run has lasted. One that
 * has died away by the window's last quarter counts only for what it has already taken. */
static bool drift_matters(Series series, const Finding *finding, Yardstick yardstick)
{
    const double rise = fabs(finding->drift),
                 late_rise = 4 * series_range(series, series.count - series.count / 4, series.count);
    return fmax(rise, fmin(rise, late_rise) * yardstick.windows) > finding->allowed / 2;
}

static Behaviour behaviour_of(Fit fit, Finding *finding, bool drifts)
{
    const double count = (double)fit.series.count;
    const double late_range = series_range(fit.series, fit.series.count / 2, fit.series.count);
    const bool has_periods = finding->periods >= CONVERGENCE_FEWEST_PERIODS;
    if (finding->periods < CONVERGENCE_FEWEST_PERIODS && late_range > finding->allowed)
        return BEHAVIOUR_TOO_SHORT;
    if (drifts)
        return BEHAVIOUR_DRIFTING;
    if (has_periods && amplitude_changes(fit.series, finding))
        return BEHAVIOUR_SWELLING;
    /* A decaying start-up transient calls for a later window, not a longer one. */
    if (finding->doubt > finding->allowed)
        return late_range < series_range(fit.series, 0, fit.series.count) / 4 ? BEHAVIOUR_DRIFTING
                                                                              : BEHAVIOUR_UNCERTAIN;
    if (has_periods && late_range > 2 * least_amplitude * finding->scale &&
        similarity(fit, floor(finding->periods / 2) * count / finding->periods) > periodic_similarity)
        return BEHAVIOUR_PERIODIC;
    return late_range <= steady_range * finding->scale ? BEHAVIOUR_STEADY : BEHAVIOUR_IRREGULAR;
}

Status convergence_judge(Series window, Yardstick yardstick, Finding *finding, Error *error)
{
    const double none = nan("");
    *finding = (Finding){BEHAVIOUR_TOO_SHORT, none, none, none, none, none, none, none, none, none};
    if (window.count == 0)
        return STATUS_OK;
    Statistics statistics;
    TRY(statistics_of(window, &statistics, error));
    finding->mean = statistics.mean;
    finding->error = statistics.error;
    finding->scale = fmax(fabs(statistics.mean), yardstick.against);
    finding->allowed = fmax(fmax(CONVERGENCE_OWN_SHARE, yardstick.tolerance) * fabs(statistics.mean),
                            CONVERGENCE_OTHER_SHARE * yardstick.against);
    if (!isfinite(statistics.mean))
        finding->behaviour = BEHAVIOUR_DIVERGED;
    if (!isfinite(statistics.mean) || window.count < CONVERGENCE_FEWEST_ROWS)
        return STATUS_OK;

    const Fit fit = fit_line(series_evenly_spaced(window));
    bool is_real;
    TRY(count_periods(fit, finding, error));
    TRY(measure_drift(fit, finding, &is_real, error));
    if (yardstick.passes >= CONVERGENCE_FEWEST_PASSES)
        finding->behaviour =
            behaviour_of(fit, finding, is_real && drift_matters(fit.series, finding, yardstick));
    return STATUS_OK;
}
