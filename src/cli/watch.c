#include "cli/watch.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/signals.h"

/* The time between consultations, unless one step takes longer, and the least between looks at the folder. */
static const double pause_seconds = 0.25;

/* For the first checkpoint. Few disks are slower. */
static const double guessed_bytes_a_second = 2e7;

/* For the summary and for closing down: a share of the wall time, within these bounds. */
static const double closing_share = 0.01, least_closing_seconds = 0.25, most_closing_seconds = 30;

static const struct {
    const char *name;
    int signal;
} causes[] = {[STOP_WALL_TIME] = {"--wall-time", 0}, [STOP_SIGNAL] = {"SIGUSR1", SIGUSR1},
              [STOP_SIGHUP] = {"SIGHUP", SIGHUP},    [STOP_SIGINT] = {"SIGINT", SIGINT},
              [STOP_SIGTERM] = {"SIGTERM", SIGTERM}, [STOP_FILE] = {"STOP", 0}};

const char *watch_stop_name(StopCause cause)
{
    return causes[cause].name;
}

static StopCause cause_of(int signal)
{
    StopCause cause = STOP_NONE;
    while (causes[cause].signal != signal)
        cause++;
    return cause;
}

Watch watch_begin(const Comm *comm, const char *folder, const FolderLock *lock, double started,
                  double wall_time, double interval, int64_t checkpoint_bytes)
{
    const double now = clock_seconds();
    const double closing = fmin(fmax(closing_share * wall_time, least_closing_seconds), most_closing_seconds);
    const double deadline = wall_time > 0 ? started + wall_time - closing : HUGE_VAL;
    return (Watch){
        .comm = comm,
        .folder = folder,
        .lock = lock,
        .deadline = deadline,
        .interval = interval > 0 ? interval : HUGE_VAL,
        .save_seconds = fmin((double)checkpoint_bytes / guessed_bytes_a_second, fmax(deadline - now, 0) / 4),
        .saved_at = now,
        .looked_at = -HUGE_VAL,
    };
}

void watch_keep_in_hand(Watch *watch, double seconds)
{
    watch->deadline -= fmin(seconds, fmax(watch->deadline - clock_seconds(), 0) / 4);
}

void watch_note_steps(Watch *watch, int64_t steps, double seconds)
{
    watch->step_seconds = seconds / (double)steps;
}

void watch_note_checkpoint(Watch *watch, double seconds)
{
    watch->save_seconds = watch->has_saved ? fmax(watch->save_seconds, seconds) : seconds;
    watch->has_saved = true;
    watch->saved_at = clock_seconds();
}

/* A shared disk's speed varies, so a checkpoint is allowed twice its longest time. While that time is only a
 * guess, the checkpoint comes first, and the run goes on if there turns out to be room. */
static Verdict read_clock(const Watch *watch, double now)
{
    const double steps = fmin(fmax(floor(pause_seconds / watch->step_seconds), 1), INT32_MAX);
    const bool is_late = now + steps * watch->step_seconds + 2 * watch->save_seconds >= watch->deadline;
    return (Verdict){
        .stop = is_late && watch->has_saved ? STOP_WALL_TIME : STOP_NONE,
        .is_checkpoint_due = is_late || now - watch->saved_at >= watch->interval,
        .steps = (int64_t)steps,
    };
}

typedef struct {
    Verdict verdict;
    bool is_folder_gone;
} Finding;

static Finding investigate(Watch *watch, StopCause signalled)
{
    const bool has_signal = signalled != STOP_NONE;
    const double now = clock_seconds();
    Finding finding = {read_clock(watch, now), false};
    if (has_signal)
        finding.verdict.stop = signalled;
    if (has_signal || finding.verdict.is_checkpoint_due || now - watch->looked_at >= pause_seconds) {
        if (folder_holds(watch->folder, "STOP", ""))
            finding.verdict.stop = STOP_FILE;
        finding.is_folder_gone = file_has_left(watch->folder, watch->lock->folder);
        watch->looked_at = now;
    }
    finding.verdict.is_checkpoint_due |= finding.verdict.stop != STOP_NONE;
    return finding;
}

static Status report_vanished(const Watch *watch, Error *error)
{
    return FAIL(error, STATUS_FAULT, "%s: the result folder has vanished", watch->folder);
}

Status watch_consult(Watch *watch, Verdict *verdict, Error *error)
{
    const StopCause signalled = (StopCause)comm_max(watch->comm, cause_of(signals_received()));
    Finding finding = {0};
    if (watch->comm->rank == 0)
        finding = investigate(watch, signalled);
    comm_broadcast(watch->comm, &finding, sizeof finding);
    *verdict = finding.verdict;
    return finding.is_folder_gone ? report_vanished(watch, error) : STATUS_OK;
}

Status watch_check_folder(const Watch *watch, Error *error)
{
    const bool is_gone = watch->comm->rank == 0 && file_has_left(watch->folder, watch->lock->folder);
    return comm_sum(watch->comm, is_gone) > 0 ? report_vanished(watch, error) : STATUS_OK;
}

void watch_end(const Watch *watch)
{
    if (watch->comm->rank == 0)
        unlink(folder_path(watch->folder, "STOP", "").text);
}
