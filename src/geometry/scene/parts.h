/* Which body takes which part of a mesh file. */
#ifndef SQUALL_GEOMETRY_SCENE_PARTS_H
#define SQUALL_GEOMETRY_SCENE_PARTS_H

#include "geometry/scene/placed_body.h"

/* Makes `takes_part`. The first body to match takes a part, and each body without patterns takes all
 * that no pattern matched. A part that its other names share among bodies becomes several. Refuses a pattern
 * that matches nothing and a body that gets nothing. */
MUST_CHECK Status parts_share_out(PlacedBodies *placed_bodies, Error *error);

/* Sets a flag for each triangle of the file that the body has and a pattern matches. Refuses a pattern that
 * matches none. The caller frees the flags whatever the outcome. */
MUST_CHECK Status parts_choose(const PlacedBody *placed_body, char *const *patterns, int count,
                               bool **is_chosen, Error *error);

#endif
