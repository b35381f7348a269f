#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"

/* mpirun gives its ranks a terminal even when its own output goes to a file. */
static bool is_terminal(void)
{
    return isatty(STDOUT_FILENO) && !getenv("OMPI_COMM_WORLD_SIZE") && !getenv("SLURM_JOB_ID");
}

Progress progress_begin(int64_t first_step, int64_t steps, double updates)
{
    const double now = clock_seconds();
    return (Progress){.first_step = first_step,
                      .steps = steps,
                      .updates = updates,
                      .is_terminal = is_terminal(),
                      .start = now,
                      .shown_at = now,
                      .shown_step = first_step};
}

static void print_duration(double seconds)
{
    const int64_t whole = llround(fmin(seconds, 1e15));
    if (whole >= 3600)
        printf("%" PRId64 "h%02dm", whole / 3600, (int)(whole / 60 % 60));
    else if (whole >= 60)
        printf("%dm%02ds", (int)(whole / 60), (int)(whole % 60));
    else
        printf("%ds", (int)whole);
}

void progress_show(Progress *progress, int64_t step, double drag)
{
    const double now = clock_seconds(), elapsed = now - progress->start, since = now - progress->shown_at;
    const double interval = progress->is_terminal ? 0.5 : fmin(fmax(elapsed / 10, 5), 600);
    if (since < interval && step < progress->steps)
        return;
    printf("%sstep %" PRId64 "/%" PRId64 "  %.0f MLUPS", progress->is_terminal ? "\r\033[K" : "", step,
           progress->steps, 1e-6 * progress->updates * (double)(step - progress->shown_step) / since);
    if (!isnan(drag))
        printf("  Cd %.4f", drag);
    printf("  ");
    print_duration(elapsed * (double)(progress->steps - step) / (double)(step - progress->first_step));
    printf(" left%s", progress->is_terminal ? "" : "\n");
    fflush(stdout);
    progress->is_drawn = true;
    progress->shown_at = now;
    progress->shown_step = step;
}

void progress_end(Progress *progress)
{
    if (progress->is_terminal && progress->is_drawn)
        putchar('\n');
    progress->is_drawn = false;
}
