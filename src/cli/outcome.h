/* How a run ended: summary.json, and the same in short for whoever is watching. */
#ifndef SQUALL_CLI_OUTCOME_H
#define SQUALL_CLI_OUTCOME_H

#include "cli/course.h"

/* Collective. `ending` is STATUS_OK, STATUS_STOPPED or STATUS_DIVERGED. */
MUST_CHECK Status outcome_report(const Course *course, Status ending, Error *error);

/* On rank 0. The results are safe by then, so a failure is only a warning. */
void outcome_write_page(const char *folder);

#endif
