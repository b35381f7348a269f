/* The confidence interval of the mean.
 *
 * The mean's variance is the spectrum at zero frequency, over the length. Cosine coefficients that are slow
 * beside the correlation time are independent draws with that same variance, so k of them give a Student
 * interval with k degrees of freedom: the equal-weighted cosine estimator. A periodic signal reaches them
 * only through its unfinished periods, as it does the mean, so its interval shrinks as 1 / periods. */
#include "stats/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/vector.h"

enum { MOST_BLOCKS = 1024, MOST_COSINES = 24 };

/* Fewer cover the mean a little more often in the shortest records, but their width is down to luck. */
enum { FEWEST_COSINES = 3 };

/* Both are chosen for coverage on first-order autoregressive series. The second makes up for the spectrum's
 * fall from zero frequency; it would be 1/4 if short records did not underestimate their correlation time. */
static const double correlation_times_per_cosine = 4;
static const double roll_off = 1;

/* Student's t at 97.5%, from one degree of freedom up. */
static const double student[MOST_COSINES] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306,
                                             2.262,  2.228, 2.201, 2.179, 2.160, 2.145, 2.131, 2.120,
                                             2.110,  2.101, 2.093, 2.086, 2.080, 2.074, 2.069, 2.064};

static double lagged_product(const double *sums, int64_t count, int64_t lag)
{
    double product = 0;
    for (int64_t i = lag; i < count; i++)
        product += sums[i] * sums[i - lag];
    return product;
}

/* The autocorrelation, summed both ways as far as its first zero. */
static double correlation_time(const double *sums, int64_t count)
{
    const double variance = lagged_product(sums, count, 0);
    double time = 1;
    for (int64_t lag = 1; lag < count; lag++) {
        const double correlation = lagged_product(sums, count, lag) / variance;
        if (!(correlation > 0))
            break;
        time += 2 * correlation;
    }
    return time;
}

/* `span` is the series' length in blocks, of which the last may be a part. */
static double half_width_of_sum(const double *sums, int64_t count, double span, int *degrees)
{
    const double time = correlation_time(sums, count);
    const double slow = fmax(span / (correlation_times_per_cosine * time), FEWEST_COSINES);
    const int cosines = (int)size_min((int64_t)slow, size_min(size_max(count - 1, 1), MOST_COSINES));
    double squares = 0;
    for (int k = 1; k <= cosines; k++) {
        double coefficient = 0;
        for (int64_t block = 0; block < count; block++) {
            const double middle = ((double)block + fmin((double)block + 1, span)) / 2;
            coefficient += sums[block] * cos(PI * k * middle / span);
        }
        const double angle = PI * k / span;
        squares += 2 * coefficient * coefficient * (1 + roll_off * (time * time - 1) * angle * angle);
    }
    *degrees = cosines;
    return student[cosines - 1] * sqrt(squares / cosines);
}

Status statistics_of(Series series, Statistics *statistics, Error *error)
{
    const double last = series_at(series, series.count - 1);
    double min = last, max = last;
    for (int64_t i = 0; i < series.count; i++) {
        min = fmin(min, series_at(series, i));
        max = fmax(max, series_at(series, i));
    }
    /* Summing deviations keeps a constant exact, and a small ripple on a large offset accurate. */
    const double total_weight = (double)(series.count - 1) + series.last_weight;
    double mean = last + series_block_sum(series, 0, series.count, last) / total_weight;
    mean = mean < min ? min : mean > max ? max : mean;
    *statistics = (Statistics){.last = last, .mean = mean, .min = min, .max = max, .error = (double)NAN};
    if (series.count == 1)
        return STATUS_OK;

    const int64_t length = size_divide_up(series.count, MOST_BLOCKS);
    const int64_t count = size_divide_up(series.count, length);
    double *sums;
    TRY(series_sum_blocks(series, length, count, mean, &sums, error));
    statistics->error =
        half_width_of_sum(sums, count, total_weight / (double)length, &statistics->degrees) / total_weight;
    free(sums);
    return STATUS_OK;
}
