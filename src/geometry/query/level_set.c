#include "geometry/query/level_set.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "geometry/query/inside.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"
#include "grid/brick.h"
#include "grid/snap.h"

enum { REACH = LEVEL_SET_REACH / LEVEL_SET_UNITS, VOXEL_SHIFT = 3 * BRICK_SHIFT };
enum { MOST_BRICKS = 1 << (32 - VOXEL_SHIFT) };

static const double least_half_thickness = 0.5;
static const double exact_distance = 1.5; /* further off, the nodes between cell corners are interpolated */

/* Keeps the test for the inside off the edges of a mesh that follows the grid. */
static const Vec3 jitter = {{1e-6, 1.4142136e-6, 1.7320508e-6}};

typedef struct {
    const Scene *scene;
    int body;
    bool is_2d;
    LevelSet *set;
} Builder;

static double signed_distance(const Builder *builder, Vec3 point, double reach, Vec3 *normal)
{
    const Nearest nearest = nearest_on_body(builder->scene, builder->body, point, reach);
    const double sign = inside_body(builder->scene, builder->body, point) ? -1 : 1;
    *normal = vec3_scale(nearest.away, sign);
    return sign * nearest.distance;
}

/* Behind a wall of thickness t under 2 h, a probe at depth h is at a signed distance of h - t. */
static double thickened_distance(const Builder *builder, Vec3 point)
{
    Vec3 normal, unused;
    const double distance = signed_distance(builder, point, REACH + least_half_thickness, &normal);
    const Vec3 probe = vec3_subtract(point, vec3_scale(normal, distance + least_half_thickness));
    return distance -
           (least_half_thickness + signed_distance(builder, probe, least_half_thickness, &unused)) / 2;
}

/* Nodes count from the brick's corner. */
static Vec3 node_point(const Builder *builder, int64_t brick, const int node[3])
{
    int32_t voxel[3];
    level_set_find_voxel(builder->set->shape, (uint32_t)brick << VOXEL_SHIFT, voxel);
    Vec3 point;
    for (int k = 0; k < 3; k++)
        point.v[k] =
            builder->set->shape.corner[k] + voxel[k] + (builder->is_2d && k == 2 ? 1 : node[k]) / 2.0;
    return vec3_add(point, jitter);
}

static Status classify_brick(void *context, int64_t brick, Error *error)
{
    (void)error;
    const Builder *builder = context;
    const double half_diagonal = BRICK_SIDE * sqrt(3) / 2, outside = half_diagonal + REACH,
                 inside = half_diagonal + 1;
    Vec3 normal;
    const double distance =
        signed_distance(builder, node_point(builder, brick, (int[]){BRICK_SIDE, BRICK_SIDE, BRICK_SIDE}),
                        outside + 1, &normal);
    builder->set->bricks[brick] = distance > outside ? BRICK_OUTSIDE : distance < -inside ? BRICK_INSIDE : 0;
    return STATUS_OK;
}

static int node_offset(const LevelSet *set, int x, int y, int z)
{
    return x + LEVEL_SET_ROW * y + set->shape.plane * z;
}

static int32_t mean_of_corners(const LevelSet *set, const int16_t *nodes, const int node[3])
{
    int32_t sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        for (int k = 0; k < 3; k++)
            at[k] = node[k] + node[k] % 2 * (corner >> k & 1 ? 1 : -1);
        sum += nodes[node_offset(set, at[0], at[1], at[2])];
    }
    return sum / 8;
}

/* First the corners of the cells, and then the nodes between them. */
static Status fill_brick(void *context, int64_t brick, Error *error)
{
    (void)error;
    const Builder *builder = context;
    const LevelSet *set = builder->set;
    const int count = LEVEL_SET_ROW * LEVEL_SET_ROW * (builder->is_2d ? 1 : LEVEL_SET_ROW);
    for (int i = 0; i < 2 * count && set->bricks[brick] >= 0; i++) {
        int16_t *nodes = set->nodes + set->bricks[brick];
        const int offset = i % count;
        const int node[3] = {offset % LEVEL_SET_ROW, offset / LEVEL_SET_ROW % LEVEL_SET_ROW,
                             offset / (LEVEL_SET_ROW * LEVEL_SET_ROW)};
        const bool is_between = (node[0] | node[1] | node[2]) % 2;
        if (is_between != (i >= count))
            continue;
        double value = is_between ? mean_of_corners(set, nodes, node) : 0;
        if (fabs(value) < exact_distance * LEVEL_SET_UNITS)
            value = round(thickened_distance(builder, node_point(builder, brick, node)) * LEVEL_SET_UNITS);
        nodes[offset] = (int16_t)fmin(fmax(value, -LEVEL_SET_REACH), LEVEL_SET_REACH);
    }
    return STATUS_OK;
}

static Status refuse_size(const Builder *builder, Error *error)
{
    const Body *body = &builder->scene->spec->bodies[builder->body];
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: body \"%s\" spans too many cells to turn through the grid; raise grid.cell", body->place,
                body->name);
}

static Status lay_out(const Builder *builder, Error *error)
{
    const Grid *grid = &builder->scene->spec->grid;
    const Bounds bounds = builder->scene->bodies[builder->body].swept.body;
    LevelSet *set = builder->set;
    set->shape =
        (LevelSetShape){.bricks = {1, 1, 1}, .plane = builder->is_2d ? 0 : LEVEL_SET_ROW * LEVEL_SET_ROW};
    set->brick_count = 1;
    for (int k = 0; k < 3 - builder->is_2d; k++) {
        const double low = floor((bounds.min.v[k] - grid->origin.v[k]) / grid->cell) - REACH,
                     bricks = ceil(((bounds.max.v[k] - grid->origin.v[k]) / grid->cell + REACH - low) /
                                   BRICK_SIDE);
        if (fabs(low) > (double)GRID_MAX_LENGTH || bricks * (double)set->brick_count > MOST_BRICKS ||
            bricks > 1 << 18)
            return refuse_size(builder, error);
        set->shape.corner[k] = (int32_t)low;
        set->shape.bricks[k] = (int32_t)bricks;
        set->brick_count *= set->shape.bricks[k];
    }
    return ALLOCATE(set->bricks, set->brick_count, error);
}

static Status number_nodes(const Builder *builder, Error *error)
{
    LevelSet *set = builder->set;
    for (int32_t *brick = set->bricks; brick < set->bricks + set->brick_count; brick++) {
        if (*brick < 0)
            continue;
        *brick = (int32_t)set->node_count;
        set->node_count += node_offset(set, 0, LEVEL_SET_ROW, LEVEL_SET_ROW - 1);
        if (set->node_count > INT32_MAX)
            return refuse_size(builder, error);
    }
    return ALLOCATE(set->nodes, set->node_count, error);
}

/* Of its 27 nodes, between which the distance is interpolated. */
static void find_range(const LevelSet *set, uint32_t voxel, int32_t *least, int32_t *most)
{
    const int32_t first = set->bricks[voxel >> VOXEL_SHIFT];
    *least = LEVEL_SET_REACH;
    *most = -LEVEL_SET_REACH;
    for (int i = 0; i < LINKS; i++) {
        int node[3];
        for (int k = 0; k < 3; k++)
            node[k] = 2 * (int)((voxel >> k * BRICK_SHIFT) % BRICK_SIDE) + 1 + link_step(i, k);
        const int32_t value =
            first < 0 ? -LEVEL_SET_REACH : set->nodes[first + node_offset(set, node[0], node[1], node[2])];
        *least = value < *least ? value : *least;
        *most = value > *most ? value : *most;
    }
}

static Status list_voxels(const Builder *builder, bool are_solid, Error *error)
{
    LevelSet *set = builder->set;
    int64_t capacity = set->voxel_count;
    const int32_t depth = link_reach(builder->is_2d) + LINK_MARGIN; /* of the longest link */
    for (int64_t brick = 0; brick < set->brick_count; brick++) {
        for (int i = 0; i < brick_cells(builder->is_2d) && set->bricks[brick] != BRICK_OUTSIDE; i++) {
            const uint32_t voxel = (uint32_t)brick << VOXEL_SHIFT | (uint32_t)i;
            int32_t least, most;
            find_range(set, voxel, &least, &most);
            if (least > depth || (most <= 0) != are_solid)
                continue;
            TRY(RESERVE(set->voxels, capacity, set->voxel_count + 1, error));
            set->voxels[set->voxel_count++] = (BodyVoxel){.number = voxel};
        }
    }
    return set->voxel_count > INT32_MAX ? refuse_size(builder, error) : STATUS_OK;
}

/* The direction of a sharp edge, if that is what lies nearest to a point outside. Just behind such an edge, a
 * face is nearer than the edge is. A trailing edge is too thin to count, and a nose too round. */
static bool find_edge(const Builder *builder, Vec3 point, Vec3 *direction)
{
    const double depth = 0.25, sharp_cosine = 0.9, least_bulk = 0.25;
    Vec3 normal, face, unused;
    const double distance = signed_distance(builder, point, REACH, &normal);
    const Vec3 foot = vec3_subtract(point, vec3_scale(normal, distance));
    if (distance <= 0 || distance >= REACH)
        return false;
    const double behind =
        signed_distance(builder, vec3_subtract(foot, vec3_scale(normal, depth)), depth, &face);
    *direction = vec3_cross(normal, face);
    if (behind > 0 || behind < -sharp_cosine * depth || vec3_length(*direction) < 0.25)
        return false;
    const Vec3 between = vec3_subtract(foot, vec3_scale(vec3_unit(vec3_add(normal, face)), depth));
    return signed_distance(builder, between, depth, &unused) < -least_bulk * depth;
}

/* What the nearest wall lacks of a cell's thickness, and its normal, which at its edge is that of its sides.
 * Two probes, a cell to either side, are together short of two cells by the wall's thickness. */
static double find_thin_wall(const Builder *builder, Vec3 point, Vec3 *across)
{
    const double depth = 0.5, side_cosine = 0.94;
    Vec3 normal, unused;
    const double distance = signed_distance(builder, point, REACH, &normal);
    const Vec3 foot = vec3_subtract(point, vec3_scale(normal, distance));
    signed_distance(builder, vec3_subtract(foot, vec3_scale(normal, depth)), 1, across);
    if (fabs(vec3_dot(*across, normal)) > side_cosine)
        *across = normal;
    double thickness = 2;
    for (int side = -1; side <= 1; side += 2)
        thickness -= signed_distance(builder, vec3_add(foot, vec3_scale(*across, side)), 1, &unused);
    return fmin(fmax(1 - thickness, 0), 1);
}

/* The point so many nodes from a voxel's low corner. */
static Vec3 voxel_point(const Builder *builder, const BodyVoxel *voxel, const int offset[3])
{
    int node[3];
    for (int k = 0; k < 3; k++)
        node[k] = 2 * (int)((voxel->number >> k * BRICK_SHIFT) % BRICK_SIDE) + offset[k];
    return node_point(builder, voxel->number >> VOXEL_SHIFT, node);
}

static void store_direction(Vec3 direction, int16_t stored[3])
{
    for (int k = 0; k < 3; k++)
        stored[k] = (int16_t)lround(LEVEL_SET_UNITS * direction.v[k]);
}

/* It looks for a sharp edge from a cell beyond each of the voxel's corners. */
static Status find_directions(void *context, int64_t index, Error *error)
{
    (void)error;
    const double most_added_at_edges = 0.25;
    const Builder *builder = context;
    BodyVoxel *voxel = &builder->set->voxels[index];
    Vec3 direction;
    const double added = find_thin_wall(builder, voxel_point(builder, voxel, (int[]){1, 1, 1}), &direction);
    store_direction(vec3_scale(direction, sqrt(added)), voxel->across);
    for (int corner = 0; corner < (builder->is_2d ? 4 : 8) && added <= most_added_at_edges; corner++) {
        const int offset[3] = {corner & 1 ? 4 : -2, corner & 2 ? 4 : -2, corner & 4 ? 4 : -2};
        if (find_edge(builder, voxel_point(builder, voxel, offset), &direction)) {
            store_direction(vec3_unit(direction), voxel->edge);
            break;
        }
    }
    return STATUS_OK;
}

Status level_set_create(const Scene *scene, int body, LevelSet *set, Error *error)
{
    const Grid *grid = &scene->spec->grid;
    const BodyPose pose = scene->bodies[body].pose;
    *set = (LevelSet){.centre = vec3_scale(vec3_subtract(pose.centre, grid->origin), 1 / grid->cell),
                      .axis = pose.axis};
    Builder builder = {scene, body, scene->spec->dimensions == 2, set};
    TRY(lay_out(&builder, error));
    TRY(parallel_for(set->brick_count, true, classify_brick, &builder, error));
    TRY(number_nodes(&builder, error));
    TRY(parallel_for(set->brick_count, true, fill_brick, &builder, error));
    TRY(list_voxels(&builder, false, error));
    set->wall_voxels = set->voxel_count;
    TRY(parallel_for(set->wall_voxels, true, find_directions, &builder, error));
    return list_voxels(&builder, true, error);
}

void level_set_free(LevelSet *set)
{
    free(set->bricks);
    free(set->nodes);
    free(set->voxels);
}

static Vec3 turned(Vec3 vector, Vec3 axis, double angle)
{
    const Vec3 along = vec3_scale(axis, vec3_dot(axis, vector));
    return vec3_add(vec3_add(along, vec3_scale(vec3_subtract(vector, along), cos(angle))),
                    vec3_scale(vec3_cross(axis, vector), sin(angle)));
}

Pose level_set_pose(const LevelSet *set, double angle)
{
    const int32_t *corner = set->shape.corner;
    const Vec3 half = vec3(0.5, 0.5, 0.5),
               centre = vec3_subtract(set->centre, vec3(corner[0], corner[1], corner[2]));
    const Vec3 shift = vec3_add(turned(vec3_subtract(half, centre), set->axis, -angle), centre),
               inverse_shift = turned(vec3_subtract(half, shift), set->axis, angle);
    Pose pose = {0};
    for (int k = 0; k < 3; k++) {
        const Vec3 column = turned(vec3(k == 0, k == 1, k == 2), set->axis, -angle);
        pose.shift[k] = llround(ldexp(shift.v[k], POSE_BITS));
        pose.inverse_shift[k] = llround(ldexp(inverse_shift.v[k], POSE_BITS));
        for (int i = 0; i < 3; i++) /* even, so that half a link is exact */
            pose.matrix[i][k] = 2 * (int32_t)lround(ldexp(column.v[i], POSE_BITS - 1));
    }
    return pose;
}

static int compare_voxels(const void *first, const void *second)
{
    const uint32_t a = ((const BodyVoxel *)first)->number, b = ((const BodyVoxel *)second)->number;
    return (a > b) - (a < b);
}

int64_t level_set_find_wall_voxel(const LevelSet *set, const int32_t cell[3])
{
    uint32_t brick = 0, within = 0;
    for (int k = 2; k >= 0; k--) {
        const int32_t voxel = cell[k] - set->shape.corner[k];
        if (voxel < 0 || voxel >= BRICK_SIDE * set->shape.bricks[k] || set->wall_voxels == 0)
            return -1;
        brick = brick * (uint32_t)set->shape.bricks[k] + (uint32_t)voxel / BRICK_SIDE;
        within = within * BRICK_SIDE + (uint32_t)voxel % BRICK_SIDE;
    }
    const BodyVoxel key = {.number = brick << VOXEL_SHIFT | within};
    const BodyVoxel *found = bsearch(&key, set->voxels, (size_t)set->wall_voxels, sizeof key, compare_voxels);
    return found ? found - set->voxels : -1;
}

Box level_set_swept_cells(const Scene *scene, int body)
{
    const Case *spec = scene->spec;
    Box cells = snap_outwards(&spec->grid, spec->dimensions, scene->bodies[body].swept.bounds);
    for (int k = 0; k < 3; k++) {
        cells.lo[k] -= REACH;
        cells.hi[k] += REACH;
    }
    return box_intersection(cells, box_of_size(spec->grid.cells));
}

double level_set_angle(const Scene *scene, int body, const Lattice *finest, int64_t step)
{
    const BodyPose pose = scene->bodies[body].pose;
    const double time = (double)step - 0.5, ramp = (double)finest->ramp_steps,
                 t = time < ramp ? time / ramp : 1;
    const double steps_at_speed = time < ramp ? ramp * t * t * t * t * (2.5 + t * (t - 3)) : time - ramp / 2;
    return vec3_dot(pose.angular_velocity, pose.axis) * finest->time_step * steps_at_speed;
}
