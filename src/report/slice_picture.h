/* A slice in colours, with solids and thin sheets in grey. */
#ifndef SQUALL_REPORT_SLICE_PICTURE_H
#define SQUALL_REPORT_SLICE_PICTURE_H

#include "io/surface_file.h"
#include "report/graphics/chart.h"
#include "report/graphics/colours.h"
#include "report/reading/slice.h"

typedef struct {
    Text *html;
    int width; /* the most pixels across the page */
    const Slice *slice;
    const float *values;        /* on its points */
    const SurfaceFile *surface; /* whose sheets are drawn in, or NULL */
} SliceFigure;

/* Call these in turn. The first is followed by the caption, and the second by anything drawn on the chart.
 * The last adds the scale, unless it is NULL. */
void slice_picture_begin(const SliceFigure *figure);
MUST_CHECK Status slice_picture_draw(const SliceFigure *figure, const ColourScale *scale, Error *error);
void slice_picture_end(const SliceFigure *figure, const ColourScale *scale);

/* In place of the last, before another key and "</figure>". */
void slice_picture_label(const SliceFigure *figure);

Chart slice_picture_chart(const SliceFigure *figure);

#endif
