#include "wall_model/thin_wall.h"

#include "geometry/query/inside.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"

static const double setback = 1.5; /* from the foot, to be clear of the edge */
static const double standoff = 1;  /* of a probe, from either side */
static const double max_deviation = 0.75, opposite_cosine = 0.94;

/* Finds the side that faces `way`, and then the other. */
static ThinWall probe(const Scene *scene, int level, Vec3 place, Vec3 way)
{
    const Vec3 above = vec3_add(place, vec3_scale(way, standoff));
    const Nearest top = nearest_wall(scene, level, above, standoff + max_deviation);
    const Vec3 on_top = vec3_subtract(above, vec3_scale(top.away, top.distance));
    if (top.surface < SURFACE_FIRST_BODY ||
        fabs(vec3_dot(vec3_subtract(place, on_top), top.away)) > max_deviation)
        return (ThinWall){0};
    const Vec3 below = vec3_subtract(on_top, vec3_scale(top.away, standoff));
    const Nearest bottom = nearest_wall(scene, level, below, 2 * standoff);
    const bool is_found = vec3_dot(bottom.away, top.away) < -opposite_cosine &&
                          inside_fluid(scene, level, above) && inside_fluid(scene, level, below);
    return (ThinWall){is_found, top.away, standoff - bottom.distance};
}

ThinWall thin_wall_from(const Scene *scene, int level, Vec3 foot, int sense)
{
    const Vec3 place = vec3_add(foot, vec3(sense * setback, 0, 0));
    if (nearest_wall(scene, level, place, max_deviation).surface < SURFACE_FIRST_BODY)
        return (ThinWall){0};
    const ThinWall thin_wall = probe(scene, level, place, vec3(0, 1, 0));
    return thin_wall.is_found || grid_is_2d(&scene->spec->nest.grids[level])
               ? thin_wall
               : probe(scene, level, place, vec3(0, 0, 1));
}
