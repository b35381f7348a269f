/* A rank's means on its patches, and the smooth pressure and shear that they give on the true surface. All is
 * in the finest level's units, and nothing is collective. */
#ifndef SQUALL_OUTPUT_SURFACE_WALL_MEANS_H
#define SQUALL_OUTPUT_SURFACE_WALL_MEANS_H

#include "geometry/tessellate/subdivide.h"
#include "solver/wall_sums.h"

/* Sums over a patch's links of their area times c_i c_i c_j, at 3 i + j, and times c_x c_y c_z. */
enum { CUBES_XYZ = 9, CUBES };

typedef struct {
    int64_t pressure, shear[3]; /* times the cover, in fixed point */
    int32_t cell[3];
    float hit[3];    /* from the cell's centre */
    float facing[3]; /* a unit vector out of the lattice's stairs, or zero between two walls */
    int16_t cover;   /* the sum of the links' areas */
    int8_t cubes[CUBES];
} WallMean;

/* Starts as {0}. The means are listed by blocks of cells, with their images beyond the tunnel's faces. */
typedef struct {
    const Scene *scene;
    Bounds tunnel;
    bool is_modelled;
    Box blocks;
    int64_t *first; /* for each block, and one past the last */
    WallMean *means;
    Vec3 *hits; /* of each mean, apart from it since most looks go no further */
} WallMeans;

/* What the sums of a rank's patches cover. */
typedef struct {
    int count;
    const WallLinkGroup *link_groups;
    const LinkGroupSums *sums;
    double steps, samples;
} WallRecord;

Vec3 wall_record_force(const WallRecord *record, int link_group);

/* Free them whatever the outcome. */
MUST_CHECK Status wall_means_create(WallMeans *means, const Case *spec, const Lattice *finest,
                                    const Scene *scene, const WallRecord *record, Error *error);
void wall_means_free(WallMeans *means);

/* Weighted sums over the patches round a spot. As integers, ranks can add them in any order. */
typedef struct {
    int64_t witnesses; /* wall cells that the spot can see; without any it is dry */
    int64_t cover, pressure, shear[3], cubes[CUBES];
} Tally;

Tally wall_means_tally(const WallMeans *means, const SurfacePoint *spot);

/* Over the wind's dynamic pressure. */
typedef struct {
    double cp;
    Vec3 cf;
} Traction;

/* From all ranks' tallies of a wet spot. */
Traction wall_means_traction(const WallMeans *means, const SurfacePoint *spot, const Tally *tally,
                             double dynamic_pressure);

#endif
