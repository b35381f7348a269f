#include "output/surface/wall_division.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"
#include "solver/block/number.h"
#include "solver/boundary/loads.h"
#include "solver/boundary/wall_motion.h"
#include "solver/wall_sums.h"

/* The obstacles span from half this many slabs to all of them, and one more at most. */
enum { SLABS = 48 };

/* In a level's cells. The mean of a link group's hits is within a link's length of each. */
static const double part_reach = 2;

static void place_slabs(WallDivision *division, const Run *run)
{
    const Bounds hull = run_obstacle_bounds(run);
    int exponent;
    frexp(fmax(bounds_size(hull).v[0] / SLABS, run->spec->grid.cell), &exponent);
    const double width = division->slab_width = ldexp(1, exponent);
    division->first_edge = width * floor(hull.min.v[0] / width);
    division->slab_count = (int)((hull.max.v[0] - division->first_edge) / width) + 1;
}

int wall_division_slab(const WallDivision *division, double x)
{
    return (int)fmin(fmax((x - division->first_edge) / division->slab_width, 0), division->slab_count - 1);
}

static Status add_part(WallDivision *division, WallPart part, Bounds bounds, Error *error)
{
    part.first_slab = wall_division_slab(division, bounds.min.v[0]);
    part.slab_count = wall_division_slab(division, bounds.max.v[0]) + 1 - part.first_slab;
    part.first_piece = division->piece_count;
    division->piece_count += part.slab_count;
    TRY(RESERVE(division->parts, division->capacity, division->part_count + 1, error));
    division->parts[division->part_count++] = part;
    return STATUS_OK;
}

/* Gives the number of the body's parts that reach the tunnel. The others' bounds are left empty. */
static int64_t measure_parts(const Case *spec, const PlacedBody *placed_body, Bounds *bounds)
{
    const Mesh *mesh = placed_body->mesh;
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    int64_t count = 0;
    for (int64_t part = 0; part < mesh->part_count; part++)
        bounds[part] = bounds_empty();
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        const int64_t part = mesh->triangles[i].part;
        if (!placed_body->takes_part[part])
            continue;
        Vec3 corner[3];
        mesh_corners(mesh, i, &placed_body->placed, corner);
        Bounds triangle = bounds_empty();
        for (int k = 0; k < 3; k++)
            bounds_include(&triangle, corner[k]);
        if (!bounds_overlap(triangle, tunnel, 0))
            continue;
        count += bounds_are_empty(bounds[part]);
        bounds[part] = bounds_hull(bounds[part], triangle);
    }
    return count;
}

/* A turning body has no link groups to divide. `bounds` has room for each part of the mesh. */
static Status add_mesh_parts(WallDivision *division, const Run *run, int body, Bounds *bounds, Error *error)
{
    const PlacedBody *placed_body = &run->scene->placed_bodies.items[body];
    const Mesh *mesh = placed_body->mesh;
    const int64_t count = measure_parts(run->spec, placed_body, bounds);
    for (int64_t part = 0; part < mesh->part_count && count == 1; part++)
        if (!bounds_are_empty(bounds[part]))
            division->parts[division->first_part[body]].name = mesh_part_name(mesh, part);
    const bool is_too_many = count > 1 && division->part_count + count > DIVISION_MOST_PARTS;
    division->has_omitted_parts |= is_too_many;
    if (count < 2 || is_too_many || case_body_turns(run->spec, body))
        return STATUS_OK;
    TRY(ALLOCATE(division->of_mesh_part[body], mesh->part_count, error));
    for (int64_t part = 0; part < mesh->part_count; part++) {
        const bool is_there = !bounds_are_empty(bounds[part]);
        division->of_mesh_part[body][part] = is_there ? (int32_t)division->part_count : -1;
        if (is_there)
            TRY(add_part(division,
                         (WallPart){.body = body, .mesh_part = part, .name = mesh_part_name(mesh, part)},
                         bounds[part], error));
    }
    return STATUS_OK;
}

static Status add_body(WallDivision *division, const Run *run, int body, Error *error)
{
    const Mesh *mesh = run->scene->placed_bodies.items[body].mesh;
    division->first_part[body] = (int32_t)division->part_count;
    TRY(add_part(division, (WallPart){.body = body, .mesh_part = -1}, scene_measures(run->scene).bounds[body],
                 error));
    if (!mesh)
        return STATUS_OK;
    Bounds *bounds;
    TRY(ALLOCATE(bounds, mesh->part_count, error));
    const Status status = add_mesh_parts(division, run, body, bounds, error);
    free(bounds);
    return status;
}

/* The point and the reach are in finest cells from the grid's origin. */
static int32_t nearest_part(const WallDivision *division, const Scene *scene, int body, Vec3 point,
                            double reach)
{
    int32_t found = division->first_part[body];
    if (!division->of_mesh_part[body])
        return found;
    const Assembly *assembly = scene->bodies[body].assembly;
    const Triangle *triangles = scene->placed_bodies.items[body].mesh->triangles;
    const Point centre = point_nearest(vec3_scale(point, POINT_UNITS));
    const Box span = box_round(centre.v, (int64_t)(reach * POINT_UNITS));
    FacetCursor cursor = {0};
    for (const Facet *facet; (facet = assembly_next_facet(assembly, span, &cursor));) {
        Vec3 offset;
        if (facet->body != body || facet->role == FACET_FILLER ||
            !nearest_on_facet(&assembly->surface, facet, scene->spec->dimensions == 2, point, &offset))
            continue;
        const int32_t part = division->of_mesh_part[body][triangles[facet->triangle].part];
        if (part >= 0 && vec3_length(offset) < reach) {
            reach = vec3_length(offset);
            found = part;
        }
    }
    return found;
}

static int32_t piece_of(const void *context, const WallLinkGroup *link_group)
{
    const Run *run = context;
    const Case *spec = run->spec;
    if (case_is_terrain(spec, link_group->body))
        return NO_PART;
    const double size = 1 << link_group->level;
    Vec3 hit = vec3_of_floats(link_group->hit);
    for (int axis = 0; axis < 3; axis++)
        hit.v[axis] = (axis < spec->dimensions ? size : 1) * (hit.v[axis] + link_group->cell[axis] + 0.5);
    const WallDivision *division = run->division;
    const WallPart *part =
        &division->parts[nearest_part(division, run->scene, link_group->body, hit, size * part_reach)];
    const int slab = wall_division_slab(division, spec->grid.origin.v[0] + hit.v[0] * spec->grid.cell);
    return part->first_piece + (int32_t)size_min(size_max(slab - part->first_slab, 0), part->slab_count - 1);
}

Status wall_division_create(WallDivision *division, const Run *run, Error *error)
{
    place_slabs(division, run);
    for (int i = 0; i < case_loaded_body_count(run->spec); i++)
        TRY(add_body(division, run, case_object_of_obstacle(run->spec, i), error));
    const int64_t count = wall_division_count(division);
    for (int reader = 0; reader < DIVISION_READERS; reader++)
        TRY(ALLOCATE(division->unread[reader], count, error));
    TRY(ALLOCATE(division->pieces, division->piece_count, error));
    TRY(ALLOCATE(division->fresh, count + 1, error));
    return wall_sums_divide(solver_wall_sums(run->solver), piece_of, run, error);
}

void wall_division_free(WallDivision *division)
{
    for (int body = 0; body < CASE_MAX_BODIES; body++)
        free(division->of_mesh_part[body]);
    for (int reader = 0; reader < DIVISION_READERS; reader++)
        free(division->unread[reader]);
    free(division->parts);
    free(division->pieces);
    free(division->fresh);
}

void wall_division_start(const Run *run)
{
    solver_wall_sums(run->solver)->keeps_parts = true;
}

Status wall_division_gather(WallDivision *division, const Run *run, Error *error)
{
    if (division->gathered_step == solver_step(run->solver))
        return STATUS_OK;
    division->gathered_step = solver_step(run->solver);
    const int64_t count = wall_division_count(division);
    Impulses *fresh = division->fresh, *slabs = fresh + division->part_count;
    memset(fresh, 0, (size_t)count * sizeof *fresh);
    memset(division->pieces, 0, (size_t)division->piece_count * sizeof *division->pieces);
    const Status status = wall_sums_take_parts(solver_wall_sums(run->solver), division->pieces, error);
    for (int64_t i = 0; i < division->part_count; i++) {
        const WallPart *part = &division->parts[i];
        for (int slab = 0; slab < part->slab_count; slab++) {
            impulses_add(fresh[i], division->pieces[part->first_piece + slab]);
            impulses_add(slabs[part->first_slab + slab], division->pieces[part->first_piece + slab]);
        }
    }
    TRY(comm_sum_exact(run->comm, (ExactSum *)fresh, (int)count * IMPULSE_COMPONENTS, status, error));
    for (int reader = 0; reader < DIVISION_READERS; reader++)
        for (int64_t i = 0; i < count; i++)
            impulses_add(division->unread[reader][i], fresh[i]);
    return STATUS_OK;
}

void wall_division_clear(WallDivision *division, DivisionReader reader)
{
    memset(division->unread[reader], 0, (size_t)wall_division_count(division) * sizeof(Impulses));
}

Vec3 wall_division_force(const Run *run, const Impulses impulses, int64_t steps)
{
    const double duration = (double)steps * nest_finest_substeps(&run->spec->nest);
    Vec3 force;
    for (int axis = 0; axis < 3; axis++)
        force.v[axis] = number_from_sum(impulses[axis], LOAD_BITS) / duration;
    return force;
}

BodyLoad wall_division_load(const Run *run, int body, const Impulses impulses, int64_t steps, Vec3 about)
{
    const Grid *grid = &run->spec->grid;
    const int substeps = nest_finest_substeps(&run->spec->nest);
    const Lattice finest = lattice_refined(run->lattice, substeps);
    const double duration = (double)steps * substeps, arm_scale = loads_arm_scale(grid);
    BodyLoad load = {.force = wall_division_force(run, impulses, steps)};
    for (int axis = 0; axis < 3; axis++)
        load.moment.v[axis] = number_from_sum(impulses[3 + axis], LOAD_BITS) / arm_scale / duration;
    const Vec3 centre = surface_motion_of(run->spec, &finest, run->scene, SURFACE_FIRST_BODY + body).centre;
    const Vec3 arm = vec3_subtract(centre, surface_point_in_cells(grid, about));
    load.moment = vec3_add(load.moment, vec3_cross(arm, load.force));
    return load;
}
