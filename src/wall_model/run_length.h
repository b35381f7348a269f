/* How far a boundary layer can run along a wall, which tells a strut from the body that it holds. */
#ifndef SQUALL_WALL_MODEL_RUN_LENGTH_H
#define SQUALL_WALL_MODEL_RUN_LENGTH_H

#include "geometry/query/nearest.h"

/* The length of the path along bodies' walls that follows the wind through `foot`, from where they face it to
 * where they face away, or `enough` if that is less. A wall that is square to the wind has no such path, and
 * counts as long enough, as does one that runs into a tunnel face. In the level's cells. */
double run_length_at(const Scene *scene, int level, Vec3 foot, Vec3 normal, double enough);

#endif
