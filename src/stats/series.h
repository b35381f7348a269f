/* A strided view of a time series, and block sums over it. */
#ifndef SQUALL_STATS_SERIES_H
#define SQUALL_STATS_SERIES_H

#include <math.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Evenly spaced samples, of which the last may stand for a shorter interval. */
typedef struct {
    const double *values; /* sample i is values[i * stride] */
    int64_t count, stride;
    double last_weight; /* in (0, 1]; the others weigh 1 */
} Series;

static inline double series_at(Series series, int64_t i)
{
    return series.values[i * series.stride];
}

static inline double series_weight(Series series, int64_t i)
{
    return i == series.count - 1 ? series.last_weight : 1;
}

/* Drops a short last sample, which would break the even spacing. */
static inline Series series_evenly_spaced(Series series)
{
    return (Series){series.values, series.count - (series.last_weight < 1), series.stride, 1};
}

/* The samples from `first` on. */
static inline Series series_from(Series series, int64_t first)
{
    return (Series){series.values + first * series.stride, series.count - first, series.stride,
                    series.last_weight};
}

/* The weighted deviations from `baseline` of `length` samples, or of as many as there are. */
static inline double series_block_sum(Series series, int64_t first, int64_t length, double baseline)
{
    double sum = 0;
    for (int64_t i = first; i < size_min(first + length, series.count); i++)
        sum += series_weight(series, i) * (series_at(series, i) - baseline);
    return sum;
}

/* Both are of the samples from `first` to before `end`. */
static inline double series_mean(Series series, int64_t first, int64_t end)
{
    const double baseline = series_at(series, first);
    return baseline + series_block_sum(series, first, end - first, baseline) / (double)(end - first);
}

static inline double series_range(Series series, int64_t first, int64_t end)
{
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int64_t i = first; i < end; i++) {
        low = fmin(low, series_at(series, i));
        high = fmax(high, series_at(series, i));
    }
    return high - low;
}

/* The first `count` block sums, which the caller frees. */
MUST_CHECK static inline Status series_sum_blocks(Series series, int64_t length, int64_t count,
                                                  double baseline, double **sums, Error *error)
{
    TRY(ALLOCATE(*sums, count, error));
    for (int64_t block = 0; block < count; block++)
        (*sums)[block] = series_block_sum(series, block * length, length, baseline);
    return STATUS_OK;
}

#endif
