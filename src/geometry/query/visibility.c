#include "geometry/query/visibility.h"

#include "geometry/scene/scene_private.h"

/* Corners are measured from the line's start. Two facets judge their common edge by one number, so no line
 * slips between them. */
static bool crosses(const Vec3 corner[3], Vec3 way)
{
    int left = 0, right = 0;
    double whole = 0;
    for (int i = 0; i < 3; i++) {
        const double turn = vec3_dot(vec3_cross(corner[i], corner[(i + 1) % 3]), way);
        left += turn > 0;
        right += turn < 0;
        whole += turn;
    }
    if ((left > 0) == (right > 0))
        return false;
    const double share = vec3_dot(vec3_cross(corner[0], corner[1]), corner[2]) / whole;
    return share >= 0 && share <= 1;
}

static bool assembly_blocks(const Assembly *assembly, Vec3 from, Vec3 to)
{
    const Vec3 start = vec3_scale(from, POINT_UNITS), end = vec3_scale(to, POINT_UNITS);
    int32_t cursor = 0;
    for (const BvhNode *leaf; (leaf = bvh_next_leaf_along(&assembly->bvh, start, end, &cursor));) {
        for (int32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            Vec3 corner[3];
            facet_positions(&assembly->surface, &assembly->surface.facets[i], 1.0 / POINT_UNITS, corner);
            for (int k = 0; k < 3; k++)
                corner[k] = vec3_subtract(corner[k], from);
            if (crosses(corner, vec3_subtract(to, from)))
                return true;
        }
    }
    return false;
}

bool visibility_is_clear(const Scene *scene, int body, Vec3 from, Vec3 to)
{
    const double length = vec3_length(vec3_subtract(to, from));
    uint16_t near[CASE_MAX_BODIES];
    const int count = broad_phase_find(&scene->broad_phase, from, length, near);
    for (int i = 0; i < count; i++) {
        const SceneBody *other = &scene->bodies[near[i]];
        if (other->assembly ? assembly_blocks(other->assembly, from, to)
                            : near[i] != body && !shape_is_beyond(&other->shape, from, length) &&
                                  shape_blocks(&other->shape, from, to))
            return false;
    }
    return true;
}
