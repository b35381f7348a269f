/* Prints the progress line. On a terminal it redraws itself. In a log it is whole lines, ever further
 * apart. */
#ifndef SQUALL_CLI_PROGRESS_H
#define SQUALL_CLI_PROGRESS_H

#include "api/squall.h"

typedef struct {
    int64_t first_step;
    int coarse_grid;
    bool is_terminal, is_drawn;
    double start, shown_at;
    int64_t shown_step;
} Progress;

Progress progress_begin(int64_t first_step);

void progress_show(Progress *progress, const squall_run *run);
void progress_end(Progress *progress);

#endif
