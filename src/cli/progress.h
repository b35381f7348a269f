/* Prints the progress line. On a terminal it redraws itself. In a log it is whole lines, ever further
 * apart. */
#ifndef SQUALL_CLI_PROGRESS_H
#define SQUALL_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t first_step, steps;
    double updates; /* in a step */
    bool is_terminal, is_drawn;
    double start, shown_at;
    int64_t shown_step;
} Progress;

Progress progress_begin(int64_t first_step, int64_t steps, double updates);

/* `drag` is NaN while there is none. */
void progress_show(Progress *progress, int64_t step, double drag);
void progress_end(Progress *progress);

#endif
