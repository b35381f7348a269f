/* Measures thin walls by rays; footing.c judges them. Points are in finest cells, as in nearest.h. */
#ifndef SQUALL_GEOMETRY_BLADE_H
#define SQUALL_GEOMETRY_BLADE_H

#include "geometry/scene.h"

typedef struct {
    bool is_found;
    Vec3 normal; /* to either side */
    double thickness;
} Blade;

/* The one that goes on from a point on a wall: downstream if `sense` is 1, and upstream if it is -1. */
Blade blade_from(const Scene *scene, Vec3 foot, int sense);

#endif
