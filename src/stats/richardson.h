/* The observed order of convergence of three grids, and the value that they tend to. */
#ifndef SQUALL_STATS_RICHARDSON_H
#define SQUALL_STATS_RICHARDSON_H

typedef struct {
    double cell, value;
    double error; /* the half-width of its interval; NaN counts as 0 */
} GridResult;

typedef enum {
    TREND_TOO_FEW, /* there are not three grids */
    TREND_CONVERGING,
    TREND_WITHIN_NOISE, /* a change between grids is within their intervals */
    TREND_NOT_MONOTONE,
    TREND_NOT_SHRINKING, /* no positive order fits */
} GridTrend;

/* Without convergence, all but the trend are NaN. */
typedef struct {
    GridTrend trend;
    double order, extrapolated;
    double lowest_order, highest_order; /* as far as the intervals let the two changes move */
    double uncertainty;                 /* of the finest value, from the grid */
} Extrapolation;

Extrapolation richardson_without_limit(GridTrend trend);

/* Fits value = extrapolated + C cell^order. Cells rise, by any ratios. */
Extrapolation richardson_extrapolate(const GridResult grids[3]);

#endif
