/* How far a boundary layer can run along a wall, which tells a strut from the body that it holds. */
#ifndef SQUALL_WALL_MODEL_RUN_LENGTH_H
#define SQUALL_WALL_MODEL_RUN_LENGTH_H

#include "geometry/query/nearest.h"

/* Along bodies' walls, following the wind through a point, from where they face it to where they face away.
 */
typedef struct {
    double ahead, behind; /* its length upstream and downstream of the point */
    double rise;          /* the distance that it covers across the wind */
    bool is_open;         /* it is long enough, runs into a tunnel face, or the wall is square to the wind */
} WallPath;

/* In the level's cells. */
WallPath run_length_at(const Scene *scene, int level, Vec3 foot, Vec3 normal, double enough);

#endif
