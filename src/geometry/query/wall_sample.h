/* An even sample of the places near walls, in a time that grows with the logarithm of the grid's size. */
#ifndef SQUALL_GEOMETRY_QUERY_WALL_SAMPLE_H
#define SQUALL_GEOMETRY_QUERY_WALL_SAMPLE_H

#include "base/box.h"
#include "geometry/scene/scene.h"

enum { WALL_SAMPLE_BRICK = 8, WALL_SAMPLE_MAX_BRICKS = 1024 };

/* Starts as {0}. The caller frees `bricks` whatever the outcome. */
typedef struct {
    Box *bricks; /* up to WALL_SAMPLE_BRICK cells a side; neighbours in the list are mostly neighbours in
                    space */
    int count;
    double weight; /* how many bricks each stands for; with 1, none is left out */
} WallSample;

/* Samples the bricks of a box that may hold a cell within `reach` cells of a wall. The result is
 * deterministic. */
MUST_CHECK Status wall_sample_create(const Scene *scene, int level, Box within, double reach,
                                     WallSample *sample, Error *error);

/* The n-th of a fixed sequence of random points in the unit cube. */
Vec3 wall_sample_scatter(int64_t n);

#endif
