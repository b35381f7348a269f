/* Which body takes which part of a mesh file. */
#ifndef SQUALL_GEOMETRY_SCENE_PARTS_H
#define SQUALL_GEOMETRY_SCENE_PARTS_H

#include "geometry/scene/placed_body.h"

/* Makes `takes_part`. The first body to match takes a part, and each body without patterns takes all
 * that no pattern matched. A part that its other names share among bodies becomes several. Refuses a pattern
 * that matches nothing and a body that gets nothing. */
MUST_CHECK Status parts_share_out(PlacedBodies *placed_bodies, Error *error);

#endif
