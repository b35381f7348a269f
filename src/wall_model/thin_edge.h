/* The edge of a wall that is thinner than a cell. A link that hits it would take it for a whole cell's face.
 */
#ifndef SQUALL_WALL_MODEL_THIN_EDGE_H
#define SQUALL_WALL_MODEL_THIN_EDGE_H

#include "geometry/query/nearest.h"

/* The unit vector `away` from a wall at `foot`. At such an edge it gives way, as the wall thins, to the
 * normal of the side that it leans to, or to zero if it leans to neither. In the level's cells. */
Vec3 thin_edge_normal(const Scene *scene, int level, Vec3 foot, Vec3 away);

#endif
