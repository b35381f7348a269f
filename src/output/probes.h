/* What can be known of the probes before a run. Their observer is in observer.h. */
#ifndef SQUALL_OUTPUT_PROBES_H
#define SQUALL_OUTPUT_PROBES_H

#include "geometry/scene.h"

/* Refuses one that is inside a body, as a run would. Not collective. */
MUST_CHECK Status probes_check(const Case *spec, const Scene *scene, Error *error);

#endif
