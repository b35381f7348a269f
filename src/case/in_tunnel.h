/* Points and boxes that a case names, checked against its tunnel. Boxes stay as given; snapping clips
 * them. */
#ifndef SQUALL_CASE_IN_TUNNEL_H
#define SQUALL_CASE_IN_TUNNEL_H

#include "case/case.h"

/* Refuses probes and boxes that miss the tunnel as it now stands, and gives field entries its corners for
 * those that they lack. `notes` may be NULL. */
MUST_CHECK Status in_tunnel_check_all(Case *spec, Notes *notes, Error *error);

/* Refuses a probe that is outside the tunnel. */
MUST_CHECK Status in_tunnel_check_probe(const Case *spec, const Probe *probe, Error *error);

#endif
