/* Statistics of a time series. They depend on the samples alone, so every run gives the same bits. */
#ifndef SQUALL_OUTPUT_STATISTICS_H
#define SQUALL_OUTPUT_STATISTICS_H

#include "output/series.h"

typedef struct {
    double last, mean, min, max;
    double error; /* half-width of the mean's 95% interval, allowing for correlation; NaN for one sample */
} Statistics;

/* The series must have at least one sample. */
MUST_CHECK Status statistics_of(Series series, Statistics *statistics, Error *error);

/* The main frequency, in cycles per sample, or NaN if the series shows no oscillation. Fluctuations with
 * an amplitude below `floor` count as none. */
MUST_CHECK Status statistics_frequency(Series series, double floor, double *frequency, Error *error);

#endif
