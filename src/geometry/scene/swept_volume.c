#include "geometry/scene/swept_volume.h"

#include "geometry/intersect/shape.h"
#include "geometry/scene/body_polygons.h"

typedef struct {
    BodyPose pose;
    double radius, from, to; /* the last two along the axis */
} Cylinder;

static void include_ball(Cylinder *cylinder, Vec3 centre, double radius)
{
    const Vec3 arm = vec3_subtract(centre, cylinder->pose.centre);
    const double along = vec3_dot(arm, cylinder->pose.axis);
    cylinder->radius = fmax(cylinder->radius, vec3_length(vec3_cross(arm, cylinder->pose.axis)) + radius);
    cylinder->from = fmin(cylinder->from, along - radius);
    cylinder->to = fmax(cylinder->to, along + radius);
}

static Status include_polygon(void *cylinder, const Polygon *polygon, Error *error)
{
    (void)error;
    for (int i = 0; i < polygon->count; i++)
        include_ball(cylinder, polygon->corner[i], 0);
    return STATUS_OK;
}

typedef struct {
    BodyPose pose;
    SweptVolume *volume;
} Discs;

static int disc_at(const SweptVolume *volume, double along)
{
    const double place = SWEPT_DISCS * (along - volume->from) / (volume->to - volume->from);
    return (int)fmin(fmax(place, 0), SWEPT_DISCS - 1);
}

static Status widen_discs(void *context, const Polygon *polygon, Error *error)
{
    const Discs *discs = context;
    SweptVolume *volume = discs->volume;
    Cylinder own = {discs->pose, 0, HUGE_VAL, -HUGE_VAL};
    TRY(include_polygon(&own, polygon, error));
    for (int disc = disc_at(volume, own.from); disc <= disc_at(volume, own.to); disc++)
        volume->radii[disc] = fmax(volume->radii[disc], fmin(own.radius, volume->radius));
    return STATUS_OK;
}

Vec3 swept_volume_disc_offset(const SweptVolume *volume, BodyPose pose, int disc, Vec3 point)
{
    const Vec3 arm = vec3_subtract(point, pose.centre);
    const double thickness = (volume->to - volume->from) / SWEPT_DISCS, low = volume->from + disc * thickness;
    const double along = vec3_dot(arm, pose.axis), radius = volume->radii[disc];
    const Vec3 across = vec3_subtract(arm, vec3_scale(pose.axis, along));
    const double reach = vec3_length(across);
    return vec3_add(vec3_scale(pose.axis, along - fmin(fmax(along, low), low + thickness)),
                    vec3_scale(across, reach > radius ? 1 - radius / reach : 0));
}

static Bounds bounds_of(const Cylinder *cylinder)
{
    Bounds bounds;
    for (int k = 0; k < 3; k++) {
        const double share = cylinder->pose.axis.v[k],
                     across = cylinder->radius * sqrt(fmax(1 - share * share, 0));
        bounds.min.v[k] =
            cylinder->pose.centre.v[k] + fmin(share * cylinder->from, share * cylinder->to) - across;
        bounds.max.v[k] =
            cylinder->pose.centre.v[k] + fmax(share * cylinder->from, share * cylinder->to) + across;
    }
    return bounds;
}

/* A body that spans the tunnel along its axis is its own image. Along x, a rank may keep no halo. */
Status swept_volume_check_faces(const Case *spec, BodyPose pose, const SweptVolume *volume, Error *error)
{
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    for (int face = 0; face < 2 * spec->dimensions; face++) {
        const int k = face / 2;
        const FaceKind kind = spec->grid.faces[k][face % 2];
        const double gap =
            face % 2 ? tunnel.max.v[k] - volume->bounds.max.v[k] : volume->bounds.min.v[k] - tunnel.min.v[k];
        const bool is_along = fabs(pose.axis.v[k]) > 1 - GRID_TOLERANCE;
        if (kind == FACE_PERIODIC && (k == 0 || !is_along) && gap < TURNING_WALL_REACH * spec->grid.cell)
            return FAIL(error, STATUS_BAD_INPUT,
                        "it would turn within %d cells of a periodic %c face; move it away, or set "
                        "spin.moves to surface",
                        TURNING_WALL_REACH, 'x' + k);
        if (kind == FACE_SYMMETRY && !is_along && gap < 0)
            return FAIL(error, STATUS_BAD_INPUT,
                        "it would turn through the plane of symmetry across %c, so its flow has none; "
                        "simulate the whole body",
                        'x' + k);
    }
    return STATUS_OK;
}

Status swept_volume_measure(const Case *spec, const PlacedBody *placed_body, BodyPose pose,
                            SweptVolume *volume, Error *error)
{
    const Bounds tunnel = bounds_of_grid(&spec->grid), region = body_polygons_region(spec);
    Cylinder reachable = {pose, 0, HUGE_VAL, -HUGE_VAL}, swept = reachable;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 point;
        for (int k = 0; k < 3; k++)
            point.v[k] = (corner >> k & 1 ? tunnel.max : tunnel.min).v[k];
        include_ball(&reachable, point, TURNING_WALL_REACH * spec->grid.cell);
    }
    Bounds within = bounds_of(&reachable);
    volume->body = bounds_within(within, placed_body->bounds);
    if (spec->dimensions == 2) {
        within.min.v[2] = region.min.v[2];
        within.max.v[2] = region.max.v[2];
    }
    if (placed_body->body->kind == BODY_SPHERE) {
        const Shape sphere = shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed);
        include_ball(&swept, sphere.centre, sphere.radius);
    } else {
        TRY(body_polygons_visit(placed_body, spec->dimensions, &placed_body->placed, within, include_polygon,
                                &swept, error));
    }
    const bool spans_tunnel = swept.from > swept.to || spec->dimensions == 2;
    if (spans_tunnel) {
        swept.from = reachable.from;
        swept.to = reachable.to;
    }
    volume->radius = fmin(swept.radius, reachable.radius);
    volume->bounds = bounds_of(&swept);
    volume->from = swept.from;
    volume->to = swept.to;
    const bool has_profile = !spans_tunnel && placed_body->body->kind != BODY_SPHERE;
    for (int disc = 0; disc < SWEPT_DISCS; disc++)
        volume->radii[disc] = has_profile ? -1 : volume->radius;
    return has_profile ? body_polygons_visit(placed_body, spec->dimensions, &placed_body->placed, within,
                                             widen_discs, &(Discs){pose, volume}, error)
                       : STATUS_OK;
}
