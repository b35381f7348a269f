/* Whether the runs of a comparison had the same boxes and planes, which by default follow the bodies. */
#ifndef SQUALL_REPORT_COMPARE_GRIDS_H
#define SQUALL_REPORT_COMPARE_GRIDS_H

#include "report/sweep.h"

/* Appends a paragraph for each difference, with what to do. */
void compare_grids_write(Text *html, const Sweep *sweep);

#endif
