#include "stats/richardson.h"

#include <math.h>

static const double least_order = 0.05, most_order = 50;

/* The uncertainty is this many times the distance to the limit, taken at no more than the scheme's order. */
static const double safety = 1.25, formal_order = 2;

/* Changes below this share are the rounding of single precision. */
static const double rounding = 1e-6;

/* The coarser change over the finer. It rises with the order. */
static double ratio_at(const GridResult grids[3], double order)
{
    return (pow(grids[2].cell / grids[1].cell, order) - 1) / (1 - pow(grids[0].cell / grids[1].cell, order));
}

static double order_for(const GridResult grids[3], double ratio)
{
    double low = 0, high = most_order;
    while (high - low > 1e-12) {
        const double middle = (low + high) / 2;
        *(ratio_at(grids, middle) < ratio ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static double noise_between(GridResult a, GridResult b)
{
    return fmax(hypot(fmax(a.error, 0), fmax(b.error, 0)), rounding * fabs(a.value));
}

static double distance_to_limit(const GridResult grids[3], double order)
{
    return (grids[0].value - grids[1].value) / (pow(grids[1].cell / grids[0].cell, order) - 1);
}

Extrapolation richardson_without_limit(GridTrend trend)
{
    return (Extrapolation){trend, nan(""), nan(""), nan(""), nan(""), nan("")};
}

Extrapolation richardson_extrapolate(const GridResult grids[3])
{
    const double fine = grids[1].value - grids[0].value, coarse = grids[2].value - grids[1].value;
    const double fine_noise = noise_between(grids[0], grids[1]),
                 coarse_noise = noise_between(grids[1], grids[2]);
    if (fabs(fine) <= fine_noise || fabs(coarse) <= coarse_noise)
        return richardson_without_limit(TREND_WITHIN_NOISE);
    if (coarse / fine < 0)
        return richardson_without_limit(TREND_NOT_MONOTONE);
    const double order = order_for(grids, coarse / fine);
    if (order < least_order)
        return richardson_without_limit(TREND_NOT_SHRINKING);
    return (Extrapolation){
        .trend = TREND_CONVERGING,
        .order = order,
        .extrapolated = grids[0].value + distance_to_limit(grids, order),
        .lowest_order = order_for(grids, (fabs(coarse) - coarse_noise) / (fabs(fine) + fine_noise)),
        .highest_order = order_for(grids, (fabs(coarse) + coarse_noise) / (fabs(fine) - fine_noise)),
        .uncertainty = safety * fabs(distance_to_limit(grids, fmin(order, formal_order)))};
}
