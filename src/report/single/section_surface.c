/* Pressure and friction on the bodies: views of them, or in two dimensions plots along x. */
#include <stdlib.h>

#include "report/graphics/chart.h"
#include "report/graphics/page.h"
#include "report/single/sections.h"

#define CF_LABEL "Mean skin friction coefficient, C<sub>f</sub>"

/* Of a plot; a longer outline is thinned. */
enum { MOST_DOTS = 1500 };

/* Lines of friction are drawn on large views alone. They stay sharp, so the colours under them need fewer
 * pixels. */
static Status write_views(Report *report, const Renderer *renderer, int count, double lines, Error *error)
{
    text_append(&report->html, "<div class=\"views\">\n");
    for (int i = 0; i < count; i++) {
        const RenderFigure figure = {render_view_name(i), render_standard_view(report->record.spec, i),
                                     i < RENDER_OBLIQUE_VIEWS || lines > 0, lines};
        TRY(render_figure(&report->html, renderer, figure, report->picture_width * (lines > 0 ? 3 : 4) / 4,
                          error));
    }
    text_append(&report->html, "</div>\n");
    colours_write_scale(&report->html, renderer->scale);
    return STATUS_OK;
}

static void plot_outline(Report *report, const char *label, const float *values)
{
    const SurfaceFile *surface = &report->surface;
    const Case *spec = report->record.spec;
    Chart chart = {&report->html,
                   {"x (m), along the wind", report->bodies.min.v[0], report->bodies.max.v[0], 0},
                   {label, 0, 0, 0}};
    for (int64_t i = 0; i < surface->triangle_count; i++)
        axis_include(&chart.y, (double)values[i]);
    chart.x = axis_padded(chart.x, 0.02, spec->grid.cell);
    chart.y = axis_padded(chart.y, 0.08, 0);
    text_append(chart.html, "<p class=\"legend\">");
    for (int side = 0; side < 2; side++) {
        chart_begin_key(chart.html, chart_colour(side));
        text_append(chart.html, "Facing %s</span>", side ? "down" : "up");
    }
    text_append(chart.html, "</p>\n");
    chart_begin(&chart, "tall");
    const int64_t stride = size_divide_up(surface->triangle_count, MOST_DOTS);
    for (int64_t i = 0; i < surface->triangle_count; i += stride) {
        if (surface->wetted[i] > 0)
            chart_dot(&chart, surface_file_middle(surface, i).v[0], (double)values[i],
                      chart_colour(vec3_dot(surface_file_area(surface, i), spec->reference.lift) < 0));
    }
    chart_end(&chart);
}

Status section_surface(Report *report, Error *error)
{
    if (report->surface.triangle_count == 0)
        return STATUS_OK;
    page_begin_section(&report->html, "surface", "Pressure on the surface");
    if (report->record.spec->dimensions == 2) {
        plot_outline(report, RENDER_CP_LABEL, report->surface.cp);
    } else {
        TRY(write_views(report, &report->body, RENDER_VIEWS, 0, error));
        text_append(
            &report->html,
            "<p class=\"aside\">Seen from the side, above or below, the wind blows from the left. Anything "
            "outside the flow is charcoal.%s</p>\n",
            report->mirrored.point_count > 0 ? " The simulated part is drawn with its mirror image." : "");
    }
    text_append(&report->html, "</section>\n");
    return STATUS_OK;
}

static Status write_friction(Report *report, const float *sizes, Error *error)
{
    Text *html = &report->html;
    page_begin_section(html, "friction", "Skin friction");
    if (report->record.spec->dimensions == 2) {
        plot_outline(report, CF_LABEL, sizes);
        text_append(
            html,
            "<p class=\"aside\">It is negative where the flow at the wall runs against the wind.</p>\n");
    } else {
        Axis range;
        ColourScale scale;
        TRY(render_range(&report->surface, sizes, CF_LABEL, &range, error));
        colours_make_scale(COLOURS_BRIGHT, range, &scale);
        render_friction(&report->body, &scale);
        const bool is_trial = report_is_trial(report);
        TRY(write_views(report, &report->body, is_trial ? RENDER_OBLIQUE_VIEWS : RENDER_VIEWS - 1,
                        is_trial ? 40 : 72, error));
        text_append(
            html,
            "<p class=\"aside\">The lines follow the friction, as streaks of oil would. They run together "
            "where the flow separates, and apart where it attaches.</p>\n");
    }
    text_append(html, "</section>\n");
    return STATUS_OK;
}

Status section_friction(Report *report, Error *error)
{
    const SurfaceFile *surface = &report->surface;
    float *sizes;
    TRY(ALLOCATE(sizes, surface->triangle_count, error));
    bool has_friction = false;
    for (int64_t i = 0; i < surface->triangle_count; i++) {
        const bool is_reversed = report->record.spec->dimensions == 2 && surface->cf[i][0] < 0;
        sizes[i] = (is_reversed ? -1.0F : 1.0F) * (float)vec3_length(vec3_of_floats(surface->cf[i]));
        has_friction |= sizes[i] != 0;
    }
    const Status status = has_friction ? write_friction(report, sizes, error) : STATUS_OK;
    free(sizes);
    return status;
}

static Status write_peak(Report *report, float *peaks, const char *label, Error *error)
{
    SurfaceFile shown = report->surface;
    shown.cp = peaks;
    Axis range;
    ColourScale scale;
    TRY(render_range(&shown, peaks, label, &range, error));
    colours_make_scale(COLOURS_ABOUT_ZERO, range, &scale);
    Renderer renderer;
    Status status = render_prepare(&renderer, &shown, &scale, error);
    if (status == STATUS_OK)
        status = write_views(report, &renderer, RENDER_OBLIQUE_VIEWS, 0, error);
    render_free(&renderer);
    return status;
}

Status section_peaks(Report *report, Error *error)
{
    const json_t *peaks = JSON_AT(report->record.summary, "surface", "peaks");
    const SurfaceFile *surface = &report->surface;
    if (!case_is_site(report->record.spec) || report->record.spec->dimensions == 2 ||
        surface->triangle_count == 0 || !(JSON_FIGURE_AT(peaks, "intervals") > 1))
        return STATUS_OK;
    page_begin_section(&report->html, "peaks", "Peak pressures on the facades");
    TRY(write_peak(report, surface->cp_min, "Lowest C<sub>p</sub>", error));
    TRY(write_peak(report, surface->cp_max, "Highest C<sub>p</sub>", error));
    const double speed = case_reference_speed(report->record.spec);
    text_append(&report->html,
                "<p class=\"aside\">These are the extremes of %s averages over %s s. A C<sub>p</sub> of 1 is "
                "%s Pa, the dynamic pressure at %s m/s.</p>\n</section>\n",
                figure_count(JSON_FIGURE_AT(peaks, "intervals")).text, figure_of(surface->peak_time, 3).text,
                figure_of(report->record.spec->fluid.density * speed * speed / 2, 3).text,
                figure_of(speed, 4).text);
    return STATUS_OK;
}
