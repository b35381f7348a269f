/* Rays do all the measuring, since they need neither a closed mesh nor normals that agree. */
#include "plan/init/init_surface.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/clip.h"
#include "geometry/query/wall_sample.h"
#include "plan/init/init_rays.h"

enum { SAMPLES_3D = 24576, SAMPLES_2D = 4096, BOUNCES_A_SAMPLE = 128 };

/* As shares of the meshes' size. */
static const double lift_off = 1e-6, mirror_tolerance = 1e-3;
static const double least_offset = 1.0 / 16384, most_offset = 1.0 / 16;

static const double facing_cosine = 0.85; /* walls at more of an angle make a corner */

/* In radians. A rounding turns this far besides its sharpest step, and besides its two sharpest, which an
 * edge, a chamfer and rough facets do not. It also turns both ahead of a point and behind it. */
static const double turn_without_one = 0.5, turn_without_two = 0.15, turn_each_way = 0.1;

typedef struct {
    RayScene scene;
    int dimensions;
    double size, middle_y;
    bool wants_chords;
} Prober;

static Vec3 along(Vec3 from, Vec3 direction, double distance)
{
    return vec3_add(from, vec3_scale(direction, distance));
}

/* Near things are looked for first, since a search takes longer the more facets the whole ray passes. */
static RayHit look_from(const Prober *prober, Vec3 position, Vec3 normal, Vec3 direction)
{
    const Vec3 from = along(position, normal, lift_off * prober->size);
    RayHit hit = {.distance = HUGE_VAL};
    for (int power = -5; power <= 1 && isinf(hit.distance); power += 3)
        hit = ray_cast(&prober->scene, from, direction, ldexp(prober->size, power));
    return hit;
}

/* A ray bounces at random, and finds its way out of a slot but not out of a solid. */
static bool escapes(const Prober *prober, Vec3 position, Vec3 normal, int bounces, int64_t *seed)
{
    for (int i = 0; i < bounces; i++) {
        Vec3 direction =
            along(normal, vec3_subtract(wall_sample_scatter((*seed)++), vec3(0.5, 0.5, 0.5)), 1.9);
        direction.v[2] *= prober->dimensions == 3;
        direction = vec3_unit(along(direction, normal, 2 * fmax(-vec3_dot(direction, normal), 0)));
        const RayHit hit = look_from(prober, position, normal, direction);
        if (isinf(hit.distance))
            return true;
        position = along(along(position, normal, lift_off * prober->size), direction, hit.distance);
        normal = hit.normal;
    }
    return false;
}

/* Turns the normal to the side that is more open, if either is. */
static bool find_wetted_side(const Prober *prober, WettedPoint *point, int64_t seed)
{
    if (point->position.v[2] < prober->scene.floor_height + 2 * lift_off * prober->size)
        return false;
    for (int bounces = 1; bounces < BOUNCES_A_SAMPLE / 4; bounces *= 2) {
        for (int side = 0; side < 2; side++) {
            if (escapes(prober, point->position, point->normal, bounces, &seed))
                return true;
            point->normal = vec3_scale(point->normal, -1);
        }
    }
    return false;
}

/* How far the surface has been followed from a point, downstream and upstream. */
typedef struct {
    double offset[2], turn[2];
    bool has_ended[2];
    double sharpest[2]; /* the two greatest steps in `turn` */
} Arc;

static void extend_arc(const Prober *prober, const WettedPoint *point, Vec3 tangent, double offset, int side,
                       Arc *arc)
{
    const Vec3 above = along(along(point->position, tangent, offset), point->normal, offset / 2);
    const RayHit hit = ray_cast(&prober->scene, above, vec3_scale(point->normal, -1), 2 * offset);
    const double turn = atan2(vec3_dot(hit.normal, tangent), vec3_dot(hit.normal, point->normal));
    const double step = turn - arc->turn[side];
    arc->has_ended[side] = hit.part == RAY_FLOOR || step < -turn_without_one;
    if (arc->has_ended[side])
        return;
    arc->offset[side] = offset;
    arc->turn[side] = turn;
    arc->sharpest[1] = fmax(arc->sharpest[1], fmin(arc->sharpest[0], step));
    arc->sharpest[0] = fmax(arc->sharpest[0], step);
}

static double measure_radius(const Prober *prober, const WettedPoint *point)
{
    const Vec3 wind = along(vec3(1, 0, 0), point->normal, -point->normal.v[0]);
    Arc arc = {0};
    for (int rung = 0; vec3_length(wind) > 1e-3 && exp2(rung / 2.0) < most_offset / least_offset; rung++) {
        for (int side = 0; side < 2; side++)
            if (!arc.has_ended[side])
                extend_arc(prober, point, vec3_scale(vec3_unit(wind), 1 - 2 * side),
                           least_offset * prober->size * exp2(rung / 2.0), side, &arc);
        const double smooth = arc.turn[0] + arc.turn[1] - arc.sharpest[0];
        if (smooth > turn_without_one && smooth - arc.sharpest[1] > turn_without_two &&
            fmin(arc.turn[0], arc.turn[1]) > turn_each_way)
            return (arc.offset[0] + arc.offset[1]) / (sin(arc.turn[0]) + sin(arc.turn[1]));
    }
    return HUGE_VAL;
}

/* Follows the surface upstream and downstream, in growing steps, until a ray across the wind misses it. */
static double measure_chord(const Prober *prober, const WettedPoint *point)
{
    const double growth = 1.2;
    const Vec3 across = vec3(0, point->normal.v[1], point->normal.v[2]);
    if (vec3_length(across) < facing_cosine)
        return HUGE_VAL;
    double chord = 0;
    for (int side = -1; side <= 1; side += 2) {
        double offset = prober->size / 256;
        while (offset < prober->size) {
            const Vec3 above = along(along(point->position, vec3(side, 0, 0), offset), across, offset);
            if (isinf(
                    ray_cast(&prober->scene, above, vec3_scale(vec3_unit(across), -1), 2 * offset).distance))
                break;
            offset *= growth;
        }
        chord += offset / sqrt(growth);
    }
    return chord;
}

static int32_t find_opposite(const Prober *prober, WettedPoint image)
{
    const double tolerance = mirror_tolerance * prober->size;
    image.position.v[1] = 2 * prober->middle_y - image.position.v[1];
    image.normal.v[1] *= -1;
    return ray_cast(&prober->scene, along(image.position, image.normal, tolerance),
                    vec3_scale(image.normal, -1), 2 * tolerance)
        .part;
}

/* Under a tyre the gap narrows to nothing, so no level would be fine enough. */
static bool closes_on_floor(const Prober *prober, const WettedPoint *point)
{
    const Vec3 inwards = vec3(-point->normal.v[0], -point->normal.v[1], 0);
    const double slope = vec3_length(inwards);
    Vec3 low = point->position;
    low.v[2] = prober->scene.floor_height + point->gap / 4;
    return slope > 0.01 &&
           !isinf(ray_cast(&prober->scene, low, vec3_unit(inwards), 2 * point->gap / slope).distance);
}

/* One that is not wetted gets a gap of 0. */
static void measure_point(const Prober *prober, WettedPoint *point, int64_t seed)
{
    if (!find_wetted_side(prober, point, seed))
        return;
    const RayHit ahead = look_from(prober, point->position, point->normal, point->normal);
    point->gap = vec3_dot(ahead.normal, point->normal) < -facing_cosine ? ahead.distance : HUGE_VAL;
    point->faces_floor = ahead.part == RAY_FLOOR;
    if (point->faces_floor && !isinf(point->gap) && closes_on_floor(prober, point))
        point->gap = HUGE_VAL;
    point->radius = isinf(ahead.distance) ? measure_radius(prober, point) : HUGE_VAL;
    point->chord = prober->wants_chords ? measure_chord(prober, point) : HUGE_VAL;
    point->opposite = find_opposite(prober, *point);
}

static Vec3 area_vector(const RayScene *scene, int64_t facet, Vec3 corner[3])
{
    ray_scene_corners(scene, &scene->soup.facets[facet], corner);
    return vec3_scale(triangle_normal(corner[0], corner[1], corner[2]), 0.5);
}

/* One point falls at random in each equal share of the area, and the BVH has put near facets together. */
static void scatter_points(const RayScene *scene, int samples, WettedSurface *surface)
{
    Vec3 corner[3];
    for (int64_t i = 0; i < scene->soup.facet_count; i++)
        surface->point_area += vec3_length(area_vector(scene, i, corner)) / samples;
    double passed = 0;
    for (int64_t i = 0; i < scene->soup.facet_count; i++) {
        const Vec3 area = area_vector(scene, i, corner);
        passed += vec3_length(area);
        while (surface->count < samples) {
            const Vec3 random = wall_sample_scatter(-1 - surface->count);
            if ((surface->count + random.v[2]) * surface->point_area >= passed)
                break;
            const Vec3 edge = along(corner[1], vec3_subtract(corner[2], corner[1]), random.v[0]);
            surface->points[surface->count++] =
                (WettedPoint){along(corner[0], vec3_subtract(edge, corner[0]), sqrt(random.v[1])),
                              vec3_unit(area), .part = scene->soup.facets[i].piece};
        }
    }
}

static void measure_points(const Prober *prober, WettedSurface *surface)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < surface->count; i++)
        measure_point(prober, &surface->points[i], (int64_t)i * BOUNCES_A_SAMPLE);
    int wetted = 0, mirrored = 0;
    for (const WettedPoint *point = surface->points; point < surface->points + surface->count; point++) {
        mirrored += point->gap > 0 && point->opposite >= 0;
        if (point->gap > 0)
            surface->points[wetted++] = *point;
    }
    surface->count = wetted;
    surface->is_symmetric = mirrored > 0.9 * wetted;
}

static Status list_parts(const MeshSet *mesh_set, WettedSurface *surface, Error *error)
{
    int64_t capacity = 0;
    for (int body = 0; body < mesh_set->count; body++) {
        const Mesh *mesh = &mesh_set->meshes[body];
        TRY(RESERVE(surface->parts, capacity, surface->part_count + mesh->part_count, error));
        for (int64_t i = 0; i < mesh->part_count; i++)
            surface->parts[surface->part_count++] =
                (WettedPart){body, mesh->part_count > 1 ? surface->names.length + mesh->parts[i].name : -1};
        text_append_bytes(&surface->names, mesh->names.data, (size_t)mesh->names.length);
    }
    return text_check(&surface->names, error);
}

Status wetted_surface_create(const MeshSet *mesh_set, int dimensions, double floor_height, bool wants_chords,
                             WettedSurface *surface, Error *error)
{
    const int samples = dimensions == 3 ? SAMPLES_3D : SAMPLES_2D;
    const Vec3 size = bounds_size(mesh_set->bounds);
    Prober prober = {.dimensions = dimensions,
                     .size = fmax(fmax(size.v[0], size.v[1]), dimensions == 3 ? size.v[2] : 0),
                     .middle_y = bounds_middle(mesh_set->bounds).v[1],
                     .wants_chords = wants_chords};
    *surface = (WettedSurface){0};
    TRY(list_parts(mesh_set, surface, error));
    TRY(ALLOCATE(surface->points, samples, error));
    const Status status = ray_scene_create(mesh_set, floor_height, &prober.scene, error);
    if (status == STATUS_OK) {
        scatter_points(&prober.scene, samples, surface);
        measure_points(&prober, surface);
        surface->point_area /= dimensions == 2 ? size.v[2] : 1;
    }
    ray_scene_free(&prober.scene);
    return status;
}

void wetted_surface_free(WettedSurface *surface)
{
    free(surface->points);
    free(surface->parts);
    text_free(&surface->names);
    *surface = (WettedSurface){0};
}

static int compare_widths(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

Status wetted_surface_street(const WettedSurface *surface, double least, double *width, Error *error)
{
    double *widths;
    TRY(ALLOCATE(widths, surface->count, error));
    int walls = 0, count = 0;
    for (const WettedPoint *point = surface->points; point < surface->points + surface->count; point++) {
        const bool is_wall = fabs(point->normal.v[2]) < 0.3;
        walls += is_wall;
        if (is_wall && point->gap > least && !isinf(point->gap))
            widths[count++] = point->gap;
    }
    qsort(widths, (size_t)count, sizeof *widths, compare_widths);
    *width = count > walls / 10 ? widths[count / 2] : 0;
    free(widths);
    return STATUS_OK;
}
