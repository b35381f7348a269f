/* Plots as inline SVG. They stretch to any width while their text and lines keep their size, because marks
 * are placed in per cent and curves lie in a box of their own. A `style` lists classes of style.css. */
#ifndef SQUALL_REPORT_GRAPHICS_CHART_H
#define SQUALL_REPORT_GRAPHICS_CHART_H

#include "base/text.h"
#include "report/graphics/axis.h"
#include "stats/series.h"

typedef struct {
    Text *html;
    Axis x, y; /* neither is empty */
} Chart;

/* The title is the label of y. Draw between these two. `style` may be "wide", to fill a row, or "tall". */
void chart_begin(const Chart *chart, const char *style);
void chart_end(const Chart *chart);

/* If there are too many points to see, x must increase, and only the extremes of each bin are drawn. */
void chart_curve(const Chart *chart, Series x, Series y, const char *style);

void chart_line(const Chart *chart, double x0, double y0, double x1, double y1, const char *style);
void chart_box(const Chart *chart, double x0, double y0, double x1, double y1, const char *style);

/* With a bar for its interval, unless that is NaN. */
void chart_point(const Chart *chart, double x, double y, double error, const char *style);

/* One of many. */
void chart_dot(const Chart *chart, double x, double y, const char *style);

/* Beside the point, towards the middle. It takes markup. */
void chart_note(const Chart *chart, double x, double y, const char *note);

/* The numbers along the foot of any SVG element that spans the axis, or along its left. */
void chart_label_x(Text *html, Axis axis, const Ticks *ticks);
void chart_label_y(Text *html, Axis axis, const Ticks *ticks);

/* The class of each of several curves; they repeat after a while. */
const char *chart_colour(int index);

/* Opens an entry of a legend, with a sample of the line. Close it with "</span>". */
void chart_begin_key(Text *html, const char *style);

#endif
