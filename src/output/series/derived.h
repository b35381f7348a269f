/* Figures that follow from the six coefficients: areas, ratios, and the lift on each axle. */
#ifndef SQUALL_OUTPUT_SERIES_DERIVED_H
#define SQUALL_OUTPUT_SERIES_DERIVED_H

#include <jansson.h>

#include "case/case.h"
#include "grid/bounds.h"
#include "stats/series.h"

/* The rows of one body's coefficients in the averaging window. */
typedef struct {
    Series drag, side, lift, moments[3];
} CoefficientRows;

/* Both add to `statistics`, which must have those of `cd` and `cl` already. The first needs only the rows of
 * drag and lift, and gives `cda`, `cla` and `lift_over_drag`. The second gives `centre_of_pressure` and, with
 * axles, `cl_front`, `cl_rear` and `front_share`. */
MUST_CHECK Status derived_put_areas_and_ratio(const Case *spec, const CoefficientRows *rows,
                                              json_t *statistics, Error *error);
MUST_CHECK Status derived_put_balance(const Case *spec, double ground, const CoefficientRows *rows,
                                      json_t *statistics, Error *error);

/* For a case with axles, from cd, cs, cl and the moments' coefficients. The rear axle has the rest of cl. */
double derived_front_lift(const Case *spec, const double coefficients[6]);

/* The height, along the upward axis, of the line that the axles and the centre of pressure lie on. */
double derived_ground(const Case *spec, Bounds obstacles);

#endif
