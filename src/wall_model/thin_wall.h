/* Measures thin walls by rays; wall_frames.c judges them. Points are in a level's cells, as in nearest.h. */
#ifndef SQUALL_WALL_MODEL_THIN_WALL_H
#define SQUALL_WALL_MODEL_THIN_WALL_H

#include "geometry/scene/scene.h"

typedef struct {
    bool is_found;
    Vec3 normal; /* to either side */
    double thickness;
} ThinWall;

/* The thin wall that continues from a point on a wall: downstream if `sense` is 1, and upstream if it is
 * -1. */
ThinWall thin_wall_from(const Scene *scene, int level, Vec3 foot, int sense);

#endif
