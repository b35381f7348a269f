#include "geometry/sight.h"

#include "geometry/scene_private.h"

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

static bool is_beside(const Point corner[3], const Box *span)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a = corner[0].v[axis], b = corner[1].v[axis], c = corner[2].v[axis];
        if (size_max(a, size_max(b, c)) < span->lo[axis] || size_min(a, size_min(b, c)) > span->hi[axis])
            return true;
    }
    return false;
}

static bool assembly_blocks(const Assembly *assembly, Vec3 from, Vec3 to)
{
    Box span, cells; /* round the line, in point units and in cells */
    for (int axis = 0; axis < 3; axis++) {
        span.lo[axis] = (int64_t)floor(POINT_UNITS * fmin(from.v[axis], to.v[axis]));
        span.hi[axis] = (int64_t)ceil(POINT_UNITS * fmax(from.v[axis], to.v[axis]));
        cells.lo[axis] = point_floor_divide(span.lo[axis], POINT_UNITS);
        cells.hi[axis] = point_floor_divide(span.hi[axis], POINT_UNITS) + 1;
    }
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, cells, &cursor));) {
        Point points[3];
        Vec3 corner[3];
        surface_corners(&assembly->surface, facet, points);
        if (is_beside(points, &span))
            continue;
        for (int k = 0; k < 3; k++)
            corner[k] = vec3_subtract(vec3_scale(point_position(points[k]), 1.0 / POINT_UNITS), from);
        if (crosses(corner, vec3_subtract(to, from)))
            return true;
    }
    return false;
}

bool sight_is_clear(const Scene *scene, int body, Vec3 from, Vec3 to)
{
    for (int i = 0; i < scene->assembly_count; i++)
        if (assembly_blocks(&scene->assemblies[i], from, to))
            return false;
    const double length = vec3_length(vec3_subtract(to, from));
    for (int other = 0; other < scene->spec->body_count; other++) {
        const Shape *shape = &scene->bodies[other].shape;
        if (other != body && !scene->bodies[other].assembly && !shape_is_beyond(shape, from, length) &&
            shape_blocks(shape, from, to))
            return false;
    }
    return true;
}
