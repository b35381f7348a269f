#include "report/scene/draw.h"

#include <omp.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "report/scene/depth_buffer.h"

/* Along each side of a pixel. */
enum { SAMPLES = 2 };

/* An id holds an element, and its layer counted from 1; or else it is the inside of a body. */
enum { LAYER_BITS = 3, INSIDE = 1 << LAYER_BITS };
_Static_assert(MOST_LAYERS < 1 << LAYER_BITS, "a layer fits in an id");

/* Light is worked out at the vertices. In a translucent layer it is the opacity. */
typedef struct {
    ScreenPoint at;
    float light, step; /* the step of the colour scale; NaN where it is dry */
} SeenVertex;

typedef struct {
    const Drawing *drawing;
    SeenVertex *seen[MOST_LAYERS];
    DepthBuffer opaque, translucent;
} Canvas;

typedef struct {
    float channels[3], light;
} Shade;

static bool is_worth_threads(const Canvas *canvas)
{
    return canvas->opaque.width * canvas->opaque.height > 16 * SIZE_WORTH_THREADS;
}

/* Soft, so that colours can still be read off the scale. */
static double light_of(Style style, Vec3 normal)
{
    static const Vec3 lamp = {{-0.37, 0.56, 0.74}};
    const double lit = vec3_dot(normal, lamp), facing = normal.v[2], edge = 1 - fabs(facing);
    if (style == STYLE_TRANSLUCENT)
        return 0.3 + 0.5 * edge * edge + 0.15 * lit * lit;
    const double light = 0.52 + (lit > 0 ? 0.33 * lit : 0) + (facing > 0 ? 0.2 * facing : 0);
    return style == STYLE_SHADED && light < 1 ? light : 1;
}

static void project(const Canvas *canvas, const Layer *layer, SeenVertex *seen)
{
    const Camera *camera = &canvas->drawing->camera;
    const Axis range = layer->scale->axis;
    const double width = canvas->opaque.width, height = canvas->opaque.height,
                 steps = COLOUR_STEPS / (range.high - range.low);
#pragma omp parallel for if (is_worth_threads(canvas))
    for (int64_t i = 0; i < layer->model->vertex_count; i++) {
        const Vertex *vertex = &layer->model->vertices[i];
        const Vec3 at = vec3_scale(camera_project(camera, vertex->place), height);
        const double share = layer->style == STYLE_TRANSLUCENT ? (double)vertex->value : 1;
        seen[i] = (SeenVertex){
            {(float)((width - 1) / 2 + at.v[0]), (float)((height - 1) / 2 - at.v[1]), (float)at.v[2]},
            (float)(share * light_of(layer->style, camera_direction(camera, vec3_of_floats(vertex->normal)))),
            (float)(((double)vertex->value - range.low) * steps)};
    }
}

static float radius_of(const Canvas *canvas, const Layer *layer, const int32_t *corners)
{
    const Vertex *vertices = layer->model->vertices;
    const float share = (vertices[corners[0]].width + vertices[corners[1]].width) / 2;
    const float radius = share * (float)(layer->width * canvas->opaque.height / 2);
    return radius > 0.5F ? radius : 0.5F;
}

/* Of the rows from `top` up to `bottom`. */
static DepthBuffer band_of(DepthBuffer buffer, int top, int bottom)
{
    buffer.first_row = top;
    buffer.height = bottom;
    return buffer;
}

/* Each side of a sheet has its own triangles, so opaque ones that face away are left out. */
static void draw_layer(const Canvas *canvas, int number, int top, int bottom)
{
    const Layer *layer = &canvas->drawing->layers[number];
    const bool is_translucent = layer->style == STYLE_TRANSLUCENT;
    const DepthBuffer band = band_of(is_translucent ? canvas->translucent : canvas->opaque, top, bottom);
    const SeenVertex *seen = canvas->seen[number];
    for (int32_t element = 0; element < layer->model->element_count; element++) {
        const int32_t *corners = layer->model->corners[element], id = element << LAYER_BITS | (number + 1);
        const ScreenPoint a = seen[corners[0]].at, b = seen[corners[1]].at, c = seen[corners[2]].at;
        if (layer_has_lines(layer))
            depth_draw_segment(&band, a, b, radius_of(canvas, layer, corners), id);
        else if (is_translucent || screen_area(a, b, c) > 0)
            depth_draw_triangle(&band, a, b, c, id);
    }
}

static int layer_of(int32_t id)
{
    return (id & ((1 << LAYER_BITS) - 1)) - 1;
}

static bool shows_layer(const DepthBuffer *buffer, ScreenPoint point, int number)
{
    return point.x >= 0 && point.y >= 0 && point.x < (float)buffer->width &&
           point.y < (float)buffer->height &&
           layer_of(buffer->samples[(int64_t)point.y * buffer->width + (int)point.x].id) == number;
}

/* A body is open where it leaves the flow, such as at the tunnel's side, and its inside shows there. That is
 * set back a little, to stay behind the other face of a sheet. Small triangles whose corners are hidden are
 * not worth trying. */
static void draw_inside(const Canvas *canvas, int number)
{
    const float small_area = 200, setback = 0.02F * (float)canvas->opaque.height;
    const Model *model = canvas->drawing->layers[number].model;
    for (int32_t element = 0; element < model->element_count; element++) {
        ScreenPoint at[3];
        for (int corner = 0; corner < 3; corner++) {
            at[corner] = canvas->seen[number][model->corners[element][corner]].at;
            at[corner].depth -= setback;
        }
        const float area = screen_area(at[0], at[1], at[2]);
        bool is_hidden = area > -small_area;
        for (int corner = 0; corner < 3 && area < 0; corner++)
            is_hidden = is_hidden && shows_layer(&canvas->opaque, at[corner], number);
        if (!is_hidden)
            depth_draw_triangle(&canvas->opaque, at[0], at[1], at[2], INSIDE);
    }
}

static const int32_t *corners_of(const Canvas *canvas, int32_t id)
{
    return canvas->drawing->layers[layer_of(id)].model->corners[id >> LAYER_BITS];
}

/* Of a triangle's corners at a sample. Rounding could throw a sliver's far out, so none is negative. */
static void find_weights(const Canvas *canvas, int32_t id, int x, int y, float weights[3])
{
    const SeenVertex *seen = canvas->seen[layer_of(id)];
    const int32_t *corners = corners_of(canvas, id);
    const ScreenPoint place = {(float)x, (float)y, 0}, a = seen[corners[0]].at, b = seen[corners[1]].at,
                      c = seen[corners[2]].at;
    weights[0] = fabsf(screen_area(place, b, c)) + 1e-12F;
    weights[1] = fabsf(screen_area(place, c, a));
    weights[2] = fabsf(screen_area(place, a, b));
    const float share = 1 / (weights[0] + weights[1] + weights[2]);
    for (int corner = 0; corner < 3; corner++)
        weights[corner] *= share;
}

static Shade shade(const Canvas *canvas, int32_t id, int x, int y)
{
    const Layer *layer = &canvas->drawing->layers[layer_of(id)];
    const SeenVertex *seen = canvas->seen[layer_of(id)];
    const int32_t *corners = corners_of(canvas, id);
    float weights[3] = {0}, light = 0, step = 0, wet = 0, dimming = 0;
    if (layer_has_lines(layer)) {
        const float radius = radius_of(canvas, layer, corners);
        float squared;
        weights[1] = screen_nearest(seen[corners[0]].at, seen[corners[1]].at, (float)x, (float)y, &squared);
        weights[0] = 1 - weights[1];
        dimming = layer->style == STYLE_TUBES ? 0.45F * squared / (radius * radius) : 0;
    } else {
        find_weights(canvas, id, x, y, weights);
    }
    for (int corner = 0; corner < 3; corner++) {
        light += weights[corner] * seen[corners[corner]].light;
        if (isnan(seen[corners[corner]].step))
            continue;
        step += weights[corner] * seen[corners[corner]].step;
        wet += weights[corner];
    }
    step /= wet;
    const Colour own = layer->scale->colours[step >= COLOUR_STEPS ? COLOUR_STEPS - 1
                                             : step > 0           ? (int)step
                                                                  : 0];
    Shade result = {.light = light - dimming};
    for (int i = 0; i < 3; i++)
        result.channels[i] = wet * (float)own.channels[i] + (1 - wet) * (float)model_dry_colour.channels[i];
    return result;
}

/* Screen-space ambient occlusion, as the fraction of light left. It separates parts of one colour. Opposite
 * neighbours are paired, so that a slope alone darkens nothing. */
static float ambient_light(const DepthBuffer *buffer, int x, int y)
{
    static const int offsets[][2] = {{3, 0}, {0, 3}, {6, 6}, {6, -6}, {16, 0}, {0, 16}};
    const DepthSample *own = &buffer->samples[(int64_t)y * buffer->width + x];
    float open = 1;
    for (int i = 0; i < COUNT_OF(offsets); i++) {
        const int dx = offsets[i][0], dy = abs(offsets[i][1]);
        if (x < dx || x + dx >= buffer->width || y < dy || y + dy >= buffer->height)
            continue;
        const int64_t step = (int64_t)offsets[i][1] * buffer->width + dx;
        if (layer_of(own[step].id) != layer_of(own->id) || layer_of(own[-step].id) != layer_of(own->id))
            continue;
        const float rise = (own[step].depth + own[-step].depth - 2 * own->depth) / (float)(4 * (dx + dy));
        open -= rise <= 0 ? 0 : 0.07F * (rise < 1 ? rise : 1);
    }
    return open;
}

/* The opaque element at a sample, and any translucent one in front of it. */
typedef struct {
    int32_t opaque, veil;
} Sight;

static Sight sight_at(const Canvas *canvas, int x, int y)
{
    const int64_t index = (int64_t)y * canvas->opaque.width + x;
    const DepthSample own = canvas->opaque.samples[index];
    const DepthSample *over = canvas->translucent.samples ? &canvas->translucent.samples[index] : NULL;
    return (Sight){own.id, over && (own.id == 0 || over->depth > own.depth) ? over->id : 0};
}

/* `open` is the pixel's ambient light, which is negative until it is needed. */
static Shade colour_at(const Canvas *canvas, Sight sight, int x, int y, float *open)
{
    const uint8_t *plain =
        sight.opaque == 0 ? canvas->drawing->background->channels : model_dry_colour.channels;
    Shade own = {{plain[0], plain[1], plain[2]}, 1};
    if (sight.opaque != 0 && sight.opaque != INSIDE) {
        own = shade(canvas, sight.opaque, x, y);
        if (canvas->drawing->layers[layer_of(sight.opaque)].style == STYLE_SHADED) {
            *open = *open < 0 ? ambient_light(&canvas->opaque, x, y) : *open;
            own.light *= *open;
        }
    }
    const Shade veil = sight.veil != 0 ? shade(canvas, sight.veil, x, y) : (Shade){{0}, 0};
    for (int i = 0; i < 3; i++)
        own.channels[i] = (1 - veil.light) * own.light * own.channels[i] + veil.light * veil.channels[i];
    return own;
}

/* Samples that see the same elements share their colour. */
static void resolve_pixel(const Canvas *canvas, int column, int row, uint8_t pixel[4])
{
    float sum[3] = {0}, open = -1;
    int covered = 0;
    Sight last = {0, 0};
    Shade colour = {{0}, 0};
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int x = SAMPLES * column + i % SAMPLES, y = SAMPLES * row + i / SAMPLES;
        const Sight sight = sight_at(canvas, x, y);
        if (sight.opaque == 0 && !canvas->drawing->background)
            continue;
        if (covered++ == 0 || sight.opaque != last.opaque || sight.veil != last.veil)
            colour = colour_at(canvas, last = sight, x, y, &open);
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += colour.channels[channel];
    }
    if (covered == 0)
        return;
    /* On a body, steps of three cannot be seen, and they take a third off the file. */
    const int step = open < 0 ? 1 : 3;
    const float share = 1 / (float)(covered * step);
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)(step * (int)(share * sum[channel] + 0.5F));
    pixel[3] = (uint8_t)(255 * covered / (SAMPLES * SAMPLES));
}

/* Whether the next pixel across or down shows something much nearer or further. */
static bool is_at_edge(const DepthBuffer *buffer, int x, int y)
{
    const float steepest = 12 * SAMPLES;
    const DepthSample *own = &buffer->samples[(int64_t)y * buffer->width + x];
    if (layer_of(own->id) < 0 || x + SAMPLES >= buffer->width || y + SAMPLES >= buffer->height)
        return true;
    const DepthSample across = own[SAMPLES], down = own[(int64_t)SAMPLES * buffer->width];
    return across.id == 0 || down.id == 0 || fabsf(across.depth - own->depth) > steepest ||
           fabsf(down.depth - own->depth) > steepest;
}

static void find_friction(const Canvas *canvas, int column, int row, float direction[2])
{
    const int x = SAMPLES * column, y = SAMPLES * row;
    if (is_at_edge(&canvas->opaque, x, y))
        return;
    const int32_t id = canvas->opaque.samples[(int64_t)y * canvas->opaque.width + x].id;
    const Vertex *vertices = canvas->drawing->layers[layer_of(id)].model->vertices;
    float weights[3];
    find_weights(canvas, id, x, y, weights);
    Vec3 sum = {{0}};
    for (int corner = 0; corner < 3; corner++)
        sum = vec3_add(sum, vec3_scale(vec3_of_floats(vertices[corners_of(canvas, id)[corner]].friction),
                                       (double)weights[corner]));
    direction[0] = (float)vec3_dot(sum, canvas->drawing->camera.axes[0]);
    direction[1] = (float)-vec3_dot(sum, canvas->drawing->camera.axes[1]);
}

static Status draw_layers(Canvas *canvas, Error *error)
{
    const int64_t samples = (int64_t)canvas->opaque.width * canvas->opaque.height;
    TRY(ALLOCATE(canvas->opaque.samples, samples, error));
    for (int i = 0; i < canvas->drawing->layer_count; i++) {
        const Layer *layer = &canvas->drawing->layers[i];
        if (layer->style == STYLE_TRANSLUCENT)
            TRY(ALLOCATE(canvas->translucent.samples, samples, error));
        TRY(ALLOCATE(canvas->seen[i], layer->model->vertex_count, error));
        project(canvas, layer, canvas->seen[i]);
    }
    const int height = canvas->opaque.height, bands = is_worth_threads(canvas) ? omp_get_max_threads() : 1;
#pragma omp parallel for if (bands > 1)
    for (int band = 0; band < bands; band++)
        for (int i = 0; i < canvas->drawing->layer_count; i++)
            draw_layer(canvas, i, band * height / bands, (band + 1) * height / bands);
    for (int i = 0; i < canvas->drawing->layer_count; i++)
        if (canvas->drawing->layers[i].style == STYLE_SHADED)
            draw_inside(canvas, i);
    return STATUS_OK;
}

static Status paint(Canvas *canvas, Picture *picture, PlaneField *friction, Error *error)
{
    TRY(draw_layers(canvas, error));
    TRY(picture_allocate(picture, error));
    if (friction)
        TRY(plane_field_allocate(friction, picture->width, picture->height, error));
#pragma omp parallel for schedule(dynamic, 8) if (is_worth_threads(canvas))
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            const int64_t pixel = (int64_t)row * picture->width + column;
            resolve_pixel(canvas, column, row, &picture->pixels[4 * pixel]);
            if (friction)
                find_friction(canvas, column, row, friction->directions[pixel]);
        }
    }
    return STATUS_OK;
}

Status draw_picture(const Drawing *drawing, Picture *picture, PlaneField *friction, Error *error)
{
    const DepthBuffer empty = {.width = SAMPLES * picture->width, .height = SAMPLES * picture->height};
    Canvas canvas = {.drawing = drawing, .opaque = empty, .translucent = empty};
    const Status status = paint(&canvas, picture, friction, error);
    for (int i = 0; i < drawing->layer_count; i++)
        free(canvas.seen[i]);
    free(canvas.opaque.samples);
    free(canvas.translucent.samples);
    return status;
}
