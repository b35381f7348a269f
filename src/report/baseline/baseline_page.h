/* The parts of the page, and the tables. A section appends nothing if no design has what it would show. */
#ifndef SQUALL_REPORT_BASELINE_BASELINE_PAGE_H
#define SQUALL_REPORT_BASELINE_BASELINE_PAGE_H

#include "report/baseline/change.h"
#include "report/graphics/colours.h"

enum { BASELINE_PICTURE_WIDTH = 1200 };

/* A scale that several pictures share. It starts wide enough for rounding to look pale. */
static inline Axis baseline_axis(const char *label)
{
    return (Axis){label, -0.01, 0.01, 0};
}

/* Widens it to the range of a picture's values, unless they are all 0 and that range is made up. */
static inline void baseline_include(Axis *axis, Axis range, const float *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (fabsf(values[i]) > 0) {
            axis_include(axis, range.low);
            axis_include(axis, range.high);
            return;
        }
    }
}

void baseline_write_totals(Text *html, const Designs *designs);
MUST_CHECK Status baseline_write_parts(Text *html, const Designs *designs, Error *error);
MUST_CHECK Status baseline_write_along(Text *html, const Designs *designs, Error *error);
MUST_CHECK Status baseline_write_surface(Text *html, const Designs *designs, Error *error);
MUST_CHECK Status baseline_write_flow(Text *html, const Designs *designs, Error *error);
void baseline_write_settings(Text *html, const Designs *designs);

/* A paragraph for each thing that could explain the design's changes, with what to do. */
void baseline_write_caveats(Text *html, const Designs *designs, const Design *design);

void baseline_totals_as_csv(Text *csv, const Designs *designs);
MUST_CHECK Status baseline_parts_as_csv(Text *csv, const Designs *designs, Error *error);

/* A line of plain text for each design. */
void baseline_as_digest(Text *text, const Designs *designs);

#endif
