/* The time means of a rank's link groups on one level, in its own units, arranged for finding those near a
 * point. Nothing is collective. */
#ifndef SQUALL_OUTPUT_SURFACE_WALL_MEANS_H
#define SQUALL_OUTPUT_SURFACE_WALL_MEANS_H

#include "geometry/scene/scene.h"
#include "output/surface/coverage.h"
#include "output/surface/link_group_mean.h"

/* Starts as {0}. One level's means, with their images beyond the tunnel's faces. They are binned along y and
 * z, and sorted along x, since a level's walls may be few and far apart. */
typedef struct {
    const Scene *scene;
    const Nest *nest;
    int level;
    bool is_modelled;
    Box bins;
    int64_t *first; /* for each bin, and one past the last */
    WallMean *means;
    Vec3 *hits;         /* of each mean; stored apart, since most candidates are rejected on distance alone */
    Coverage *coverage; /* of a modelled wall, by source */
} WallMeans;

/* A point, in cells that are 2^`levels` times smaller. */
Vec3 point_in_finer_cells(const Nest *nest, Vec3 point, int levels);

/* Free them whatever the outcome. */
MUST_CHECK Status wall_means_create(WallMeans *means, int level, const Case *spec, const Lattice *finest,
                                    const Scene *scene, const WallRecord *record, Error *error);
void wall_means_free(WallMeans *means);

/* Of the means within `radius` of a point, in the level's cells. The offset is from the point. */
typedef void WallMeanVisitor(void *context, const WallMean *mean, Vec3 offset);
void wall_means_visit(const WallMeans *means, Vec3 point, double radius, WallMeanVisitor *visit,
                      void *context);

#endif
