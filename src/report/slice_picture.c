#include "report/slice_picture.h"

#include <stdlib.h>

#include "report/graphics/picture.h"

enum { SOLID_COLOUR = 255, MOST_PIXELS_PER_POINT = 8 };

typedef struct {
    const Slice *slice;
    const float *values;
    int zoom; /* pixels for each point, along a side */
    Picture picture;
} SliceImage;

static void paint_values(const SliceImage *image, const ColourScale *scale)
{
    const int width = image->picture.width, height = image->picture.height;
#pragma omp parallel for if (width * height > 4 * SIZE_WORTH_THREADS)
    for (int row = 0; row < height; row++) {
        uint8_t *pixel = &image->picture.pixels[(int64_t)(height - 1 - row) * width];
        for (int column = 0; column < width; column++) {
            const double value =
                slice_interpolate(image->slice, image->values, (column + 0.5) / image->zoom - 0.5,
                                  (row + 0.5) / image->zoom - 0.5);
            *pixel++ = (uint8_t)(isnan(value) ? SOLID_COLOUR : colours_step(scale, value));
        }
    }
}

static bool is_beside_solid(const SliceImage *image, int across, int up)
{
    const int *counts = image->slice->counts;
    for (int64_t row = size_max(up - 1, 0); row < size_min(up + 2, counts[1]); row++)
        for (int64_t column = size_max(across - 1, 0); column < size_min(across + 2, counts[0]); column++)
            if (isnan(image->values[row * counts[0] + column]))
                return true;
    return false;
}

/* The ends are in pixels from the lowest corner. A solid shows its own outline. */
static void paint_cut(const SliceImage *image, double ends[2][2])
{
    const Picture *picture = &image->picture;
    const double length = fmax(fabs(ends[1][0] - ends[0][0]), fabs(ends[1][1] - ends[0][1]));
    const int steps = (int)fmin(length + 1, 4.0 * (picture->width + picture->height));
    for (int step = 0; step <= steps; step++) {
        const double x = ends[0][0] + (ends[1][0] - ends[0][0]) * step / steps;
        const double y = ends[0][1] + (ends[1][1] - ends[0][1]) * step / steps;
        if (x >= 0 && x < picture->width && y >= 0 && y < picture->height &&
            !is_beside_solid(image, (int)x / image->zoom, (int)y / image->zoom))
            picture->pixels[(int64_t)(picture->height - 1 - (int)y) * picture->width + (int)x] = SOLID_COLOUR;
    }
}

/* A sheet makes no cell solid, so it is drawn from its triangles. */
static void paint_triangle(const SliceImage *image, const SurfaceFile *surface, int64_t triangle)
{
    const Slice *slice = image->slice;
    const int32_t *corners = surface->corners[triangle];
    const Vec3 points[3] = {surface->points[corners[0]], surface->points[corners[1]],
                            surface->points[corners[2]]};
    Vec3 cut[2];
    if (!slice_cut_triangle(points, slice->normal, slice->position, cut))
        return;
    double ends[2][2];
    for (int end = 0; end < 2; end++)
        for (int side = 0; side < 2; side++)
            ends[end][side] =
                (cut[end].v[slice->axes[side]] - slice->low[side]) / slice_spacing(slice, side) * image->zoom;
    paint_cut(image, ends);
}

static Status write_image(const SliceFigure *figure, const ColourScale *scale, Error *error)
{
    const Slice *slice = figure->slice;
    Colour palette[256] = {[SOLID_COLOUR] = {{128, 131, 138}}};
    for (int step = 0; step < COLOUR_STEPS; step++)
        palette[step] = scale->colours[step];
    const int64_t fitting = figure->width / size_max(slice->counts[0], 2 * (int64_t)slice->counts[1]);
    const int zoom = (int)size_min(size_max(fitting, 1), MOST_PIXELS_PER_POINT);
    SliceImage image = {
        slice, figure->values, zoom, {zoom * slice->counts[0], zoom * slice->counts[1], palette, NULL}};
    TRY(picture_allocate(&image.picture, error));
    paint_values(&image, scale);
    for (int64_t triangle = 0; figure->surface && triangle < figure->surface->triangle_count; triangle++)
        if (figure->surface->wetted[triangle] > 0)
            paint_triangle(&image, figure->surface, triangle);
    const Status status = picture_write(figure->html, &image.picture, scale->axis.label, error);
    free(image.picture.pixels);
    return status;
}

static double aspect_of(const Slice *slice)
{
    return (slice->high[0] - slice->low[0]) / (slice->high[1] - slice->low[1]);
}

Chart slice_picture_chart(const SliceFigure *figure)
{
    const Slice *slice = figure->slice;
    return (Chart){
        figure->html, {NULL, slice->low[0], slice->high[0], 0}, {NULL, slice->low[1], slice->high[1], 0}};
}

void slice_picture_begin(const SliceFigure *figure)
{
    text_append(figure->html, "<figure class=\"slice%s\"><figcaption>",
                aspect_of(figure->slice) > 1.6 ? " wide" : "");
}

Status slice_picture_draw(const SliceFigure *figure, const ColourScale *scale, Error *error)
{
    text_append(figure->html, "</figcaption>\n<div class=\"frame\" style=\"--aspect:%.4f\">",
                aspect_of(figure->slice));
    TRY(write_image(figure, scale, error));
    text_append(figure->html, "<svg>");
    return STATUS_OK;
}

void slice_picture_label(const SliceFigure *figure)
{
    const Chart chart = slice_picture_chart(figure);
    const double aspect = aspect_of(figure->slice);
    const Ticks x_ticks = axis_ticks(chart.x, aspect), y_ticks = axis_ticks(chart.y, 1.5 / aspect);
    chart_label_x(figure->html, chart.x, &x_ticks);
    chart_label_y(figure->html, chart.y, &y_ticks);
    text_append(figure->html, "</svg></div>\n");
}

void slice_picture_end(const SliceFigure *figure, const ColourScale *scale)
{
    slice_picture_label(figure);
    if (scale)
        colours_write_scale(figure->html, scale);
    text_append(figure->html, "</figure>\n");
}
