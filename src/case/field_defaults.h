/* The entries of a case without output.fields. */
#ifndef SQUALL_CASE_FIELD_DEFAULTS_H
#define SQUALL_CASE_FIELD_DEFAULTS_H

#include "case/case.h"

/* Adds those that depend on the nest and the bodies, as fields_resolve() takes them. */
MUST_CHECK Status field_defaults_add(Case *spec, const Bounds *bodies, Error *error);

#endif
