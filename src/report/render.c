#include "report/render.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "grid/bounds.h"

/* Samples along each side of a pixel, and clear pixels round the picture. */
enum { SAMPLES = 2, BORDER = 2 };

/* Spans up to this long are quicker to test than to clip. */
enum { NARROW = 5 };

/* A triangle turned further than this from a vertex normal is at a crease, and is shaded flat there. */
static const double crease_cosine = 0.85;

static const Colour dry_colour = {{84, 87, 94}};

typedef struct {
    float depth;
    int32_t triangle; /* counted from 1; 0 for none */
} DepthSample;

typedef struct {
    const Renderer *renderer;
    Vec3 axes[3]; /* right, down, and towards the eye */
    Vec3 *points; /* along those, in samples */
    int width, height;
    DepthSample *samples;
} Canvas;

Status render_prepare(Renderer *renderer, const SurfaceFile *surface, const ColourScale *scale, Error *error)
{
    *renderer = (Renderer){surface, scale, NULL};
    TRY(ALLOCATE(renderer->smooth, surface->point_count, error));
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        const Vec3 area = surface_file_area(surface, triangle);
        const float wetted = (float)vec3_length(area) * surface->wetted[triangle];
        for (int corner = 0; corner < 3 && wetted > 0; corner++) {
            SmoothPoint *point = &renderer->smooth[surface->corners[triangle][corner]];
            /* The two sides of a sheet would cancel; the second is left out. */
            if (vec3_dot(vec3_of_floats(point->normal), area) < 0)
                continue;
            for (int axis = 0; axis < 3; axis++)
                point->normal[axis] += (float)area.v[axis];
            point->cp += wetted * surface->cp[triangle];
            point->wetted_area += wetted;
        }
    }
    for (SmoothPoint *point = renderer->smooth; point < renderer->smooth + surface->point_count; point++) {
        const Vec3 normal = vec3_unit(vec3_of_floats(point->normal));
        for (int axis = 0; axis < 3; axis++)
            point->normal[axis] = (float)normal.v[axis];
        point->cp /= point->wetted_area;
    }
    return STATUS_OK;
}

void render_free(Renderer *renderer)
{
    free(renderer->smooth);
}

static Vec3 as_seen(const Canvas *canvas, Vec3 vector)
{
    return vec3(vec3_dot(vector, canvas->axes[0]), vec3_dot(vector, canvas->axes[1]),
                vec3_dot(vector, canvas->axes[2]));
}

/* Sizes the picture to what is in the flow, and moves the points into it. */
static void project(Canvas *canvas, Picture *picture)
{
    const SurfaceFile *surface = canvas->renderer->surface;
    Bounds seen = bounds_empty();
    for (int64_t point = 0; point < surface->point_count; point++) {
        canvas->points[point] = as_seen(canvas, surface->points[point]);
        if (canvas->renderer->smooth[point].wetted_area > 0)
            bounds_include(&seen, canvas->points[point]);
    }
    const Vec3 size = bounds_size(seen);
    const double fitting =
        fmin((picture->width - 2 * BORDER) / size.v[0], (picture->height - 2 * BORDER) / size.v[1]);
    const double pixels_per_metre = isfinite(fitting) && fitting > 0 ? fitting : 0;
    picture->width = 2 * BORDER + (int)fmax(round(size.v[0] * pixels_per_metre), 0);
    picture->height = 2 * BORDER + (int)fmax(round(size.v[1] * pixels_per_metre), 0);
    canvas->width = SAMPLES * picture->width;
    canvas->height = SAMPLES * picture->height;
    for (int64_t point = 0; point < surface->point_count; point++)
        canvas->points[point] =
            vec3_add(vec3_scale(vec3_subtract(canvas->points[point], seen.min), SAMPLES * pixels_per_metre),
                     vec3(SAMPLES * BORDER, SAMPLES * BORDER, 0));
}

/* Twice the area of the triangle from an edge to a place; positive if it faces the eye. */
static double edge_function(const Vec3 *from, const Vec3 *to, double x, double y)
{
    return (from->v[1] - y) * (to->v[0] - x) - (from->v[0] - x) * (to->v[1] - y);
}

/* The samples, which lie at whole numbers, from the least of three places to the most. */
static void span_of(double a, double b, double c, int length, int span[2])
{
    const double low = a < b ? (a < c ? a : c) : (b < c ? b : c),
                 high = a > b ? (a > c ? a : c) : (b > c ? b : c);
    span[0] = low > 0 ? (low < length ? (int)ceil(low) : length) : 0;
    span[1] = high >= 0 ? (high < length ? (int)high : length - 1) : -1;
}

/* Narrows a row's span to the inner side of an edge, with a sample to spare. Meshes from CAD are full of long
 * slivers, which fill little of the box round them. */
static void clip_span(const Vec3 *from, const Vec3 *to, int y, int span[2])
{
    const double slope = to->v[1] - from->v[1];
    if (slope == 0)
        return;
    const double crossing = -edge_function(from, to, 0, y) / slope;
    if (slope > 0 && crossing > span[0])
        span[0] = crossing <= span[1] ? (int)crossing : span[1];
    if (slope < 0 && crossing < span[1] - 1)
        span[1] = crossing >= span[0] ? (int)crossing + 1 : span[0];
}

/* Each side of a sheet has its own triangles, so those that face away are never needed. */
static void draw_triangle(const Canvas *canvas, int64_t triangle)
{
    const int32_t *corners = canvas->renderer->surface->corners[triangle];
    const Vec3 *a = &canvas->points[corners[0]], *b = &canvas->points[corners[1]],
               *c = &canvas->points[corners[2]];
    const double whole = edge_function(a, b, c->v[0], c->v[1]);
    if (!(whole > 0))
        return;
    int columns[2], rows[2];
    span_of(a->v[0], b->v[0], c->v[0], canvas->width, columns);
    span_of(a->v[1], b->v[1], c->v[1], canvas->height, rows);
    for (int y = rows[0]; y <= rows[1]; y++) {
        int span[2] = {columns[0], columns[1]};
        if (span[1] - span[0] > NARROW) {
            clip_span(a, b, y, span);
            clip_span(b, c, y, span);
            clip_span(c, a, y, span);
        }
        for (int x = span[0]; x <= span[1]; x++) {
            const double of_a = edge_function(b, c, x, y), of_b = edge_function(c, a, x, y),
                         of_c = edge_function(a, b, x, y);
            if (of_a < 0 || of_b < 0 || of_c < 0)
                continue;
            const float depth = (float)((of_a * a->v[2] + of_b * b->v[2] + of_c * c->v[2]) / whole);
            DepthSample *sample = &canvas->samples[(int64_t)y * canvas->width + x];
            if (sample->triangle == 0 || depth > sample->depth)
                *sample = (DepthSample){depth, (int32_t)triangle + 1};
        }
    }
}

/* Screen-space ambient occlusion, as the fraction of light left. It separates parts of one colour. Opposite
 * neighbours are paired, so that a slope alone darkens nothing. */
static double ambient_light(const Canvas *canvas, int x, int y)
{
    static const int offsets[][2] = {{3, 0}, {0, 3}, {6, 6}, {6, -6}, {16, 0}, {0, 16}};
    const DepthSample *own = &canvas->samples[(int64_t)y * canvas->width + x];
    double open = 1;
    for (int i = 0; i < COUNT_OF(offsets); i++) {
        const int dx = offsets[i][0], dy = abs(offsets[i][1]);
        if (x < dx || x + dx >= canvas->width || y < dy || y + dy >= canvas->height)
            continue;
        const int64_t step = (int64_t)offsets[i][1] * canvas->width + dx;
        if (own[step].triangle == 0 || own[-step].triangle == 0)
            continue;
        const double rise = (double)(own[step].depth + own[-step].depth - 2 * own->depth) / (4 * (dx + dy));
        open -= rise <= 0 ? 0 : 0.07 * (rise < 1 ? rise : 1);
    }
    return open;
}

/* Red, green and blue, from 0 to 255. The light is soft, so that colours can still be read off the scale. */
static Vec3 shade(const Canvas *canvas, int x, int y, int64_t triangle)
{
    static const Vec3 light = {{-0.37, -0.56, 0.74}};
    const Renderer *renderer = canvas->renderer;
    const int32_t *corners = renderer->surface->corners[triangle];
    const Vec3 own_normal = vec3_unit(surface_file_area(renderer->surface, triangle));
    Vec3 normal = {{0}};
    double cp = 0, whole = 0;
    for (int corner = 0; corner < 3; corner++) {
        const SmoothPoint *point = &renderer->smooth[corners[corner]];
        const Vec3 shared_normal = vec3_of_floats(point->normal);
        const bool is_smooth = vec3_dot(shared_normal, own_normal) > crease_cosine;
        const double weight = edge_function(&canvas->points[corners[(corner + 1) % 3]],
                                            &canvas->points[corners[(corner + 2) % 3]], x, y);
        normal = vec3_add(normal, vec3_scale(is_smooth ? shared_normal : own_normal, weight));
        cp += weight *
              (double)(is_smooth && point->wetted_area > 0 ? point->cp : renderer->surface->cp[triangle]);
        whole += weight;
    }
    normal = as_seen(canvas, vec3_unit(normal));
    const Colour colour = renderer->surface->wetted[triangle] > 0
                              ? renderer->scale->colours[colours_step(renderer->scale, cp / whole)]
                              : dry_colour;
    const double brightness = 0.52 + 0.33 * fmax(vec3_dot(normal, light), 0) + 0.2 * fmax(normal.v[2], 0);
    return vec3_scale(vec3(colour.channels[0], colour.channels[1], colour.channels[2]), fmin(brightness, 1));
}

/* Samples of one triangle share their shading. */
static void resolve_pixel(const Canvas *canvas, int column, int row, uint8_t pixel[4])
{
    Vec3 sum = {{0}}, colour = {{0}};
    int covered = 0;
    double open = 1;
    int32_t shaded = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int x = SAMPLES * column + i % SAMPLES, y = SAMPLES * row + i / SAMPLES;
        const int32_t triangle = canvas->samples[(int64_t)y * canvas->width + x].triangle;
        if (triangle == 0)
            continue;
        if (covered == 0)
            open = ambient_light(canvas, x, y);
        if (triangle != shaded)
            colour = shade(canvas, x, y, (shaded = triangle) - 1);
        sum = vec3_add(sum, colour);
        covered++;
    }
    for (int channel = 0; channel < 3 && covered > 0; channel++)
        pixel[channel] = (uint8_t)(open * sum.v[channel] / covered + 0.5);
    pixel[3] = (uint8_t)(255 * covered / (SAMPLES * SAMPLES));
}

static Status paint(Canvas *canvas, Picture *picture, Error *error)
{
    const SurfaceFile *surface = canvas->renderer->surface;
    TRY(ALLOCATE(canvas->points, surface->point_count, error));
    project(canvas, picture);
    TRY(ALLOCATE(canvas->samples, (int64_t)canvas->width * canvas->height, error));
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++)
        draw_triangle(canvas, triangle);
    TRY(picture_allocate(picture, error));
#pragma omp parallel for schedule(dynamic, 8) if (picture->width * picture->height > 4 * SIZE_WORTH_THREADS)
    for (int row = 0; row < picture->height; row++)
        for (int column = 0; column < picture->width; column++)
            resolve_pixel(canvas, column, row,
                          &picture->pixels[4 * ((int64_t)row * picture->width + column)]);
    return STATUS_OK;
}

Status render_view(const Renderer *renderer, View view, Picture *picture, Error *error)
{
    const Vec3 towards_eye = vec3_unit(view.towards_eye), right = vec3_unit(vec3_cross(view.up, towards_eye));
    Canvas canvas = {.renderer = renderer, .axes = {right, vec3_cross(right, towards_eye), towards_eye}};
    const Status status = paint(&canvas, picture, error);
    free(canvas.points);
    free(canvas.samples);
    return status;
}
