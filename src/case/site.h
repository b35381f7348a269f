/* With wind.direction, the case and its results are in the site's coordinates, and the solver works in the
 * tunnel's, where the wind blows along +x. Without it the two are the same, to the last bit. */
#ifndef SQUALL_CASE_SITE_H
#define SQUALL_CASE_SITE_H

#include "case/case.h"
#include "grid/bounds.h"

/* Where a wind along +x comes from, clockwise from +y. */
#define SITE_WEST 270

/* Degrees anticlockwise, from the site to the tunnel. */
static inline double site_turn(const Case *spec)
{
    return spec->wind.has_direction ? remainder(spec->wind.direction - SITE_WEST, 360) : 0;
}

Vec3 site_point_to_tunnel(const Case *spec, Vec3 point);
Vec3 site_point_from_tunnel(const Case *spec, Vec3 point);
Vec3 site_vector_from_tunnel(const Case *spec, Vec3 vector);

/* The bounds of a box once it is turned. */
Bounds site_bounds_to_tunnel(const Case *spec, Bounds box);
Bounds site_bounds_from_tunnel(const Case *spec, Bounds box);

/* On the site: all that the tunnel may cover, whatever the direction. */
Bounds site_reach(const Case *spec);

/* In the tunnel: the bounds of the part of a site's box that lies between two values of x. May be empty. */
Bounds site_box_between(const Case *spec, Bounds box, double from, double to);

#endif
