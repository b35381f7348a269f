/* Time means on a rank's link groups, smoothed into pressure and shear on the true surface. Each level is
 * smoothed by itself, in its own units. Nothing is collective. */
#ifndef SQUALL_OUTPUT_SURFACE_WALL_MEANS_H
#define SQUALL_OUTPUT_SURFACE_WALL_MEANS_H

#include "geometry/tessellate/subdivide.h"
#include "solver/wall_sums.h"

/* Sums over a link group of link area times c_i c_i c_j, at index 3 i + j, and times c_x c_y c_z. */
enum { THIRD_MOMENT_XYZ = 9, THIRD_MOMENTS };

typedef struct {
    int64_t pressure, shear[3]; /* times the cover, in fixed point */
    int32_t cell[3];
    float hit[3];    /* from the cell's centre */
    float facing[3]; /* the staircase's outward unit normal, or zero between two walls */
    int16_t cover;   /* the sum of the links' areas */
    int8_t third_moments[THIRD_MOMENTS];
} WallMean;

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
    Vec3 *hits; /* of each mean; stored apart, since most candidates are rejected on distance alone */
} WallMeans;

/* The sums on a rank's link groups, and the coarsest steps and the samples that they cover. */
typedef struct {
    const Nest *nest;
    int count;
    const WallLinkGroup *link_groups;
    const LinkGroupSums *sums;
    double steps, samples;
} WallRecord;

/* The part of its mean force that counts towards the body's. */
Vec3 wall_record_weighted_force(const WallRecord *record, int link_group);

/* A point, in cells that are 2^`levels` times smaller. */
Vec3 point_in_finer_cells(const Nest *nest, Vec3 point, int levels);

/* Free them whatever the outcome. */
MUST_CHECK Status wall_means_create(WallMeans *means, int level, const Case *spec, const Lattice *finest,
                                    const Scene *scene, const WallRecord *record, Error *error);
void wall_means_free(WallMeans *means);

/* Weighted sums over the link groups near a surface point. They are integers, so the order of ranks does not
 * matter. */
typedef struct {
    int64_t visible_cells; /* nonzero if the point can see a wall cell; otherwise it is dry */
    int64_t cover, pressure, shear[3], third_moments[THIRD_MOMENTS];
} SmoothingSums;

/* The point is in finest cells. */
SmoothingSums wall_means_smooth(const WallMeans *means, SurfacePoint point);

/* Over the wind's dynamic pressure. */
typedef struct {
    double cp;
    Vec3 cf;
} Traction;

/* From a wetted point's sums, totalled over all ranks. */
Traction wall_means_traction(const WallMeans *means, const SurfacePoint *point, const SmoothingSums *weighted,
                             double dynamic_pressure);

#endif
