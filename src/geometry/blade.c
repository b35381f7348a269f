#include "geometry/blade.h"

#include "geometry/inside.h"
#include "geometry/nearest.h"
#include "geometry/scene_private.h"

static const double setback = 1.5; /* from the foot, to be clear of the edge */
static const double standoff = 1;  /* of a probe, from either side */
static const double most_swerve = 0.75, opposite_cosine = 0.94;

/* Finds the side that faces `way`, and then the other. */
static Blade probe(const Scene *scene, Vec3 place, Vec3 way)
{
    const Vec3 above = vec3_add(place, vec3_scale(way, standoff));
    const Nearest top = nearest_wall(scene, 0, above, standoff + most_swerve);
    const Vec3 on_top = vec3_subtract(above, vec3_scale(top.away, top.distance));
    if (top.surface < SURFACE_FIRST_BODY ||
        fabs(vec3_dot(vec3_subtract(place, on_top), top.away)) > most_swerve)
        return (Blade){0};
    const Vec3 below = vec3_subtract(on_top, vec3_scale(top.away, standoff));
    const Nearest bottom = nearest_wall(scene, 0, below, 2 * standoff);
    const bool is_found = vec3_dot(bottom.away, top.away) < -opposite_cosine && inside_fluid(scene, above) &&
                          inside_fluid(scene, below);
    return (Blade){is_found, top.away, standoff - bottom.distance};
}

Blade blade_from(const Scene *scene, Vec3 foot, int sense)
{
    const Vec3 place = vec3_add(foot, vec3(sense * setback, 0, 0));
    if (nearest_wall(scene, 0, place, most_swerve).surface < SURFACE_FIRST_BODY)
        return (Blade){0};
    const Blade blade = probe(scene, place, vec3(0, 1, 0));
    return blade.is_found || grid_is_flat(&scene->spec->grid) ? blade : probe(scene, place, vec3(0, 0, 1));
}
