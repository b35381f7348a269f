#include "geometry/scene/body_polygons.h"

#include "geometry/intersect/shape.h"

enum { CIRCLE_CORNERS = 512 }; /* loses 2.5e-5 of the area; a multiple of 4 keeps the widths exact */

typedef struct {
    Bounds within;
    PolygonVisitor *visit;
    void *context;
} PolygonSink;

/* A polygon through centre + u, centre + v, centre - u and centre - v: a circle, or just that rectangle. */
typedef struct {
    Vec3 centre, u, v;
    int corners;
} Ring;

static Status add_triangle(const PolygonSink *sink, Vec3 a, Vec3 b, Vec3 c, Error *error)
{
    const Polygon polygon = clip_triangle((Vec3[]){a, b, c}, sink->within);
    return polygon.count > 0 ? sink->visit(sink->context, &polygon, error) : STATUS_OK;
}

static Vec3 ring_corner(const Ring *ring, int corner)
{
    const int quarter = ring->corners / 4;
    const double angle = PI / 2 * (corner % quarter) / quarter;
    const Vec3 arms[5] = {ring->u, ring->v, vec3_scale(ring->u, -1), vec3_scale(ring->v, -1), ring->u};
    const Vec3 *arm = &arms[corner / quarter % 4];
    return vec3_add(ring->centre, vec3_add(vec3_scale(arm[0], cos(angle)), vec3_scale(arm[1], sin(angle))));
}

static Status add_disc(const PolygonSink *sink, const Ring *ring, Error *error)
{
    for (int i = 0; i < ring->corners; i++)
        TRY(add_triangle(sink, ring->centre, ring_corner(ring, i), ring_corner(ring, i + 1), error));
    return STATUS_OK;
}

static Status add_sphere_section(const PolygonSink *sink, const Shape *sphere, int axis, Error *error)
{
    Ring ring = {.centre = sphere->centre, .corners = CIRCLE_CORNERS};
    ring.centre.v[axis] = bounds_clamp(sink->within, sphere->centre).v[axis];
    const double offset = fabs(ring.centre.v[axis] - sphere->centre.v[axis]);
    if (offset >= sphere->radius)
        return STATUS_OK;
    ring.u.v[(axis + 1) % 3] = ring.v.v[(axis + 2) % 3] =
        sqrt(sphere->radius * sphere->radius - offset * offset);
    return add_disc(sink, &ring, error);
}

/* A cylinder or a box. */
static Status add_prism(const PolygonSink *sink, const Shape *shape, Error *error)
{
    Ring low = {.u = vec3_scale(shape->axes[0], shape->radius),
                .v = vec3_scale(shape->axes[1], shape->radius),
                .corners = CIRCLE_CORNERS};
    if (shape->round_axes == 0) {
        const Vec3 a = vec3_scale(shape->axes[0], shape->half[0]),
                   b = vec3_scale(shape->axes[1], shape->half[1]);
        low = (Ring){.u = vec3_add(a, b), .v = vec3_subtract(b, a), .corners = 4};
    }
    Ring high = low;
    low.centre = vec3_subtract(shape->centre, vec3_scale(shape->axes[2], shape->half[2]));
    high.centre = vec3_add(shape->centre, vec3_scale(shape->axes[2], shape->half[2]));
    for (int i = 0; i < low.corners; i++) {
        const Vec3 a = ring_corner(&low, i), c = ring_corner(&high, i + 1);
        TRY(add_triangle(sink, a, ring_corner(&low, i + 1), c, error));
        TRY(add_triangle(sink, a, c, ring_corner(&high, i), error));
    }
    TRY(add_disc(sink, &low, error));
    return add_disc(sink, &high, error);
}

static Status add_mesh(const PolygonSink *sink, const PlacedBody *placed_body, const Placement *placement,
                       Error *error)
{
    const Mesh *mesh = placed_body->mesh;
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        if (!placed_body->takes_part[mesh->triangles[i].part])
            continue;
        Vec3 corner[3];
        mesh_corners(mesh, i, placement, corner);
        TRY(add_triangle(sink, corner[0], corner[1], corner[2], error));
    }
    return STATUS_OK;
}

Status body_polygons_visit(const PlacedBody *placed_body, int dimensions, const Placement *placement,
                           Bounds within, PolygonVisitor *visit, void *context, Error *error)
{
    const PolygonSink sink = {within, visit, context};
    if (placed_body->mesh)
        return add_mesh(&sink, placed_body, placement, error);
    Shape shape = shape_of_body(placed_body->body, dimensions, placement);
    if (shape.round_axes == 3) {
        TRY(add_sphere_section(&sink, &shape, 0, error));
        return add_sphere_section(&sink, &shape, 2, error);
    }
    return shape_trim(&shape, within) ? add_prism(&sink, &shape, error) : STATUS_OK;
}

static Status include_polygon(void *bounds, const Polygon *polygon, Error *error)
{
    (void)error;
    polygon_widen_bounds(polygon, bounds);
    return STATUS_OK;
}

Status body_polygons_bounds(const PlacedBody *placed_body, int dimensions, const Placement *placement,
                            Bounds within, Bounds *bounds, Error *error)
{
    *bounds = bounds_empty();
    return body_polygons_visit(placed_body, dimensions, placement, within, include_polygon, bounds, error);
}

Bounds body_polygons_region(const Case *spec)
{
    Bounds region = bounds_of_grid(&spec->grid);
    if (spec->dimensions == 2)
        region.min.v[2] = region.max.v[2] = 0;
    return region;
}
