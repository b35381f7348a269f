/* Rough walls. case.h declares the look-up. */
#ifndef SQUALL_CASE_ROUGHNESS_H
#define SQUALL_CASE_ROUGHNESS_H

#include "case/lattice.h"

/* Of a body's length, or the tunnel's height. Roughness elements are 10 to 30 times as tall as their
 * roughness length. */
#define ROUGHNESS_LARGEST_SHARE 0.1

MUST_CHECK Status roughness_check_bodies(const Case *spec, BodyMeasures bodies, Error *error);

bool roughness_is_anywhere(const Case *spec);

#endif
