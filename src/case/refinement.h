/* Where a case gets its finer levels: round its bodies, and in the boxes that it names. */
#ifndef SQUALL_CASE_REFINEMENT_H
#define SQUALL_CASE_REFINEMENT_H

#include "case/case.h"

/* Completes the nest, unless it has the boxes of a stored run. `bodies` are the bounds of BodyMeasures. */
MUST_CHECK Status refinement_place_zones(Case *spec, const Bounds *bodies, Notes *notes, Error *error);

/* A body's extent along y or z. A half model counts as whole, and a body that spans a periodic axis as
 * endless. */
double refinement_extent_across(const Case *spec, Bounds body, int axis);

/* The width that the wake scales with: the lesser of those extents, or a quarter of the length if that is
 * more. */
double refinement_body_width(const Case *spec, Bounds body);

#endif
