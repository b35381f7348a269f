/* Points are merged by the cubes of a lattice, and placed by their quadrics (Lindstrom 2000). That takes any
 * soup of triangles in linear time. Each cluster has a vertex for each side of a crease. */
#include "report/scene/body.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/triple_set.h"

/* Triangles whose normals differ by more than this meet in a crease. */
static const double crease_cosine = 0.75;

enum { NONE = -1 };

/* Sums over the triangles on one side of a cluster, weighted by area. Dry ones share it, and so take their
 * wet neighbours' values: otherwise they would make a saw-tooth where two bodies meet. */
typedef struct {
    float normal[3], friction[3], value, weight;
    int32_t next, vertex;
} Side;

/* About a cluster's mean, the squared distance from its planes varies as x . matrix x - 2 x . pull. */
typedef struct {
    Vec3 matrix[3], pull;
} Quadric;

typedef struct {
    const SurfaceFile *surface;
    int32_t *shown; /* triangles */
    int64_t shown_count, cluster_count, side_count, side_capacity;
    Bounds wet;
    double area, cube;   /* the side of a cube is 0 if nothing is merged */
    int32_t *cluster_of; /* each point */
    Vec3 *places;        /* of clusters */
    int32_t *first_side;
    Side *sides;
} Builder;

static Status choose_triangles(Builder *builder, Error *error)
{
    const SurfaceFile *surface = builder->surface;
    builder->wet = bounds_empty();
    for (int64_t i = 0; i < surface->triangle_count; i++)
        for (int corner = 0; corner < 3 && surface->wetted[i] > 0; corner++)
            bounds_include(&builder->wet, surface->points[surface->corners[i][corner]]);
    const double slack = 0.01 * bounds_longest_side(builder->wet);
    TRY(ALLOCATE(builder->shown, surface->triangle_count, error));
    for (int64_t i = 0; i < surface->triangle_count; i++) {
        bool is_shown = true;
        for (int corner = 0; corner < 3 && !(surface->wetted[i] > 0); corner++) {
            const Vec3 point = surface->points[surface->corners[i][corner]];
            is_shown &= bounds_overlap(builder->wet, (Bounds){point, point}, slack);
        }
        if (!is_shown)
            continue;
        builder->shown[builder->shown_count++] = (int32_t)i;
        builder->area += vec3_length(surface_file_area(surface, i));
    }
    return STATUS_OK;
}

static bool survives(const Builder *builder, int32_t triangle)
{
    const int32_t *corners = builder->surface->corners[triangle], *of = builder->cluster_of;
    return of[corners[0]] != of[corners[1]] && of[corners[1]] != of[corners[2]] &&
           of[corners[2]] != of[corners[0]];
}

static int64_t count_survivors(const Builder *builder)
{
    int64_t count = 0;
    for (int64_t i = 0; i < builder->shown_count; i++)
        count += survives(builder, builder->shown[i]);
    return count;
}

static Status merge_points(Builder *builder, Error *error)
{
    const SurfaceFile *surface = builder->surface;
    TripleSet cubes = {0};
    const Status status = triple_set_reserve(&cubes, surface->point_count, error);
    for (int64_t point = 0; point < surface->point_count && status == STATUS_OK; point++) {
        Triple cube;
        for (int axis = 0; axis < 3; axis++) {
            const double place = (surface->points[point].v[axis] - builder->wet.min.v[axis]) / builder->cube;
            cube.v[axis] = fabs(place) < 1e9 ? (int64_t)floor(place + 0.5) : INT32_MAX;
        }
        builder->cluster_of[point] = triple_set_add(&cubes, cube);
    }
    builder->cluster_count = cubes.count;
    triple_set_free(&cubes);
    return status;
}

static Status find_clusters(Builder *builder, int64_t most_triangles, Error *error)
{
    TRY(ALLOCATE(builder->cluster_of, builder->surface->point_count, error));
    builder->cluster_count = builder->surface->point_count;
    for (int32_t point = 0; point < builder->cluster_count; point++)
        builder->cluster_of[point] = point;
    if (builder->shown_count <= most_triangles)
        return STATUS_OK;
    /* An even mesh needs cubes of about 1.6 times this; one from CAD, which has large triangles, less. */
    builder->cube =
        fmax(sqrt(builder->area / (double)most_triangles), 1e-6 * bounds_longest_side(builder->wet));
    for (;;) {
        TRY(merge_points(builder, error));
        const double excess = (double)count_survivors(builder) / (double)most_triangles;
        if (excess <= 1)
            return STATUS_OK;
        builder->cube *= 1.04 * pow(excess, 0.6);
    }
}

static Status place_at_means(Builder *builder, Error *error)
{
    int32_t *counts;
    TRY(ALLOCATE(builder->places, builder->cluster_count, error));
    TRY(ALLOCATE(counts, builder->cluster_count, error));
    for (int64_t point = 0; point < builder->surface->point_count; point++) {
        const int32_t cluster = builder->cluster_of[point];
        Vec3 *mean = &builder->places[cluster];
        *mean = vec3_add(*mean, vec3_scale(vec3_subtract(builder->surface->points[point], *mean),
                                           1.0 / ++counts[cluster]));
    }
    free(counts);
    return STATUS_OK;
}

/* A little stiffness keeps the point at the mean, along whatever the planes leave free. */
static Vec3 least_of(Quadric quadric)
{
    Vec3 *rows = quadric.matrix;
    const double stiffness = 0.01 * (rows[0].v[0] + rows[1].v[1] + rows[2].v[2]);
    for (int axis = 0; axis < 3; axis++)
        rows[axis].v[axis] += stiffness;
    const double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    Vec3 least = {{0}};
    for (int axis = 0; axis < 3 && determinant > 0; axis++)
        least.v[axis] =
            vec3_dot(vec3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]), quadric.pull) / determinant;
    return least;
}

/* Means alone would round off edges, and shrink what is convex. */
static Status move_to_planes(Builder *builder, Error *error)
{
    const SurfaceFile *surface = builder->surface;
    Quadric *quadrics;
    TRY(ALLOCATE(quadrics, builder->cluster_count, error));
    for (int64_t i = 0; i < builder->shown_count; i++) {
        const Vec3 area = surface_file_area(surface, builder->shown[i]);
        if (vec3_dot(area, area) == 0)
            continue;
        const Vec3 normal = vec3_unit(area);
        for (int corner = 0; corner < 3; corner++) {
            const int32_t point = surface->corners[builder->shown[i]][corner];
            const int32_t cluster = builder->cluster_of[point];
            const Vec3 offset = vec3_subtract(surface->points[point], builder->places[cluster]);
            Quadric *quadric = &quadrics[cluster];
            for (int axis = 0; axis < 3; axis++)
                quadric->matrix[axis] = vec3_add(quadric->matrix[axis], vec3_scale(area, normal.v[axis]));
            quadric->pull = vec3_add(quadric->pull, vec3_scale(area, vec3_dot(normal, offset)));
        }
    }
    for (int64_t cluster = 0; cluster < builder->cluster_count; cluster++) {
        const Vec3 move = least_of(quadrics[cluster]);
        if (vec3_length(move) < builder->cube)
            builder->places[cluster] = vec3_add(builder->places[cluster], move);
    }
    free(quadrics);
    return STATUS_OK;
}

/* The side of a cluster that faces most nearly along a unit normal, and the cosine between them. */
static int32_t nearest_side(const Builder *builder, int32_t cluster, Vec3 normal, double *cosine)
{
    int32_t nearest = NONE;
    *cosine = -HUGE_VAL;
    for (int32_t side = builder->first_side[cluster]; side != NONE; side = builder->sides[side].next) {
        const Vec3 sum = vec3_of_floats(builder->sides[side].normal);
        const double own = vec3_dot(sum, normal) / vec3_length(sum);
        if (own > *cosine) {
            nearest = side;
            *cosine = own;
        }
    }
    return nearest;
}

static Status add_to_sides(Builder *builder, int32_t triangle, Error *error)
{
    const SurfaceFile *surface = builder->surface;
    const Vec3 area = surface_file_area(surface, triangle);
    const double size = vec3_length(area);
    const float share = (float)(size / builder->area); /* so that floats suit any scale */
    if (!(share > 0))
        return STATUS_OK;
    const Vec3 normal = vec3_scale(area, 1 / size);
    if (builder->side_count + 3 > builder->side_capacity)
        TRY(RESERVE(builder->sides, builder->side_capacity, builder->side_count + 3, error));
    for (int corner = 0; corner < 3; corner++) {
        const int32_t cluster = builder->cluster_of[surface->corners[triangle][corner]];
        double cosine;
        int32_t found = nearest_side(builder, cluster, normal, &cosine);
        if (cosine < crease_cosine) {
            found = (int32_t)builder->side_count++;
            builder->sides[found] = (Side){.next = builder->first_side[cluster], .vertex = NONE};
            builder->first_side[cluster] = found;
        }
        Side *side = &builder->sides[found];
        const float weight = share * surface->wetted[triangle];
        for (int axis = 0; axis < 3; axis++) {
            side->normal[axis] += share * (float)normal.v[axis];
            side->friction[axis] += surface->cf ? weight * surface->cf[triangle][axis] : 0;
        }
        side->value += weight * surface->cp[triangle];
        side->weight += weight;
    }
    return STATUS_OK;
}

static Vertex vertex_of(const Side *side, Vec3 place)
{
    const Vec3 normal = vec3_unit(vec3_of_floats(side->normal));
    Vertex vertex = {.place = place, .value = side->weight > 0 ? side->value / side->weight : nanf("")};
    for (int axis = 0; axis < 3; axis++) {
        vertex.normal[axis] = (float)normal.v[axis];
        vertex.friction[axis] = side->weight > 0 ? side->friction[axis] / side->weight : 0;
    }
    return vertex;
}

/* Vertices are numbered as they are first used, which makes the indices compress well. */
static void add_triangle(Builder *builder, int32_t triangle, Model *model)
{
    int32_t clusters[3], sides[3];
    for (int corner = 0; corner < 3; corner++)
        clusters[corner] = builder->cluster_of[builder->surface->corners[triangle][corner]];
    const Vec3 *places = builder->places;
    const Vec3 normal = vec3_unit(vec3_cross(vec3_subtract(places[clusters[1]], places[clusters[0]]),
                                             vec3_subtract(places[clusters[2]], places[clusters[0]])));
    for (int corner = 0; corner < 3; corner++) {
        double cosine;
        sides[corner] = nearest_side(builder, clusters[corner], normal, &cosine);
        if (sides[corner] == NONE) /* it has no area */
            return;
    }
    for (int corner = 0; corner < 3; corner++) {
        Side *side = &builder->sides[sides[corner]];
        if (side->vertex == NONE)
            side->vertex = model_add_vertex(model, vertex_of(side, places[clusters[corner]]));
    }
    model_add_element(model, builder->sides[sides[0]].vertex, builder->sides[sides[1]].vertex,
                      builder->sides[sides[2]].vertex);
}

static Status build(Builder *builder, int64_t most_triangles, Model *model, Error *error)
{
    TRY(choose_triangles(builder, error));
    if (!(builder->area > 0))
        return STATUS_OK;
    TRY(find_clusters(builder, most_triangles, error));
    TRY(place_at_means(builder, error));
    if (builder->cube > 0)
        TRY(move_to_planes(builder, error));
    TRY(ALLOCATE(builder->first_side, builder->cluster_count, error));
    for (int64_t cluster = 0; cluster < builder->cluster_count; cluster++)
        builder->first_side[cluster] = NONE;
    for (int64_t i = 0; i < builder->shown_count; i++)
        TRY(add_to_sides(builder, builder->shown[i], error));
    TRY(model_reserve(model, builder->side_count, count_survivors(builder), error));
    for (int64_t i = 0; i < builder->shown_count; i++)
        if (survives(builder, builder->shown[i]))
            add_triangle(builder, builder->shown[i], model);
    return STATUS_OK;
}

Status body_model(const SurfaceFile *surface, int64_t most_triangles, Model *model, Error *error)
{
    Builder builder = {.surface = surface};
    const Status status = build(&builder, most_triangles, model, error);
    free(builder.shown);
    free(builder.cluster_of);
    free(builder.places);
    free(builder.first_side);
    free(builder.sides);
    return status;
}
