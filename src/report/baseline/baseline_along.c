/* How the changes in drag and lift build up along the wind. */
#include <stdlib.h>

#include "report/baseline/baseline_page.h"
#include "report/graphics/chart.h"
#include "report/graphics/page.h"

/* Several times what a run gives, since two runs' bodies need not overlap. */
enum { MOST_STATIONS = 256 };

/* At the stations that two runs share. */
typedef struct {
    int count;
    double x[MOST_STATIONS], means[MOST_STATIONS];
    Change changes[MOST_STATIONS];
} Curve;

typedef struct {
    const json_t *along;
    double first, last, spacing; /* NaN if the summary has no stations */
} Stations;

static Stations stations_of(const Design *design)
{
    const json_t *along = JSON_AT(design->record.summary, "forces", "along"), *x = JSON_AT(along, "x");
    const double first = json_as_figure(json_array_get(x, 0));
    return (Stations){along, first, json_as_figure(json_array_get(x, json_array_size(x) - 1)),
                      json_as_figure(json_array_get(x, 1)) - first};
}

/* There is no force before the first station, and no more after the last. */
static Estimate upstream_of(Stations stations, int force, double x)
{
    const json_t *lists = JSON_AT(stations.along, record_coefficients[force].key);
    const double place = (fmin(fmax(x, stations.first), stations.last) - stations.first) / stations.spacing;
    const size_t index = (size_t)fmin(fmax(round(place), 0), INT_MAX);
    return (Estimate){json_as_figure(json_array_get(JSON_AT(lists, "mean"), index)),
                      json_as_figure(json_array_get(JSON_AT(lists, "error"), index))};
}

/* Spacings are powers of two, so each multiple of the greater is a station of both. */
static void find_curve(const Design *baseline, const Design *design, int force, Curve *curve)
{
    const Stations before = stations_of(baseline), after = stations_of(design);
    curve->count = 0;
    if (!(before.spacing > 0 && after.spacing > 0) || design_has_diverged(design))
        return;
    const double first = fmin(before.first, after.first), last = fmax(before.last, after.last);
    double spacing = fmax(before.spacing, after.spacing);
    while ((last - first) / spacing > MOST_STATIONS - 3)
        spacing *= 2;
    for (int i = 0; i < MOST_STATIONS && (i == 0 || curve->x[i - 1] < last); i++, curve->count++) {
        const double x = curve->x[i] = spacing * (floor(first / spacing) + i);
        curve->changes[i] = change_of_share(baseline, design, force, upstream_of(before, force, x),
                                            upstream_of(after, force, x));
        curve->means[i] = curve->changes[i].change.mean;
    }
}

static void draw(const Chart *chart, const Curve *curve, int colour)
{
    chart_curve(chart, (Series){curve->x, curve->count, 1, 1}, (Series){curve->means, curve->count, 1, 1},
                chart_colour(colour));
    for (int i = 0; i < curve->count; i++) {
        char style[32];
        snprintf(style, sizeof style, "%s%s", chart_colour(colour),
                 curve->changes[i].verdict == CHANGE_REAL ? "" : " open");
        chart_point(chart, curve->x[i], curve->means[i], curve->changes[i].change.error, style);
    }
}

/* `curves` has room for one of each design that is shown. */
static void write_chart(Text *html, const Designs *designs, int force, Curve *curves)
{
    Chart chart = {
        html,
        axis_empty("x (m), along the wind", 0),
        {force == DRAG ? "ΔC<sub>d</sub> of all upstream" : "ΔC<sub>l</sub> of all upstream", 0, 0, 0}};
    for (int i = 1; i < designs->shown; i++) {
        Curve *curve = &curves[i];
        find_curve(designs->items, designs->items + i, force, curve);
        for (int k = 0; k < curve->count; k++) {
            const double error = fmax(curve->changes[k].change.error, 0);
            axis_include(&chart.x, curve->x[k]);
            axis_include(&chart.y, curve->means[k] - error);
            axis_include(&chart.y, curve->means[k] + error);
        }
    }
    chart.x = axis_padded(chart.x, 0.02, 0);
    chart.y = axis_padded(chart.y, 0.08, 1e-3);
    chart_begin(&chart, "tall");
    for (int i = 1; i < designs->shown; i++)
        draw(&chart, &curves[i], i - 1);
    chart_end(&chart);
}

Status baseline_write_along(Text *html, const Designs *designs, Error *error)
{
    bool has_any = false;
    for (int i = 1; i < designs->shown; i++)
        has_any |= stations_of(designs->items + i).spacing > 0 && !design_has_diverged(designs->items + i);
    if (!has_any || !(stations_of(designs->items).spacing > 0))
        return STATUS_OK;
    Curve *curves;
    TRY(ALLOCATE(curves, designs->shown, error));
    page_begin_section(html, "along", "Along the body");
    text_append(html, "<p class=\"legend\">");
    for (int i = 1; i < designs->shown && designs->count > 2; i++) {
        chart_begin_key(html, chart_colour(i - 1));
        page_name_between(html, "", designs->items[i].name, "</span>");
    }
    text_append(html, "</p>\n<div class=\"columns\">\n");
    write_chart(html, designs, DRAG, curves);
    write_chart(html, designs, LIFT, curves);
    text_append(html, "</div>\n<p class=\"aside\">A curve rises or falls where the force has changed, and "
                      "ends at the change in the total, on the baseline’s reference area. Bars are "
                      "intervals, and a point is filled where the change so far is real.</p>\n</section>\n");
    free(curves);
    return STATUS_OK;
}
