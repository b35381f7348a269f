/* Rough walls: the floor's default, and what roughness cannot go with. case.h declares the look-up. */
#ifndef SQUALL_CASE_ROUGHNESS_H
#define SQUALL_CASE_ROUGHNESS_H

#include "case/lattice.h"
#include "case/read.h"

/* The faces must be resolved. */
MUST_CHECK Status roughness_apply_rules(Reader *reader);

/* The part of the rules that needs the bodies' sizes. */
MUST_CHECK Status roughness_check_bodies(const Case *spec, BodyMeasures bodies, Error *error);

bool roughness_is_anywhere(const Case *spec);

#endif
