/* Time means on a rank's link groups, smoothed into pressure and shear on the true surface. Units are the
 * finest level's, and nothing is collective. */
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

/* Starts as {0}. The means are binned by position, with their images beyond the tunnel's faces. */
typedef struct {
    const Scene *scene;
    Bounds tunnel;
    bool is_modelled;
    Box bins;
    int64_t *first; /* for each bin, and one past the last */
    WallMean *means;
    Vec3 *hits; /* of each mean; stored apart, since most candidates are rejected on distance alone */
} WallMeans;

/* The sums on a rank's link groups, and the steps and samples that they cover. */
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

/* Weighted sums over the link groups near a surface point. They are integers, so the order of ranks does not
 * matter. */
typedef struct {
    int64_t visible_cells; /* nonzero if the point can see a wall cell; otherwise it is dry */
    int64_t cover, pressure, shear[3], third_moments[THIRD_MOMENTS];
} SmoothingSums;

SmoothingSums wall_means_smooth(const WallMeans *means, const SurfacePoint *point);

/* Over the wind's dynamic pressure. */
typedef struct {
    double cp;
    Vec3 cf;
} Traction;

/* From a wetted point's sums, totalled over all ranks. */
Traction wall_means_traction(const WallMeans *means, const SurfacePoint *point, const SmoothingSums *weighted,
                             double dynamic_pressure);

#endif
