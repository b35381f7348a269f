/* How a design's case differs from the baseline's, and which of that is not the design's own doing. */
#ifndef SQUALL_REPORT_BASELINE_SETTINGS_DIFF_H
#define SQUALL_REPORT_BASELINE_SETTINGS_DIFF_H

#include "report/baseline/designs.h"

MUST_CHECK Status settings_diff_find(const Design *baseline, Design *design, Error *error);

/* Of a value that is text. A path counts by its file's name alone. */
const char *settings_diff_text(const char *key, const json_t *value);

#endif
