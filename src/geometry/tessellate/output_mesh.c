#include "geometry/tessellate/output_mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/scene/scene_private.h"
#include "geometry/tessellate/tessellation.h"

/* In cells. The back of a sheet is offset to avoid z-fighting in viewers. */
static const double back_offset = 0.02;

typedef struct {
    const Scene *scene;
    const Grid *grid;
    const Nest *nest;
    double spacing;
    OutputMesh *output;
    int32_t part; /* of what is being added */
} Builder;

Vec3 output_mesh_point(const OutputMesh *output, int32_t point)
{
    Vec3 position;
    memcpy(&position, &output->points.keys[point], sizeof position);
    return position;
}

Polygon output_mesh_polygon(const OutputMesh *output, int64_t triangle)
{
    const int32_t *corner = output->triangles[triangle].corner;
    return (Polygon){{output_mesh_point(output, corner[0]), output_mesh_point(output, corner[1]),
                      output_mesh_point(output, corner[2])},
                     3};
}

Status output_mesh_add_polygon(OutputMesh *output, const Polygon *polygon, int32_t part, Error *error)
{
    int narrow;
    TRY(size_narrow(3 * (output->triangle_count + polygon->count), "the surface's corners", &narrow, error));
    TRY(triple_set_reserve(&output->points, output->points.count + polygon->count, error));
    TRY(RESERVE(output->triangles, output->triangle_capacity, output->triangle_count + polygon->count,
                error));
    int32_t corner[POLYGON_MAX_CORNERS];
    for (int i = 0; i < polygon->count; i++) {
        corner[i] = triple_set_add(&output->points, position_key(polygon->corner[i]));
        if (i >= 2)
            output->triangles[output->triangle_count++] =
                (OutputMeshTriangle){{corner[0], corner[i - 1], corner[i]}, part, false};
    }
    return STATUS_OK;
}

static Status add_polygon(void *context, const Polygon *polygon, Error *error)
{
    const Builder *builder = context;
    return output_mesh_add_polygon(builder->output, polygon, builder->part, error);
}

static Status add_part(Builder *builder, int body, const char *name, Error *error)
{
    OutputMesh *output = builder->output;
    TRY(RESERVE(output->parts, output->part_capacity, output->part_count + 1, error));
    builder->part = (int32_t)output->part_count;
    output->parts[output->part_count++] = (OutputMeshPart){body, name};
    return STATUS_OK;
}

/* Where the triangle crosses z = 0, so that its front is on the right of the way. */
static bool find_section(const Polygon *triangle, Vec3 ends[2])
{
    int found = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 from = triangle->corner[i], to = triangle->corner[(i + 1) % 3];
        const bool rises = to.v[2] > 0;
        if ((from.v[2] > 0) == rises)
            continue;
        const Vec3 low = rises ? from : to, high = rises ? to : from;
        ends[rises] = vec3_add(low, vec3_scale(vec3_subtract(high, low), low.v[2] / (low.v[2] - high.v[2])));
        ends[rises].v[2] = 0;
        found++;
    }
    return found == 2 && vec3_length(vec3_subtract(ends[1], ends[0])) > 0;
}

/* Shortens a section to the tunnel. Returns false if nothing is left. */
static bool clip_section(Bounds tunnel, Vec3 ends[2])
{
    const Vec3 start = ends[0], way = vec3_subtract(ends[1], ends[0]);
    const Polygon inside = clip_triangle((Vec3[]){ends[0], ends[1], ends[1]}, tunnel);
    double first = HUGE_VAL, last = -HUGE_VAL;
    for (const Vec3 *corner = inside.corner; corner < inside.corner + inside.count; corner++) {
        const double along = vec3_dot(vec3_subtract(*corner, start), way);
        ends[0] = along < first ? *corner : ends[0];
        ends[1] = along > last ? *corner : ends[1];
        first = fmin(first, along);
        last = fmax(last, along);
    }
    return first < last;
}

static Vec3 ribbon_corner(const Vec3 ends[2], double share, double z)
{
    const Vec3 point = vec3_add(vec3_scale(ends[0], 1 - share), vec3_scale(ends[1], share));
    return vec3(point.v[0], point.v[1], z);
}

static Polygon ribbon_between(const Builder *builder, const Vec3 ends[2], double from, double to)
{
    const Bounds tunnel = bounds_of_grid(builder->grid);
    const double low = tunnel.min.v[2], high = tunnel.max.v[2];
    return (Polygon){{ribbon_corner(ends, from, low), ribbon_corner(ends, to, low),
                      ribbon_corner(ends, to, high), ribbon_corner(ends, from, high)},
                     4};
}

/* The piece is short enough for `level`, and is halved where it reaches a finer one. */
static Status add_piece(Builder *builder, const Vec3 ends[2], double from, double to, int level, Error *error)
{
    const Polygon piece = ribbon_between(builder, ends, from, to);
    const int finest = finest_level_within(builder->nest, polygon_bounds(&piece));
    const double length = vec3_length(vec3_subtract(piece.corner[1], piece.corner[0]));
    if (finest >= level || length <= ldexp(builder->spacing, finest))
        return add_polygon(builder, &piece, error);
    TRY(add_piece(builder, ends, from, (from + to) / 2, level - 1, error));
    return add_piece(builder, ends, (from + to) / 2, to, level - 1, error);
}

static Status add_ribbon(Builder *builder, const Polygon *triangle, Error *error)
{
    Vec3 ends[2];
    if (!find_section(triangle, ends) || !clip_section(bounds_of_grid(builder->grid), ends))
        return STATUS_OK;
    const Polygon whole = ribbon_between(builder, ends, 0, 1);
    LevelMix mix = {0};
    level_mix_add(&mix, builder->nest, &whole);
    const int64_t count =
        (int64_t)ceil(vec3_length(vec3_subtract(ends[1], ends[0])) / ldexp(builder->spacing, mix.coarsest));
    for (int64_t i = 0; i < count; i++)
        TRY(add_piece(builder, ends, (double)i / (double)count, (double)(i + 1) / (double)count, mix.coarsest,
                      error));
    return STATUS_OK;
}

static Status add_triangle(Builder *builder, Polygon triangle, bool is_unused, Error *error)
{
    if (builder->scene->spec->dimensions == 2)
        return is_unused ? STATUS_OK : add_ribbon(builder, &triangle, error);
    TRY(add_polygon(builder, &triangle, error));
    builder->output->triangles[builder->output->triangle_count - 1].is_unused = is_unused;
    return STATUS_OK;
}

static Polygon turned_over(Polygon triangle)
{
    return (Polygon){{triangle.corner[0], triangle.corner[2], triangle.corner[1]}, 3};
}

static Polygon placed_triangle(const PlacedBody *placed_body, int64_t index)
{
    Polygon triangle = {.count = 3};
    mesh_corners(placed_body->mesh, index, &placed_body->placed, triangle.corner);
    return triangle;
}

/* A sheet faces as the file has it, and a shell out of its solid. */
static Polygon front_of(const PlacedBody *placed_body, const Facet *facet)
{
    const Polygon given = placed_triangle(placed_body, facet->triangle);
    return facet->role == FACET_SHELL && facet->reversed ? turned_over(given) : given;
}

static Status add_back(Builder *builder, const PlacedBody *placed_body, const Facet *facet, Error *error)
{
    Polygon back = turned_over(front_of(placed_body, facet));
    const Vec3 area = polygon_area_vector(&back);
    const double cell = ldexp(builder->grid->cell, finest_level_within(builder->nest, polygon_bounds(&back)));
    for (int i = 0; i < 3 && vec3_length(area) > 0; i++)
        back.corner[i] = vec3_add(back.corner[i], vec3_scale(vec3_unit(area), back_offset * cell));
    return add_triangle(builder, back, facet->role != FACET_SHEET, error);
}

/* For each of the mesh's parts, gives its number in the output mesh plus one, or 0 if the assembly leaves it
 * out. */
static Status number_parts(Builder *builder, const Assembly *assembly, int32_t *numbers, Error *error)
{
    const Scene *scene = builder->scene;
    for (int body = assembly->first_body; body < scene->spec->body_count; body++) {
        const PlacedBody *placed_body = &scene->placed_bodies.items[body];
        for (int64_t i = 0; scene->bodies[body].assembly == assembly && i < placed_body->mesh->part_count;
             i++) {
            if (!placed_body->takes_part[i] || numbers[i] > 0)
                continue;
            TRY(add_part(builder, body, mesh_part_name(placed_body->mesh, i), error));
            numbers[i] = builder->part + 1;
        }
    }
    return STATUS_OK;
}

/* A triangle that repeats another serves as its back. `facets` has room for a pointer for each triangle. */
static Status add_mesh(Builder *builder, const Assembly *assembly, int32_t *numbers, const Facet **facets,
                       Error *error)
{
    const PlacedBody *placed_body = &builder->scene->placed_bodies.items[assembly->first_body];
    const RepairedMesh *surface = &assembly->surface;
    TRY(number_parts(builder, assembly, numbers, error));
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        if (facet->role == FACET_FILLER)
            continue;
        facets[facet->triangle] = facet;
        if (facet->twin)
            facets[facet->twin] = facet;
    }
    for (int64_t i = 0; i < placed_body->mesh->triangle_count; i++) {
        builder->part = numbers[placed_body->mesh->triangles[i].part] - 1;
        if (facets[i] && facets[i]->triangle == i)
            TRY(add_triangle(builder, front_of(placed_body, facets[i]), false, error));
        else if (facets[i])
            TRY(add_back(builder, placed_body, facets[i], error));
        else if (builder->part >= 0)
            TRY(add_triangle(builder, placed_triangle(placed_body, i), true, error));
    }
    for (int64_t i = 0; i < placed_body->mesh->triangle_count; i++) {
        builder->part = numbers[placed_body->mesh->triangles[i].part] - 1;
        if (facets[i] && facets[i]->role == FACET_SHEET && !facets[i]->twin)
            TRY(add_back(builder, placed_body, facets[i], error));
    }
    return STATUS_OK;
}

static Status add_assembly(Builder *builder, const Assembly *assembly, Error *error)
{
    const Mesh *mesh = builder->scene->placed_bodies.items[assembly->first_body].mesh;
    int32_t *numbers;
    const Facet **facets = NULL;
    Status status = ALLOCATE(numbers, mesh->part_count, error);
    if (status == STATUS_OK)
        status = memory_allocate((void *)&facets, mesh->triangle_count, sizeof(const Facet *), error);
    if (status == STATUS_OK)
        status = add_mesh(builder, assembly, numbers, facets, error);
    free(numbers);
    free((void *)facets);
    return status;
}

static Status add_shape(Builder *builder, int body, Error *error)
{
    const Case *spec = builder->scene->spec;
    const PlacedBody *placed_body = &builder->scene->placed_bodies.items[body];
    TRY(add_part(builder, body, placed_body->body->name, error));
    return tessellation_visit(shape_of_body(placed_body->body, spec->dimensions, &placed_body->placed),
                              builder->nest, builder->spacing, add_polygon, builder, error);
}

/* Any part of the right body serves, since these are not shown. */
static Status add_fillers(Builder *builder, const RepairedMesh *surface, const int32_t *part_of_body,
                          Error *error)
{
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        if (facet->role != FACET_FILLER)
            continue;
        Polygon triangle = {.count = 3};
        facet_positions(surface, facet, builder->grid->cell / POINT_UNITS, triangle.corner);
        for (int i = 0; i < 3; i++)
            triangle.corner[i] = vec3_add(builder->grid->origin, triangle.corner[i]);
        builder->part = part_of_body[facet->body];
        TRY(add_triangle(builder, triangle, false, error));
    }
    return STATUS_OK;
}

Status output_mesh_create(const Scene *scene, double spacing, OutputMesh *output, Error *error)
{
    Builder builder = {scene, &scene->spec->grid, &scene->spec->nest, spacing, output, 0};
    for (int body = 0; body < scene->spec->body_count; body++) {
        const Assembly *assembly = scene->bodies[body].assembly;
        if (!assembly)
            TRY(add_shape(&builder, body, error));
        else if (assembly->first_body == body && !case_is_terrain(scene->spec, body))
            TRY(add_assembly(&builder, assembly, error));
    }
    output->shown_count = output->triangle_count;
    int32_t part_of_body[CASE_MAX_BODIES] = {0};
    for (int32_t part = 0; part < output->part_count; part++)
        part_of_body[output->parts[part].body] = part;
    for (int i = 0; i < scene->assembly_count; i++)
        TRY(add_fillers(&builder, &scene->assemblies[i].surface, part_of_body, error));
    return STATUS_OK;
}

void output_mesh_free(OutputMesh *output)
{
    triple_set_free(&output->points);
    free(output->triangles);
    free(output->parts);
    *output = (OutputMesh){0};
}
