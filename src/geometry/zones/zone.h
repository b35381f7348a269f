/* A region or a rotor as it stands in the tunnel, and its part in each cell. Nothing here is collective. */
#ifndef SQUALL_GEOMETRY_ZONES_ZONE_H
#define SQUALL_GEOMETRY_ZONES_ZONE_H

#include "geometry/zones/blade.h"
#include "geometry/zones/volume_fractions.h"

/* A surface's area is summed by the way that it faces, in so many bins. */
enum { ZONE_FACING_STEPS = 9, ZONE_FACINGS = 3 * ZONE_FACING_STEPS * ZONE_FACING_STEPS };

/* Starts as {0}. */
typedef struct {
    const PorousRegion *region; /* one of these two is NULL */
    const Rotor *rotor;
    ClosedSurface surface;
    Vec3 centre; /* m */
    Vec3 axis;   /* of unit length, or zero for a region without one */

    /* Of its part in the tunnel. */
    Bounds bounds;              /* m */
    double volume;              /* in the finest cells, */
    Vec3 facings[ZONE_FACINGS]; /* as are these */

    double thrust_density; /* of a disc: N/m3 along its axis, */
    double swirl_density;  /* and round it at a radius of 1 m */
    Blade blade;
} Zone;

void zone_free(Zone *zone);

/* Finds its bounds, volume and facings from its surface. */
void zone_measure(Zone *zone, const Case *spec);

/* Its volume over the area that it shows along a direction, in the finest cells. */
double zone_depth(const Zone *zone, Vec3 direction);

/* No cell of the level outside this box has any of it. */
Box zone_cells(const Zone *zone, const Case *spec, int level);

/* Roughly how many have. */
double zone_cell_count(const Zone *zone, const Case *spec, int level);

/* In the level's cells. */
typedef struct {
    int64_t cell[3];
    float fraction;
    float arm[3];         /* from the zone's centre */
    BladeSection section; /* with blades */
} ZoneCell;

typedef Status ZoneVisitor(void *context, const ZoneCell *part, Error *error);

/* Those of the box that it acts on, solid or not. */
MUST_CHECK Status zone_visit(const Zone *zone, const Case *spec, int level, Box cells, ZoneVisitor *visit,
                             void *context, Error *error);

static inline double zone_axis_distance(const Zone *zone, const ZoneCell *part)
{
    return vec3_length(vec3_cross(zone->axis, vec3_of_floats(part->arm)));
}

#endif
