/* Statistics of a time series. They depend on the samples alone, so every run gives the same bits. */
#ifndef SQUALL_STATS_STATISTICS_H
#define SQUALL_STATS_STATISTICS_H

#include "stats/series.h"

typedef struct {
    double last, mean, min, max;
    double error; /* half-width of the mean's 95% interval, allowing for correlation; NaN for one sample */
    int degrees;  /* of freedom, that the interval rests on */
} Statistics;

/* The series must have at least one sample. */
MUST_CHECK Status statistics_of(Series series, Statistics *statistics, Error *error);

/* A force coefficient that varies by less than this is rounding, not shedding. */
#define STATISTICS_LEAST_AMPLITUDE 1e-4

/* The main frequency, in cycles per sample, or NaN if the series shows no oscillation. Fluctuations with
 * an amplitude below `floor` count as none. */
MUST_CHECK Status statistics_frequency(Series series, double floor, double *frequency, Error *error);

/* The amplitudes of the sines in a series, less its slow trend. Bin k is at k / size cycles a sample. */
typedef struct {
    double *log_amplitude; /* bins 0 to size / 2 + 1 */
    int64_t size;
} Spectrum;

enum { SPECTRUM_FEWEST_SAMPLES = 16 };

/* The caller frees the amplitudes whatever the outcome. */
MUST_CHECK Status statistics_spectrum(Series series, Spectrum *spectrum, Error *error);

#endif
