#include "geometry/skin.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/scene_private.h"
#include "geometry/tessellation.h"

/* In cells. Viewers cannot choose between two triangles in one place. */
static const double back_offset = 0.02;

typedef struct {
    const Scene *scene;
    const Grid *grid;
    double spacing;
    Skin *skin;
    int32_t part; /* of what is being added */
} Builder;

Vec3 skin_point(const Skin *skin, int32_t point)
{
    Vec3 position;
    memcpy(&position, &skin->points.keys[point], sizeof position);
    return position;
}

Polygon skin_polygon(const Skin *skin, int64_t triangle)
{
    const int32_t *corner = skin->triangles[triangle].corner;
    return (Polygon){{skin_point(skin, corner[0]), skin_point(skin, corner[1]), skin_point(skin, corner[2])},
                     3};
}

static int32_t add_point(Skin *skin, Vec3 position)
{
    Triple bits;
    position = vec3_add(position, vec3(0, 0, 0)); /* minus zero becomes zero */
    memcpy(&bits, &position, sizeof bits);
    return triples_add(&skin->points, bits);
}

Status skin_add_polygon(Skin *skin, const Polygon *polygon, int32_t part, Error *error)
{
    int narrow;
    TRY(size_narrow(3 * (skin->triangle_count + polygon->count), "the surface's corners", &narrow, error));
    TRY(triples_reserve(&skin->points, skin->points.count + polygon->count, error));
    TRY(RESERVE(skin->triangles, skin->triangle_capacity, skin->triangle_count + polygon->count, error));
    int32_t corner[POLYGON_MAX_CORNERS];
    for (int i = 0; i < polygon->count; i++) {
        corner[i] = add_point(skin, polygon->corner[i]);
        if (i >= 2)
            skin->triangles[skin->triangle_count++] =
                (SkinTriangle){{corner[0], corner[i - 1], corner[i]}, part, false};
    }
    return STATUS_OK;
}

static Status add_polygon(void *context, const Polygon *polygon, Error *error)
{
    const Builder *builder = context;
    return skin_add_polygon(builder->skin, polygon, builder->part, error);
}

static Status add_part(Builder *builder, int body, const char *name, Error *error)
{
    Skin *skin = builder->skin;
    TRY(RESERVE(skin->parts, skin->part_capacity, skin->part_count + 1, error));
    builder->part = (int32_t)skin->part_count;
    skin->parts[skin->part_count++] = (SkinPart){body, name};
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

static Status add_ribbon(Builder *builder, const Polygon *triangle, Error *error)
{
    const Bounds tunnel = bounds_of_grid(builder->grid);
    Vec3 ends[2];
    if (!find_section(triangle, ends) || !clip_section(tunnel, ends))
        return STATUS_OK;
    const int64_t count = (int64_t)ceil(vec3_length(vec3_subtract(ends[1], ends[0])) / builder->spacing);
    const double low = tunnel.min.v[2], high = tunnel.max.v[2];
    for (int64_t i = 0; i < count; i++) {
        const double from = (double)i / (double)count, to = (double)(i + 1) / (double)count;
        const Polygon square = {{ribbon_corner(ends, from, low), ribbon_corner(ends, to, low),
                                 ribbon_corner(ends, to, high), ribbon_corner(ends, from, high)},
                                4};
        TRY(add_polygon(builder, &square, error));
    }
    return STATUS_OK;
}

static Status add_triangle(Builder *builder, Polygon triangle, bool is_idle, Error *error)
{
    if (builder->scene->spec->dimensions == 2)
        return is_idle ? STATUS_OK : add_ribbon(builder, &triangle, error);
    TRY(add_polygon(builder, &triangle, error));
    builder->skin->triangles[builder->skin->triangle_count - 1].is_idle = is_idle;
    return STATUS_OK;
}

static Polygon turned_over(Polygon triangle)
{
    return (Polygon){{triangle.corner[0], triangle.corner[2], triangle.corner[1]}, 3};
}

static Polygon placed_triangle(const Model *model, int64_t index)
{
    Polygon triangle = {.count = 3};
    mesh_corners(model->mesh, index, &model->placed, triangle.corner);
    return triangle;
}

/* A sheet faces as the file has it, and a shell out of its solid. */
static Polygon front_of(const Model *model, const Facet *facet)
{
    const Polygon given = placed_triangle(model, facet->triangle);
    return facet->role == FACET_SHELL && facet->reversed ? turned_over(given) : given;
}

static Status add_back(Builder *builder, const Model *model, const Facet *facet, Error *error)
{
    Polygon back = turned_over(front_of(model, facet));
    const Vec3 area = polygon_area_vector(&back);
    for (int i = 0; i < 3 && vec3_length(area) > 0; i++)
        back.corner[i] =
            vec3_add(back.corner[i], vec3_scale(vec3_unit(area), back_offset * builder->grid->cell));
    return add_triangle(builder, back, facet->role != FACET_SHEET, error);
}

/* For each of the mesh's parts, gives its number in the skin plus one, or 0 if the assembly leaves it out. */
static Status number_parts(Builder *builder, const Assembly *assembly, int32_t *numbers, Error *error)
{
    const Scene *scene = builder->scene;
    for (int body = assembly->first_body; body < scene->spec->body_count; body++) {
        const Model *model = &scene->models.items[body];
        for (int64_t i = 0; scene->bodies[body].assembly == assembly && i < model->mesh->part_count; i++) {
            if (!model->takes_part[i] || numbers[i] > 0)
                continue;
            TRY(add_part(builder, body, mesh_part_name(model->mesh, i), error));
            numbers[i] = builder->part + 1;
        }
    }
    return STATUS_OK;
}

/* A triangle that repeats another serves as its back. `facets` has room for a pointer for each triangle. */
static Status add_mesh(Builder *builder, const Assembly *assembly, int32_t *numbers, const Facet **facets,
                       Error *error)
{
    const Model *model = &builder->scene->models.items[assembly->first_body];
    const Surface *surface = &assembly->surface;
    TRY(number_parts(builder, assembly, numbers, error));
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        if (facet->role == FACET_FILLER)
            continue;
        facets[facet->triangle] = facet;
        if (facet->twin)
            facets[facet->twin] = facet;
    }
    for (int64_t i = 0; i < model->mesh->triangle_count; i++) {
        builder->part = numbers[model->mesh->triangles[i].part] - 1;
        if (facets[i] && facets[i]->triangle == i)
            TRY(add_triangle(builder, front_of(model, facets[i]), false, error));
        else if (facets[i])
            TRY(add_back(builder, model, facets[i], error));
        else if (builder->part >= 0)
            TRY(add_triangle(builder, placed_triangle(model, i), true, error));
    }
    for (int64_t i = 0; i < model->mesh->triangle_count; i++) {
        builder->part = numbers[model->mesh->triangles[i].part] - 1;
        if (facets[i] && facets[i]->role == FACET_SHEET && !facets[i]->twin)
            TRY(add_back(builder, model, facets[i], error));
    }
    return STATUS_OK;
}

static Status add_assembly(Builder *builder, const Assembly *assembly, Error *error)
{
    const Mesh *mesh = builder->scene->models.items[assembly->first_body].mesh;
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
    const Model *model = &builder->scene->models.items[body];
    TRY(add_part(builder, body, model->body->name, error));
    return tessellation_visit(shape_of_body(model->body, spec->dimensions, &model->placed),
                              bounds_of_grid(builder->grid), builder->spacing, add_polygon, builder, error);
}

/* Any part of the right body serves, since these are not shown. */
static Status add_fillers(Builder *builder, const Surface *surface, const int32_t *part_of_body, Error *error)
{
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        if (facet->role != FACET_FILLER)
            continue;
        Polygon triangle = {.count = 3};
        surface_positions(surface, facet, builder->grid->cell / POINT_UNITS, triangle.corner);
        for (int i = 0; i < 3; i++)
            triangle.corner[i] = vec3_add(builder->grid->origin, triangle.corner[i]);
        builder->part = part_of_body[facet->body];
        TRY(add_triangle(builder, triangle, false, error));
    }
    return STATUS_OK;
}

Status skin_create(const Scene *scene, double spacing, Skin *skin, Error *error)
{
    Builder builder = {scene, &scene->spec->grid, spacing, skin, 0};
    for (int body = 0; body < scene->spec->body_count; body++) {
        const Assembly *assembly = scene->bodies[body].assembly;
        if (!assembly)
            TRY(add_shape(&builder, body, error));
        else if (assembly->first_body == body)
            TRY(add_assembly(&builder, assembly, error));
    }
    skin->shown_count = skin->triangle_count;
    int32_t part_of_body[CASE_MAX_BODIES] = {0};
    for (int32_t part = 0; part < skin->part_count; part++)
        part_of_body[skin->parts[part].body] = part;
    for (int i = 0; i < scene->assembly_count; i++)
        TRY(add_fillers(&builder, &scene->assemblies[i].surface, part_of_body, error));
    return STATUS_OK;
}

void skin_free(Skin *skin)
{
    triples_free(&skin->points);
    free(skin->triangles);
    free(skin->parts);
    *skin = (Skin){0};
}
