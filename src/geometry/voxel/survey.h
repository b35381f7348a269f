/* A quick look at a box of cells, for counting them before a grid is split. */
#ifndef SQUALL_GEOMETRY_VOXEL_SURVEY_H
#define SQUALL_GEOMETRY_VOXEL_SURVEY_H

#include "geometry/scene/scene.h"

/* Solids are those of voxels_create(). Wall cells are fluid, and estimated: those with links to a body, and
 * the others with links to a wall of the tunnel. */
enum { SURVEY_FLUID, SURVEY_SOLID, SURVEY_BODY_WALL, SURVEY_TUNNEL_WALL };

/* Gives one of those for each cell of a box of the tunnel, in box_offset() order, whatever box it is asked
 * in. It uses the calling thread alone, and several may call it at once. */
MUST_CHECK Status survey_cells(const Scene *scene, int level, Box box, uint8_t *kinds, Error *error);

/* A quick test, which is false only if no body touches or holds any cell of the box. */
bool survey_may_meet_body(const Scene *scene, int level, Box box);

#endif
