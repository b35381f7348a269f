#include "report/graphics/chart.h"

#include <math.h>

/* The size of the curves' viewBox, and the most bins along x. */
enum { CURVE_UNITS = 4000, BINS = 700 };

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static double percent_x(Axis axis, double x)
{
    return 100 * clamp(axis_place(axis, x), 0, 1);
}

static double percent_y(Axis axis, double y)
{
    return 100 - percent_x(axis, y);
}

void chart_label_x(Text *html, Axis axis, const Ticks *ticks)
{
    for (int i = 0; i < ticks->count; i++)
        text_append(html, "<text class=\"x\" x=\"%.2f%%\" y=\"100%%\" dy=\"17\">%s</text>",
                    percent_x(axis, ticks->values[i]), ticks->labels[i].text);
}

void chart_label_y(Text *html, Axis axis, const Ticks *ticks)
{
    for (int i = 0; i < ticks->count; i++)
        text_append(html, "<text class=\"y\" x=\"-7\" y=\"%.2f%%\" dy=\"4\">%s</text>",
                    percent_y(axis, ticks->values[i]), ticks->labels[i].text);
}

void chart_begin(const Chart *chart, const char *style)
{
    const Axis x = chart->x, y = chart->y;
    const Ticks x_ticks = axis_ticks(x, 1), y_ticks = axis_ticks(y, 1);
    text_append(chart->html,
                "<figure class=\"chart %s\"><figcaption>%s</figcaption>\n<div class=\"frame\"><svg>", style,
                y.label);
    for (int i = 0; i < y_ticks.count; i++)
        chart_line(chart, x.low, y_ticks.values[i], x.high, y_ticks.values[i],
                   y_ticks.values[i] == 0 ? "rule" : "grid");
    chart_line(chart, x.low, y.low, x.high, y.low, "rule");
    for (int i = 0; i < x_ticks.count; i++)
        text_append(chart->html, "<rect class=\"tick\" x=\"%.2f%%\" y=\"100%%\" width=\"1\" height=\"4\"/>",
                    percent_x(x, x_ticks.values[i]));
    chart_label_x(chart->html, x, &x_ticks);
    chart_label_y(chart->html, y, &y_ticks);
    text_append(chart->html, "\n");
}

void chart_end(const Chart *chart)
{
    text_append(chart->html, "</svg></div>\n<p class=\"axis\">%s</p></figure>\n", chart->x.label);
}

/* A point far outside is drawn nearer, which the box's clipping hides. */
static void add_vertex(const Chart *chart, Series x, Series y, int64_t i)
{
    const double across = axis_place(chart->x, series_at(x, i)), up = axis_place(chart->y, series_at(y, i));
    if (!isnan(across) && !isnan(up))
        text_append(chart->html, "%ld,%ld ", lround(CURVE_UNITS * clamp(across, -9, 10)),
                    lround(CURVE_UNITS * (1 - clamp(up, -9, 10))));
}

static double bin_of(const Chart *chart, Series x, int64_t i)
{
    return floor(BINS * clamp(axis_place(chart->x, series_at(x, i)), 0, 1));
}

void chart_curve(const Chart *chart, Series x, Series y, const char *style)
{
    text_append(chart->html,
                "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\"><polyline class=\"%s\" points=\"",
                CURVE_UNITS, CURVE_UNITS, style);
    for (int64_t first = 0, end; first < y.count; first = end) {
        const double bin = bin_of(chart, x, first);
        int64_t lowest = first, highest = first;
        for (end = first + 1; end < y.count && y.count > BINS && bin_of(chart, x, end) <= bin; end++) {
            lowest = series_at(y, end) < series_at(y, lowest) ? end : lowest;
            highest = series_at(y, end) > series_at(y, highest) ? end : highest;
        }
        add_vertex(chart, x, y, size_min(lowest, highest));
        if (lowest != highest)
            add_vertex(chart, x, y, size_max(lowest, highest));
    }
    text_append(chart->html, "\"/></svg>\n");
}

void chart_line(const Chart *chart, double x0, double y0, double x1, double y1, const char *style)
{
    if (isfinite(x0 + y0 + x1 + y1))
        text_append(chart->html,
                    "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>", style,
                    percent_x(chart->x, x0), percent_y(chart->y, y0), percent_x(chart->x, x1),
                    percent_y(chart->y, y1));
}

void chart_box(const Chart *chart, double x0, double y0, double x1, double y1, const char *style)
{
    const double left = percent_x(chart->x, x0), top = percent_y(chart->y, y1);
    if (x0 <= x1 && y0 <= y1)
        text_append(chart->html,
                    "<rect class=\"%s\" x=\"%.2f%%\" y=\"%.2f%%\" width=\"%.2f%%\" height=\"%.2f%%\"/>",
                    style, left, top, percent_x(chart->x, x1) - left, percent_y(chart->y, y0) - top);
}

void chart_point(const Chart *chart, double x, double y, double error, const char *style)
{
    if (!isfinite(x + y))
        return;
    chart_line(chart, x, y - error, x, y + error, style);
    text_append(chart->html,
                "<circle class=\"%s\" cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3.5\"><title>%s</title></circle>",
                style, percent_x(chart->x, x), percent_y(chart->y, y), figure_of(y, 5).text);
}

void chart_dot(const Chart *chart, double x, double y, const char *style)
{
    text_append(chart->html, "<circle class=\"%s\" cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"2\"/>", style,
                percent_x(chart->x, x), percent_y(chart->y, y));
}

void chart_note(const Chart *chart, double x, double y, const char *note)
{
    const double across = percent_x(chart->x, x), down = percent_y(chart->y, y);
    text_append(chart->html, "<text class=\"note%s\" x=\"%.2f%%\" y=\"%.2f%%\" dx=\"%d\" dy=\"%d\">%s</text>",
                across > 70 ? " y" : "", across, down, across > 70 ? -8 : 8, down < 5 ? 14 : -7, note);
}

const char *chart_colour(int index)
{
    static const char *const colours[] = {"c0",        "c1",        "c2",        "c3",
                                          "c4",        "c5",        "c0 dashed", "c1 dashed",
                                          "c2 dashed", "c3 dashed", "c4 dashed", "c5 dashed"};
    return colours[index % COUNT_OF(colours)];
}

void chart_begin_key(Text *html, const char *style)
{
    text_append(html, "<span><svg><line class=\"%s\" x2=\"100%%\" y1=\"50%%\" y2=\"50%%\"/></svg>", style);
}
