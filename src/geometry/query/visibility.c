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

static bool assembly_blocks(const Assembly *assembly, bool with_fillers, Vec3 from, Vec3 to)
{
    const Vec3 start = vec3_scale(from, POINT_UNITS), end = vec3_scale(to, POINT_UNITS);
    int32_t cursor = 0;
    for (const BvhNode *leaf; (leaf = bvh_next_leaf_along(&assembly->bvh, start, end, &cursor));) {
        for (int32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            if (!with_fillers && assembly->surface.facets[i].role == FACET_FILLER)
                continue;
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

static bool is_clear(const Scene *scene, int body, bool with_fillers, Vec3 from, Vec3 to)
{
    const double length = vec3_length(vec3_subtract(to, from));
    uint16_t near[CASE_MAX_BODIES];
    const int count = broad_phase_find(&scene->broad_phase, from, length, near);
    for (int i = 0; i < count; i++) {
        const SceneBody *other = &scene->bodies[near[i]];
        if (other->assembly ? assembly_blocks(other->assembly, with_fillers, from, to)
                            : near[i] != body && !shape_is_beyond(&other->shape, from, length) &&
                                  shape_blocks(&other->shape, from, to))
            return false;
    }
    return true;
}

bool visibility_is_clear(const Scene *scene, int body, Vec3 from, Vec3 to)
{
    return is_clear(scene, body, true, from, to);
}

/* Bodies end at a periodic face, so a segment is cut there, and each part is moved into the tunnel. */
static bool is_clear_in_periods(const Scene *scene, int axis, Vec3 from, Vec3 to)
{
    const Grid *grid = &scene->spec->grid;
    if (axis == 3)
        return is_clear(scene, NO_BODY, false, from, to);
    if (grid->faces[axis][0] != FACE_PERIODIC)
        return is_clear_in_periods(scene, axis + 1, from, to);
    const double length = (double)grid->cells[axis];
    Vec3 low = from.v[axis] < to.v[axis] ? from : to, high = from.v[axis] < to.v[axis] ? to : from;
    double shift = floor(low.v[axis] / length) * length;
    while (true) {
        low.v[axis] -= shift;
        high.v[axis] -= shift;
        if (high.v[axis] <= length)
            return is_clear_in_periods(scene, axis + 1, low, high);
        const Vec3 way = vec3_subtract(high, low);
        Vec3 on_face = vec3_add(low, vec3_scale(way, (length - low.v[axis]) / way.v[axis]));
        on_face.v[axis] = length;
        if (!is_clear_in_periods(scene, axis + 1, low, on_face))
            return false;
        low = on_face;
        shift = length;
    }
}

bool visibility_between(const Scene *scene, int level, Vec3 from, Vec3 to)
{
    const PointGrid grid = scene_point_grid(scene, level);
    return is_clear_in_periods(scene, 0, point_grid_to_finest(&grid, from), point_grid_to_finest(&grid, to));
}
