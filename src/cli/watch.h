/* Decides when a run saves itself and when it stops early: by the wall clock, a signal or a STOP file.
 * None of that can change a result. Rank 0's clock speaks for all. */
#ifndef SQUALL_CLI_WATCH_H
#define SQUALL_CLI_WATCH_H

#include "comm/comm.h"
#include "output/folder.h"

/* Later causes outrank earlier ones, since those after SIGUSR1 tell a job script not to go on. */
typedef enum {
    STOP_NONE,
    STOP_WALL_TIME,
    STOP_SIGNAL,
    STOP_SIGHUP,
    STOP_SIGINT,
    STOP_SIGTERM,
    STOP_FILE
} StopCause;

/* The summary's word for it. */
const char *watch_stop_name(StopCause cause);

typedef struct {
    StopCause stop;
    bool is_checkpoint_due; /* always so with a stop */
    int64_t steps;          /* the most to take before asking again */
} Verdict;

/* Times are those of clock_seconds(). */
typedef struct {
    const Comm *comm;
    const char *folder;
    const FolderLock *lock;
    double deadline, interval; /* either may be infinite */
    double save_seconds;       /* the longest that a checkpoint has taken; before the first, a guess */
    bool has_saved;
    double saved_at, looked_at;
    double step_seconds;
} Watch;

/* `wall_time` counts from `started`. It and `interval` are 0 for none. */
Watch watch_begin(const Comm *comm, const char *folder, const FolderLock *lock, double started,
                  double wall_time, double interval, int64_t checkpoint_bytes);

/* Keeps more time for the end, but no more than a quarter of what is left. */
void watch_keep_in_hand(Watch *watch, double seconds);

void watch_note_steps(Watch *watch, int64_t steps, double seconds);
void watch_note_checkpoint(Watch *watch, double seconds);

/* Collective. Both fail if the folder is gone, or another has taken its name. */
MUST_CHECK Status watch_consult(Watch *watch, Verdict *verdict, Error *error);
MUST_CHECK Status watch_check_folder(const Watch *watch, Error *error);

/* Removes the STOP file, so that it does not stop the next leg too. */
void watch_end(const Watch *watch);

#endif
