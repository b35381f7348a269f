/* The first picture of a run in two dimensions: the speed round the bodies, with streamlines. */
#include <stdlib.h>

#include "report/scene/plane_lines.h"
#include "report/single/sections.h"
#include "report/slice_picture.h"

/* Of a picture that has the page's full width. */
enum { LINES_ALONG = 64 };

/* The share that a scale may leave out at each end. */
static const double rare_points = 1e-3;

static Slice slice_of(const Volume *volume)
{
    const Bounds bounds = volume_bounds(volume);
    return (Slice){.normal = 2,
                   .axes = {0, 1},
                   .counts = {volume->counts[0], volume->counts[1]},
                   .low = {bounds.min.v[0], bounds.min.v[1]},
                   .high = {bounds.max.v[0], bounds.max.v[1]}};
}

static Status write_speed(Report *report, Slice *slice, PlaneField *flow, Error *error)
{
    const Volume *volume = &report->surroundings.volume;
    Text *html = &report->html;
    TRY(ALLOCATE(slice->values[SLICE_SPEED], slice_points(slice), error));
    TRY(plane_field_allocate(flow, slice->counts[0], slice->counts[1], error));
    float *speeds = slice->values[SLICE_SPEED];
    for (int64_t point = 0; point < slice_points(slice); point++) {
        const float *values = volume->values[point];
        float *direction =
            flow->directions[(flow->height - 1 - point / flow->width) * flow->width + point % flow->width];
        speeds[point] = sqrtf(values[0] * values[0] + values[1] * values[1]);
        direction[0] = isnan(values[0]) ? 0 : values[0];
        direction[1] = isnan(values[0]) ? 0 : -values[1];
    }
    const SliceFigure figure = {html, report->picture_width, slice, speeds, report_whole_surface(report)};
    ColourScale scale;
    colours_make_scale(COLOURS_DEEP,
                       colours_range("Speed (m/s)", speeds, NULL, slice_points(slice), rare_points), &scale);
    text_append(html, "<div id=\"scene\">");
    slice_picture_begin(&figure);
    text_append(html, "Streamlines <small>of ");
    surroundings_name(html, &report->surroundings);
    text_append(html, "; in metres</small>");
    TRY(slice_picture_draw(&figure, &scale, error));
    TRY(plane_lines_write(html, flow, fmax(flow->width, 1.6 * flow->height) / LINES_ALONG, error));
    slice_picture_end(&figure, &scale);
    text_append(html, "</div>\n");
    return STATUS_OK;
}

Status first_picture_in_plane(Report *report, Error *error)
{
    if (!report->surroundings.entry)
        return STATUS_OK;
    Slice slice = slice_of(&report->surroundings.volume);
    PlaneField flow = {0};
    const Status status = write_speed(report, &slice, &flow, error);
    slice_free(&slice);
    free(flow.directions);
    return status;
}
