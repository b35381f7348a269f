/* Total pressure, which shows where the flow loses energy: on cross-sections, or in two dimensions on the
 * plane. */
#include <stdlib.h>

#include "report/graphics/page.h"
#include "report/single/sections.h"
#include "report/slice_picture.h"

#define LABEL "Coefficient of total pressure"

enum { SECTIONS = 6, MOST_POINTS_ACROSS = 240 };

/* The share that the scale may leave out at each end. */
static const double rare_points = 2e-3;

/* Starts as {0}. */
typedef struct {
    Slice slices[SECTIONS];
    int count;
    float *values; /* of them all, in turn */
} Cuts;

/* A site's axes may be oblique to the wind, and are then replaced by distances from the subject's middle. */
static bool is_oblique(const Report *report)
{
    return site_turn(report->record.spec) != 0;
}

static Vec3 place_on(const Report *report, const Slice *slice, int across, int up)
{
    const Subject *subject = &report->surroundings.subject;
    const double first = slice_place(slice, 0, across), second = slice_place(slice, 1, up);
    if (slice->normal == 2)
        return vec3(first, second, report->surroundings.volume.first.v[2]);
    if (!is_oblique(report))
        return vec3(slice->position, first, second);
    const Vec3 offset = site_vector_from_tunnel(report->record.spec, vec3(slice->position, first, 0));
    return vec3(subject->middle.v[0] + offset.v[0], subject->middle.v[1] + offset.v[1], second);
}

static Slice slice_within(Bounds bounds, int normal, double spacing)
{
    Slice slice = {.normal = normal, .axes = {normal == 0, normal == 0 ? 2 : 1}};
    for (int side = 0; side < 2; side++) {
        const int axis = slice.axes[side];
        slice.counts[side] = (int)fmax(round(bounds_size(bounds).v[axis] / spacing), 2);
        slice.low[side] = bounds.min.v[axis];
        slice.high[side] = bounds.max.v[axis];
    }
    return slice;
}

/* Three cut the subject, and three its wake. */
static void place_sections(const Report *report, Cuts *cuts)
{
    const Subject *subject = &report->surroundings.subject;
    const Volume *volume = &report->surroundings.volume;
    Bounds bounds = volume_bounds(volume);
    double middle = subject->middle.v[0];
    if (is_oblique(report)) {
        const double half_width = 0.65 * subject->width;
        bounds.min = vec3(-subject->length, -half_width, bounds.min.v[2]);
        bounds.max = vec3(subject->length, half_width, bounds.max.v[2]);
        middle = 0;
    }
    const double spacing = volume->spacing.v[0], last = bounds.max.v[0] - spacing;
    const double tail = fmin(middle + subject->length / 2, last),
                 nose = fmin(middle - subject->length / 2, tail);
    const int cutting = subject->is_tunnel || subject->is_still ? SECTIONS
                        : subject->length > 4 * spacing         ? 3
                                                                : 0;
    const double wake = fmin(last - tail, fmax(0.6 * subject_size(subject), 2 * subject->height));
    const Vec3 size = bounds_size(bounds);
    const Slice blank =
        slice_within(bounds, 0, fmax(spacing, fmax(size.v[1], size.v[2]) / MOST_POINTS_ACROSS));
    for (int i = 0; i < SECTIONS; i++) {
        const double share = (i - cutting + 1.0) / (SECTIONS - cutting + (cutting == SECTIONS));
        Slice *slice = &cuts->slices[cuts->count];
        *slice = blank;
        slice->position = i < cutting
                              ? nose + (tail - nose) * (i + (cutting == SECTIONS ? 0.5 : 0.8)) / cutting
                              : tail + wake * (0.1 + 0.9 * share * share);
        cuts->count +=
            slice->position > bounds.min.v[0] && (cuts->count == 0 || slice->position > slice[-1].position);
    }
}

/* Returns whether any of it is in the flow. */
static bool fill(const Report *report, const Slice *slice, float *values)
{
    bool has_flow = false;
    for (int up = 0; up < slice->counts[1]; up++) {
        for (int across = 0; across < slice->counts[0]; across++) {
            float sample[VOLUME_VALUES];
            const bool is_fluid =
                volume_sample(&report->surroundings.volume, place_on(report, slice, across, up), sample);
            *values++ = is_fluid ? sample[TOTAL_PRESSURE] : nanf("");
            has_flow |= is_fluid;
        }
    }
    return has_flow;
}

static Status write_cut(Report *report, const Slice *slice, const float *values, const ColourScale *scale,
                        Error *error)
{
    const bool is_plane = slice->normal == 2;
    const SliceFigure figure = {&report->html, report->picture_width / (is_plane ? 1 : 2), slice, values,
                                is_oblique(report) && !is_plane ? NULL : report_whole_surface(report)};
    const Figure position =
        figure_in_steps(slice->position, subject_size(&report->surroundings.subject) / 100);
    slice_picture_begin(&figure);
    if (!is_plane)
        text_append(figure.html, is_oblique(report) ? "%s m downwind" : "x = %s m", position.text);
    TRY(slice_picture_draw(&figure, scale, error));
    slice_picture_end(&figure, NULL);
    return STATUS_OK;
}

static void explain(Report *report)
{
    Text *html = &report->html;
    text_append(
        html,
        "<p class=\"aside\">It is (p + ½ ρ u²) over the dynamic pressure at %s m/s, and falls where the "
        "flow loses energy. This is ",
        figure_of(case_reference_speed(report->record.spec), 4).text);
    surroundings_name(html, &report->surroundings);
    text_append(html, "%s. Lengths are in metres, and solids are grey.</p>\n",
                report->record.spec->dimensions == 2 ? ""
                : is_oblique(report) ? ", seen from downwind, with distances from the middle of the bodies"
                                     : ", seen from downstream, with y across and z up");
}

/* The undisturbed wind fills much of each cut, and is to be the top of the scale. */
static void make_scale(const Subject *subject, const float *values, int64_t count, ColourScale *scale)
{
    Axis range = colours_range(LABEL, values, NULL, count, rare_points), whole = axis_empty(LABEL, 0);
    const double usual = colours_range(LABEL, values, NULL, count, 0.2).high;
    for (int64_t i = 0; i < count; i++)
        axis_include(&whole, (double)values[i]);
    if (!subject->is_still && !subject->is_tunnel && usual > fmax(whole.low, 0))
        range = (Axis){LABEL, fmax(range.low, fmin(whole.low, 0.9 * usual)), usual, 0};
    colours_make_scale(subject->is_still ? COLOURS_ABOUT_ZERO : COLOURS_LOSS, range, scale);
}

static Status write_cuts(Report *report, Cuts *cuts, Error *error)
{
    const Volume *volume = &report->surroundings.volume;
    const bool is_plane = report->record.spec->dimensions == 2;
    if (is_plane)
        cuts->slices[cuts->count++] = slice_within(volume_bounds(volume), 2, volume->spacing.v[0]);
    else
        place_sections(report, cuts);
    const int64_t points = slice_points(&cuts->slices[0]);
    TRY(ALLOCATE(cuts->values, cuts->count * points, error));
    int shown = 0;
    for (int i = 0; i < cuts->count; i++)
        if (fill(report, &cuts->slices[i], &cuts->values[shown * points]))
            cuts->slices[shown++] = cuts->slices[i];
    if (shown == 0)
        return STATUS_OK;
    ColourScale scale;
    make_scale(&report->surroundings.subject, cuts->values, shown * points, &scale);
    page_begin_section(&report->html, "total-pressure", "Total pressure");
    text_append(&report->html, "<div%s>\n", is_plane ? "" : " class=\"sections\"");
    for (int i = 0; i < shown; i++)
        TRY(write_cut(report, &cuts->slices[i], &cuts->values[i * points], &scale, error));
    text_append(&report->html, "</div>\n");
    colours_write_scale(&report->html, &scale);
    explain(report);
    text_append(&report->html, "</section>\n");
    return STATUS_OK;
}

Status section_total_pressure(Report *report, Error *error)
{
    const Volume *volume = &report->surroundings.volume;
    if (!volume->has_total_pressure || (report->record.spec->dimensions == 3 && volume_is_plane(volume)))
        return STATUS_OK;
    Cuts cuts = {0};
    const Status status = write_cuts(report, &cuts, error);
    free(cuts.values);
    return status;
}
