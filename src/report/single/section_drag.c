/* The forces on each body, the moments, and drag by part and along the wind. */
#include <stdlib.h>
#include <string.h>

#include "case/site.h"
#include "geometry/mesh/placement.h"
#include "grid/bounds.h"
#include "report/graphics/chart.h"
#include "report/graphics/page.h"
#include "report/single/drag.h"
#include "report/single/sections.h"

/* The rest share one row. */
enum { MOST_ROWS = 12 };

static const double frame_aspect = 1.3, margin = 0.08;

typedef struct {
    const char *name;
    const json_t *forces;
    double drag;
} BodyDrag;

static int compare_bodies(const void *first, const void *second)
{
    const BodyDrag *a = first, *b = second;
    if (fabs(a->drag) != fabs(b->drag))
        return fabs(a->drag) < fabs(b->drag) ? 1 : -1;
    return strcmp(a->name, b->name);
}

static void write_bar(Text *html, Axis range, double value)
{
    page_bar_cell(html, axis_place(range, 0), axis_place(range, value));
}

static void write_body_row(Report *report, Axis range, BodyDrag body)
{
    page_name_between(&report->html, "<tr><th>", body.name, "</th>");
    write_bar(&report->html, range, body.drag);
    forces_write_cells(report, body.forces);
    text_append(&report->html, "</tr>\n");
}

static void write_bodies(Report *report)
{
    const Case *spec = report->record.spec;
    Text *html = &report->html;
    const int count = case_obstacle_count(spec);
    BodyDrag bodies[CASE_MAX_BODIES + CASE_MAX_REGIONS];
    for (int i = 0; i < count; i++) {
        const char *name = case_object(spec, case_object_of_obstacle(spec, i))->name;
        const json_t *own = JSON_AT(report->record.summary, "forces",
                                    i < case_loaded_body_count(spec) ? "bodies" : "regions", name);
        const double drag = JSON_FIGURE_AT(own, "cd", "mean");
        bodies[i] = (BodyDrag){name, own, isnan(drag) ? 0 : drag};
    }
    qsort(bodies, (size_t)count, sizeof *bodies, compare_bodies);
    Axis range = {NULL, 0, 0, 0};
    double rest = 0;
    for (int i = 0; i < count; i++) {
        rest += i < MOST_ROWS ? 0 : bodies[i].drag;
        axis_include(&range, i < MOST_ROWS ? bodies[i].drag : 0);
    }
    text_append(html, "<h3>By body</h3>\n");
    forces_begin_table(report, "Body");
    for (int i = 0; i < count && i < MOST_ROWS; i++)
        write_body_row(report, range, bodies[i]);
    if (count > MOST_ROWS) {
        text_append(html, "<tr><th><i>%d more</i></th>", count - MOST_ROWS);
        write_bar(html, range, nan(""));
        text_append(html, "<td>%s</td></tr>\n", figure_coefficient(rest).text);
    }
    page_end_table(html);
}

static void write_part_cells(Text *html, Axis range, PartDrag part, double area)
{
    write_bar(html, range, part.name ? part.total : nan(""));
    text_append(html, "<td>%s</td><td>%s</td><td>%s</td></tr>\n", figure_coefficient(part.total / area).text,
                figure_coefficient((part.total - part.friction) / area).text,
                figure_coefficient(part.friction / area).text);
}

static void write_part_name(Text *html, const SurfaceFile *surface, PartDrag part)
{
    const char *body = surface->body_names.data;
    for (int i = 0; i < part.body; i++)
        body = surface_file_next_name(body);
    text_append(html, "<tr><th>");
    const bool is_whole_body = part.body >= 0 && (!*part.name || surface->part_count == surface->body_count);
    page_name(html, is_whole_body ? body : part.name);
    if (!is_whole_body && part.body >= 0 && surface->body_count > 1 && strcmp(body, part.name) != 0)
        page_name_between(html, " <small>of ", body, "</small>");
    text_append(html, "</th>");
}

/* The Cd that the surface does not carry. NaN if the summary lacks it. */
static double residual_drag(const RunRecord *record)
{
    double residual = 0;
    for (int k = 0; k < case_loaded_body_count(record->spec); k++) {
        const int i = case_object_of_obstacle(record->spec, k);
        const char *name = record->spec->bodies[i].name;
        const json_t *own = JSON_AT(record->summary, "surface", "bodies", name);
        residual += case_body_turns(record->spec, i)
                        ? JSON_FIGURE_AT(record->summary, "forces", "bodies", name, "cd", "mean") -
                              JSON_FIGURE_AT(own, "cd_pressure") - JSON_FIGURE_AT(own, "cd_friction")
                        : JSON_FIGURE_AT(own, "cd_residual");
    }
    return residual;
}

static Status write_parts(Report *report, Error *error)
{
    const SurfaceFile *surface = &report->surface;
    const double area = report->record.spec->reference.area;
    Text *html = &report->html;
    PartDrag *parts, rest = {0};
    TRY(drag_by_part(surface, site_vector_from_tunnel(report->record.spec, vec3(1, 0, 0)), &parts, error));
    Axis range = {NULL, 0, 0, 0};
    for (int i = 0; i < surface->part_count; i++) {
        rest.total += i < MOST_ROWS ? 0 : parts[i].total;
        rest.friction += i < MOST_ROWS ? 0 : parts[i].friction;
        axis_include(&range, i < MOST_ROWS ? parts[i].total : 0);
    }
    const double residual = residual_drag(&report->record);
    axis_include(&range, residual * area);
    text_append(html, "<h3>Drag by part <small>from the surface</small></h3>\n");
    page_begin_table(html, "Part||C<sub>d</sub>|Pressure|Friction");
    for (int i = 0; i < surface->part_count && i < MOST_ROWS; i++) {
        write_part_name(html, surface, parts[i]);
        write_part_cells(html, range, parts[i], area);
    }
    if (surface->part_count > MOST_ROWS) {
        text_append(html, "<tr><th><i>%d more</i></th>", surface->part_count - MOST_ROWS);
        write_part_cells(html, range, rest, area);
    }
    if (isfinite(residual)) {
        text_append(html, "<tr><th><i>Residual</i></th>");
        write_bar(html, range, residual * area);
        text_append(html, "<td>%s</td><td colspan=\"2\"></td></tr>\n", figure_coefficient(residual).text);
    }
    page_end_table(html);
    free(parts);
    return STATUS_OK;
}

/* The bodies from the side, to scale unless they are too tall for the frame of style.css. Between bodies the
 * outline thins to nothing. */
static void draw_outline(Chart chart, const DragAlong *along)
{
    double x[2 * DRAG_STATIONS], y[2 * DRAG_STATIONS];
    chart.y = axis_empty(NULL, 0);
    for (int i = 0; i < DRAG_STATIONS; i++) {
        axis_include(&chart.y, along->lowest[i]);
        axis_include(&chart.y, along->highest[i]);
    }
    chart.y = axis_padded(chart.y, margin, (chart.x.high - chart.x.low) / frame_aspect);
    double middle = nan("");
    for (int i = 0; i < DRAG_STATIONS; i++) {
        const int back = 2 * DRAG_STATIONS - 1 - i;
        const bool is_gap = along->lowest[i] > along->highest[i];
        x[i] = x[back] = along->x[i];
        y[i] = is_gap ? middle : along->highest[i];
        y[back] = is_gap ? middle : along->lowest[i];
        middle = (y[i] + y[back]) / 2;
    }
    chart_curve(&chart, (Series){x, COUNT_OF(x), 1, 1}, (Series){y, COUNT_OF(y), 1, 1}, "outline");
}

static void explain_turning(Report *report)
{
    const Case *spec = report->record.spec;
    for (int i = 0; i < spec->body_count; i++) {
        if (!case_body_turns(spec, i) || fabs(placement_spin_axis(spec, &spec->bodies[i]).v[0]) > 0.99)
            continue;
        page_name_between(
            &report->html, "<p class=\"aside\">The surface of ", spec->bodies[i].name,
            " turns across the wind, so its means do not give its drag. The residual has the rest.</p>\n");
    }
}

static void explain_parts(Report *report, double total)
{
    const bool is_raw = !report->surface.is_corrected;
    text_append(&report->html,
                "<p class=\"aside\">The parts and the curve come from the pressure and friction on the "
                "surface, %s. They add up to %s, against %s in forces.csv.%s</p>\n",
                is_raw ? "with no correction" : "corrected to carry the measured force",
                figure_coefficient(total).text,
                figure_coefficient(record_total(&report->record, DRAG, "mean")).text,
                is_raw ? " The residual is the drag that they do not account for: that of closed holes, "
                         "and of edges and curves that the cells are too large for."
                       : "");
}

static void plot_along(Report *report)
{
    const Case *spec = report->record.spec;
    const Vec3 size = bounds_size(report->bodies);
    const double to_scale = (1 + 2 * margin) * frame_aspect * fabs(vec3_dot(size, spec->reference.lift));
    const Axis x =
        axis_padded((Axis){"x (m), along the wind", report->bodies.min.v[0], report->bodies.max.v[0], 0},
                    0.02, fmax(fmin(to_scale, 2 * size.v[0]), spec->grid.cell));
    Chart chart = {&report->html,
                   x,
                   {"Drag along the body <small>C<sub>d</sub> of all that lies upstream</small>", 0, 0, 0}};
    DragAlong along;
    drag_along(&report->surface, vec3(1, 0, 0), spec->reference.lift, x.low, x.high, &along);
    for (int i = 0; i < DRAG_STATIONS; i++) {
        axis_include(&chart.y, along.total[i] /= spec->reference.area);
        axis_include(&chart.y, along.friction[i] /= spec->reference.area);
    }
    chart.y = axis_padded(chart.y, margin, 0);
    const Series stations = {along.x, DRAG_STATIONS, 1, 1};
    chart_begin(&chart, "side");
    draw_outline(chart, &along);
    chart_curve(&chart, stations, (Series){along.friction, DRAG_STATIONS, 1, 1}, "c0 dashed");
    chart_curve(&chart, stations, (Series){along.total, DRAG_STATIONS, 1, 1}, "c0 bold");
    chart_note(&chart, x.high, along.total[DRAG_STATIONS - 1], "total");
    chart_note(&chart, x.low + 0.9 * (x.high - x.low), along.friction[DRAG_STATIONS - 1], "friction");
    chart_end(&chart);
    explain_parts(report, along.total[DRAG_STATIONS - 1]);
    explain_turning(report);
}

static void write_moments(Report *report)
{
    const RunRecord *record = &report->record;
    const int dimensions = record->spec->dimensions;
    Text *html = &report->html;
    if (!report_shows(report, FORCE_COEFFICIENTS + 1) && !report_shows(report, FORCE_COEFFICIENTS + 2))
        return;
    text_append(html, "<h3>Moments about (");
    for (int axis = 0; axis < dimensions; axis++) {
        const double place = record->spec->reference.centre.v[axis]; /* which may be a map's coordinate */
        text_append(html, "%s%s", axis ? ", " : "",
                    (fabs(place) < 1e4 ? figure_of(place, 4) : figure_in_steps(place, 0.1)).text);
    }
    text_append(html, ") m</h3>\n<dl class=\"facts\">\n");
    for (int i = FORCE_COEFFICIENTS; i < COEFFICIENTS; i++)
        if (report_shows(report, i))
            text_append(html, "<div><dt>%s</dt><dd>%s <small>%s</small></dd></div>\n",
                        record_coefficients[i].symbol,
                        figure_coefficient(record_total(record, i, "mean")).text,
                        figure_interval(record_total(record, i, "error")).text);
    text_append(html, "</dl>\n");
}

Status section_drag(Report *report, Error *error)
{
    if (case_obstacle_count(report->record.spec) == 0 || isnan(record_total(&report->record, DRAG, "mean")))
        return STATUS_OK;
    page_begin_section(&report->html, "drag", "Where the forces arise");
    if (case_obstacle_count(report->record.spec) > 1)
        write_bodies(report);
    const bool has_surface = report->surface.triangle_count > 0;
    text_append(&report->html, "<div class=\"columns\"><div>\n");
    if (has_surface)
        TRY(write_parts(report, error));
    write_moments(report);
    text_append(&report->html, "</div><div>\n");
    if (has_surface && site_turn(report->record.spec) == 0)
        plot_along(report);
    text_append(&report->html, "</div></div>\n</section>\n");
    return STATUS_OK;
}
