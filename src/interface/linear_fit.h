/* A linear function through values at a few cells' centres, by least squares that favour the nearest. */
#ifndef SQUALL_INTERFACE_LINEAR_FIT_H
#define SQUALL_INTERFACE_LINEAR_FIT_H

#include "base/vector.h"

/* The point's share in the function's value and gradient at the origin. */
typedef struct {
    Vec3 offset; /* in cells, and not zero */
    double weight;
    Vec3 slope;
} FitPoint;

/* The magnitudes of the weights add up to no more than this, so the fit cannot amplify much. */
#define LINEAR_FIT_MOST_GAIN 3.0

/* The number of directions in which the points are spread. Along the others the fit is level. */
int linear_fit_rank(const FitPoint *points, int count);

void linear_fit(FitPoint *points, int count);

#endif
