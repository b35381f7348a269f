/* Lines round what has no surface of its own: rotors, porous boxes, and an empty tunnel. They lie in the
 * site's axes. The caller frees the model whatever the outcome. */
#ifndef SQUALL_REPORT_SINGLE_FRAMES_H
#define SQUALL_REPORT_SINGLE_FRAMES_H

#include "case/case.h"
#include "report/scene/model.h"

MUST_CHECK Status frames_add_zones(const Case *spec, Model *model, Error *error);
MUST_CHECK Status frames_add_tunnel(const Case *spec, Model *model, Error *error);

#endif
