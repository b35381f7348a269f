/* How a design's case differs from the baseline's, and which of that is not the design's own doing. */
#ifndef SQUALL_REPORT_BASELINE_SETTINGS_DIFF_H
#define SQUALL_REPORT_BASELINE_SETTINGS_DIFF_H

#include "report/baseline/designs.h"

MUST_CHECK Status settings_diff_find(const Design *baseline, Design *design, Error *error);

/* Appends a paragraph for each thing that could explain the design's changes, with what to do. */
void baseline_write_caveats(Text *html, const Designs *designs, const Design *design);

/* Appends the section that lists them all. */
void baseline_write_settings(Text *html, const Designs *designs);

#endif
