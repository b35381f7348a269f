#include "output/surface/force_correction.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/tessellate/surface_levels.h"

/* Node spacing, in the body's coarsest cells. A region must span many steps of the staircase, to average out
 * their noise, but only part of the body. */
static const double least_spacing = 4, most_spacing = 64, spacings_along_body = 2;

/* Regularisation: pressure cannot push along a wall whose normals differ by under about a degree. */
static const double regularisation = 3e-4;

/* The largest change of Cp, relative where |Cp| > 1. A larger deficit is not due to smoothing, as on a wire
 * far thinner than a cell. */
static const double most_change = 0.25;

/* The largest credible relative change of friction. More is not the wall law's error, but staircase noise at
 * the end of a flat wall. */
static const double credible_share = 0.15;

/* In the units of the body's coarsest level, this leaves room for the greatest load on every cell of a
 * region's surface. */
enum { FORCE_BITS = 36 };

/* The eight nodes round a point, and their trilinear weights. */
typedef struct {
    int64_t node[8];
    double share[8];
} NodeWeights;

static NodeWeights weights_at(const CorrectionGrid *grid, Vec3 point)
{
    const Vec3 place =
        vec3_scale(vec3_subtract(bounds_clamp(grid->bounds, point), grid->bounds.min), 1 / grid->spacing);
    NodeWeights weights;
    for (int corner = 0; corner < 8; corner++) {
        int64_t node[3];
        weights.share[corner] = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int side = corner >> axis & 1;
            const int64_t low = size_min((int64_t)place.v[axis], grid->nodes.hi[axis] - 2);
            node[axis] = low + side;
            weights.share[corner] *= side ? place.v[axis] - (double)low : (double)(low + 1) - place.v[axis];
        }
        weights.node[corner] = grid->first + box_offset(grid->nodes, node);
    }
    return weights;
}

/* The nodes are centred on the body, so that a symmetric flow stays so. */
static void place_nodes(CorrectionGrid *grid)
{
    const Vec3 size = bounds_size(grid->bounds), middle = bounds_middle(grid->bounds);
    const double longest = fmax(size.v[0], fmax(size.v[1], size.v[2]));
    grid->spacing = fmin(fmax(longest / spacings_along_body, ldexp(least_spacing, grid->level)),
                         ldexp(most_spacing, grid->level));
    for (int axis = 0; axis < 3; axis++) {
        const double intervals = fmax(ceil(size.v[axis] / grid->spacing - GRID_TOLERANCE), 1);
        grid->nodes.hi[axis] = (int64_t)intervals + 1;
        grid->bounds.min.v[axis] = middle.v[axis] - intervals * grid->spacing / 2;
        grid->bounds.max.v[axis] = middle.v[axis] + intervals * grid->spacing / 2;
    }
}

static void find_levels(CorrectionGrid *grids, const Case *spec, const OutputMesh *output_mesh)
{
    for (int64_t i = 0; i < output_mesh->shown_count && nest_levels(&spec->nest) > 1; i++) {
        const Polygon whole = output_mesh_polygon(output_mesh, i);
        const Polygon inside = clip_triangle(whole.corner, bounds_of_grid(&spec->grid));
        CorrectionGrid *grid = &grids[output_mesh->parts[output_mesh->triangles[i].part].body];
        LevelMix mix = {.coarsest = grid->level};
        level_mix_add(&mix, &spec->nest, &inside);
        grid->level = mix.coarsest;
    }
}

static Status create_grids(Correction *correction, const Case *spec, const OutputMesh *output_mesh,
                           Error *error)
{
    TRY(ALLOCATE(correction->grids, spec->body_count, error));
    for (int body = 0; body < spec->body_count; body++)
        correction->grids[body].bounds = bounds_empty();
    find_levels(correction->grids, spec, output_mesh);
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    for (const OutputMeshTriangle *triangle = output_mesh->triangles;
         triangle < output_mesh->triangles + output_mesh->triangle_count; triangle++) {
        for (int i = 0; i < 3; i++) {
            const Vec3 point = bounds_clamp(tunnel, output_mesh_point(output_mesh, triangle->corner[i]));
            bounds_include(&correction->grids[output_mesh->parts[triangle->part].body].bounds,
                           vec3_scale(vec3_subtract(point, tunnel.min), 1 / spec->grid.cell));
        }
    }
    for (CorrectionGrid *grid = correction->grids; grid < correction->grids + spec->body_count; grid++) {
        if (grid->bounds.min.v[0] > grid->bounds.max.v[0])
            grid->bounds = (Bounds){{{0}}, {{0}}};
        place_nodes(grid);
        grid->first = correction->node_count;
        correction->node_count += box_cells(grid->nodes);
    }
    return STATUS_OK;
}

/* A link may cross a periodic face before it hits. */
static Vec3 place_of_link_group(const Nest *nest, const WallLinkGroup *link_group)
{
    const Grid *grid = &nest->grids[link_group->level];
    Vec3 place;
    for (int axis = 0; axis < 3; axis++) {
        const double at = link_group->cell[axis] + 0.5 + (double)link_group->hit[axis],
                     length = (double)grid->cells[axis];
        place.v[axis] = grid->faces[axis][0] == FACE_PERIODIC ? at - length * floor(at / length) : at;
    }
    return point_in_finer_cells(nest, place, link_group->level);
}

/* A level's unit of force is 2 to this power, in the finest level's. */
static int force_exponent(const Case *spec, int level)
{
    return level * (spec->dimensions - 1);
}

static void scatter_forces(const Correction *correction, const Case *spec, const WallRecord *record,
                           int64_t (*forces)[3])
{
    for (int i = 0; i < record->count; i++) {
        const WallLinkGroup *link_group = &record->link_groups[i];
        const CorrectionGrid *grid = &correction->grids[link_group->body];
        const NodeWeights weights = weights_at(grid, place_of_link_group(&spec->nest, link_group));
        const int bits = FORCE_BITS + force_exponent(spec, link_group->level - grid->level);
        const Vec3 force = vec3_scale(wall_record_weighted_force(record, i), ldexp(1, bits));
        for (int corner = 0; corner < 8; corner++)
            for (int axis = 0; axis < 3; axis++)
                forces[weights.node[corner]][axis] += (int64_t)(weights.share[corner] * force.v[axis]);
    }
}

static void keep_forces(Correction *correction, const Case *spec, int64_t (*forces)[3],
                        double dynamic_pressure)
{
    for (CorrectionGrid *grid = correction->grids; grid < correction->grids + spec->body_count; grid++) {
        const int bits = FORCE_BITS - force_exponent(spec, grid->level);
        for (int64_t node = grid->first; node < grid->first + box_cells(grid->nodes); node++) {
            Vec3 *deficit = &correction->nodes[node].deficit;
            for (int axis = 0; axis < 3; axis++)
                deficit->v[axis] = ldexp((double)forces[node][axis], -bits) / dynamic_pressure;
            grid->force = vec3_add(grid->force, *deficit);
        }
    }
}

Status correction_create(Correction *correction, const Comm *comm, const Case *spec,
                         const OutputMesh *output_mesh, const WallRecord *record, double dynamic_pressure,
                         Error *error)
{
    int64_t(*forces)[3] = NULL;
    Status status = create_grids(correction, spec, output_mesh, error);
    if (status == STATUS_OK)
        status = ALLOCATE(forces, correction->node_count, error);
    if (status == STATUS_OK && comm->rank == 0)
        status = ALLOCATE(correction->nodes, correction->node_count, error);
    status = comm_agree(comm, status, error);
    if (status == STATUS_OK) {
        scatter_forces(correction, spec, record, forces);
        comm_total(comm, *forces, 3 * correction->node_count);
        if (comm->rank == 0)
            keep_forces(correction, spec, forces, dynamic_pressure);
    }
    free(forces);
    return status;
}

void correction_free(Correction *correction)
{
    free(correction->grids);
    free(correction->nodes);
}

void correction_add(Correction *correction, const SurfacePoint *point, Traction traction)
{
    const NodeWeights weights = weights_at(&correction->grids[point->body], point->centre);
    const Vec3 force = vec3_subtract(traction.cf, vec3_scale(point->normal, traction.cp));
    for (int corner = 0; corner < 8; corner++) {
        CorrectionNode *node = &correction->nodes[weights.node[corner]];
        const double area = weights.share[corner] * point->area;
        node->area += area;
        node->friction = vec3_add(node->friction, vec3_scale(traction.cf, area));
        node->squares += area * traction.cp * traction.cp;
        node->deficit = vec3_subtract(node->deficit, vec3_scale(force, area));
        for (int axis = 0; axis < 3; axis++)
            node->normal_tensor[axis] =
                vec3_add(node->normal_tensor[axis], vec3_scale(point->normal, area * point->normal.v[axis]));
    }
}

/* The least change of pressure that gives a region some force is -strength . normal. */
static Vec3 strength_of(const CorrectionNode *node)
{
    Vec3 rows[3], strength = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = node->normal_tensor[axis];
        rows[axis].v[axis] += regularisation * node->area;
    }
    const double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    if (!(determinant > 0))
        return strength;
    for (int axis = 0; axis < 3; axis++)
        strength.v[axis] =
            vec3_dot(node->deficit, vec3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3])) / determinant;
    double change = 0; /* squared, and summed over the area */
    for (int axis = 0; axis < 3; axis++)
        change += strength.v[axis] * vec3_dot(node->normal_tensor[axis], strength);
    const double limit = most_change * most_change * (node->area + node->squares);
    return change > limit ? vec3_scale(strength, sqrt(limit / change)) : strength;
}

/* The deficit that pressure cannot supply scales the wall law's friction. */
static double gain_of(const CorrectionNode *node)
{
    Vec3 left = node->deficit;
    for (int axis = 0; axis < 3; axis++)
        left.v[axis] -= vec3_dot(node->normal_tensor[axis], node->strength);
    const double share = vec3_dot(left, node->friction) / vec3_dot(node->friction, node->friction);
    const double doubt = share * share / (credible_share * credible_share);
    return isfinite(share) ? share / (1 + doubt * doubt) : 0;
}

void correction_solve(Correction *correction, bool adjusts_friction)
{
    for (CorrectionNode *node = correction->nodes; node < correction->nodes + correction->node_count;
         node++) {
        node->strength = strength_of(node);
        node->gain = adjusts_friction ? gain_of(node) : 0;
    }
}

Traction correction_change(const Correction *correction, const SurfacePoint *point, Traction traction)
{
    const NodeWeights weights = weights_at(&correction->grids[point->body], point->centre);
    double cp = 0, gain = 0;
    for (int corner = 0; corner < 8; corner++) {
        const CorrectionNode *node = &correction->nodes[weights.node[corner]];
        cp -= weights.share[corner] * vec3_dot(node->strength, point->normal);
        gain += weights.share[corner] * node->gain;
    }
    /* A plate's edge may supply all of the normal tensor along the plate, with almost no area. */
    const double limit = 2 * most_change * fmax(fabs(traction.cp), 1);
    return (Traction){fmin(fmax(cp, -limit), limit), vec3_scale(traction.cf, gain)};
}
