/* Points and boxes that a case names, checked against its tunnel. Boxes stay as given; snapping clips
 * them. */
#ifndef SQUALL_CASE_REGIONS_H
#define SQUALL_CASE_REGIONS_H

#include "case/case.h"

/* Refuses probes and boxes that miss the tunnel as it now stands, and gives field entries its corners for
 * those that they lack. `notes` may be NULL. */
MUST_CHECK Status regions_fit_tunnel(Case *spec, Notes *notes, Error *error);

/* Refuses a probe that is outside the tunnel. */
MUST_CHECK Status regions_check_probe(const Case *spec, const Probe *probe, Error *error);

#endif
