#include "wall_model/thin_edge.h"

#include "geometry/query/inside.h"
#include "geometry/scene/scene_private.h"

static const double probe_depth = 0.5, same_side_cosine = 0.94, grazing_cosine = 0.35;

/* Beyond a mirror or a periodic face, the point that stands for this one. */
static Vec3 within_tunnel(const Grid *grid, Vec3 point)
{
    for (int axis = 0; axis < 3; axis++) {
        const double at = point.v[axis], length = (double)grid->cells[axis];
        const FaceKind face = grid->faces[axis][at > 0];
        if (at >= 0 && at <= length)
            continue;
        if (face == FACE_PERIODIC)
            point.v[axis] -= copysign(length, at);
        else if (face_is_mirror(face))
            point.v[axis] = at < 0 ? -at : 2 * length - at;
    }
    return point;
}

/* Two probes, a cell to either side, are together short of two cells by the wall's thickness. */
static double thickness_across(const Scene *scene, int level, Vec3 foot, Vec3 across)
{
    double thickness = 2;
    for (int side = -1; side <= 1; side += 2) {
        const Vec3 probe =
            within_tunnel(&scene->spec->nest.grids[level], vec3_add(foot, vec3_scale(across, side)));
        if (!inside_fluid(scene, level, probe))
            return 1;
        thickness -= nearest_wall(scene, level, probe, 1).distance;
    }
    return fmin(thickness, 1);
}

Vec3 thin_edge_normal(const Scene *scene, int level, Vec3 foot, Vec3 away)
{
    const Vec3 beyond = vec3_subtract(foot, vec3_scale(away, probe_depth));
    const Nearest side = nearest_wall(scene, level, beyond, 2 * probe_depth);
    if (side.distance < 1.0 / FRACTION_UNITS) /* on a sheet that `away` runs along, or a wall's other side */
        return nearest_wall(scene, level, vec3_scale(vec3_add(foot, beyond), 0.5), 1).distance <
                       1.0 / FRACTION_UNITS
                   ? vec3(0, 0, 0)
                   : away;
    const double cosine = vec3_dot(side.away, away);
    if (fabs(cosine) > same_side_cosine || side.surface == NO_SURFACE)
        return away;
    const double thickness = thickness_across(scene, level, foot, side.away);
    /* Along the middle of a wedge either side may be found, so the answer must not depend on which. */
    const Vec3 across = vec3_scale(side.away, fabs(cosine) < grazing_cosine ? 0 : copysign(1, cosine));
    return vec3_add(vec3_scale(across, 1 - thickness), vec3_scale(away, thickness));
}
