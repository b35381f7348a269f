/* The runs of a sweep, a row each. The studies must have been made. */
#ifndef SQUALL_REPORT_COMPARE_TABLE_H
#define SQUALL_REPORT_COMPARE_TABLE_H

#include "report/sweep.h"

void compare_table_as_html(Text *html, const Sweep *sweep);
void compare_table_as_csv(Text *csv, const Sweep *sweep);

#endif
