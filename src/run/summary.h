/* Writes summary.json at the end of a segment, and a short version as messages. */
#ifndef SQUALL_RUN_SUMMARY_H
#define SQUALL_RUN_SUMMARY_H

#include "run/time_loop.h"

/* Collective. `ending` is STATUS_OK, STATUS_STOPPED or STATUS_DIVERGED. */
MUST_CHECK Status summary_write(const TimeLoop *loop, Status ending, Error *error);

/* On rank 0. The results are safe by then, so a failure is only a warning. */
void summary_write_report(const Job *job, const char *folder);

#endif
