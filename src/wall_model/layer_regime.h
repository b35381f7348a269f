/* Whether the boundary layer at a point is laminar, turbulent or separating. The grid cannot resolve
 * transition, so the path of the wind along the wall decides. See docs/reference/walls.md. */
#ifndef SQUALL_WALL_MODEL_LAYER_REGIME_H
#define SQUALL_WALL_MODEL_LAYER_REGIME_H

#include "geometry/query/nearest.h"

typedef struct {
    double turbulence; /* from 0 to 1 */
    double separation; /* likewise: how far a laminar layer must have left the wall here */
    double run;        /* from the start of a laminar layer */
} LayerRegime;

/* Lengths are in the level's cells. */
LayerRegime layer_regime_at(const Scene *scene, int level, int surface, Vec3 foot, Vec3 normal);

#endif
