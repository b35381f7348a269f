/* An even sample of the places near walls, in a time that grows with the logarithm of the grid's size. */
#ifndef SQUALL_GEOMETRY_SHORE_H
#define SQUALL_GEOMETRY_SHORE_H

#include "base/box.h"
#include "geometry/scene.h"

enum { SHORE_BRICK = 8, SHORE_MAX_BRICKS = 1024 };

/* Starts as {0}. The caller frees `bricks` whatever the outcome. */
typedef struct {
    Box *bricks; /* up to SHORE_BRICK cells a side; neighbours in the list are mostly neighbours in space */
    int count;
    double weight; /* how many bricks each stands for; with 1, none is left out */
} Shore;

/* Of the bricks of a box that may hold a cell within `reach` cells of a wall. It is the same every time. */
MUST_CHECK Status shore_sample(const Scene *scene, int level, Box within, double reach, Shore *shore,
                               Error *error);

/* The n-th of a fixed sequence of random points in the unit cube. */
Vec3 shore_scatter(int64_t n);

#endif
