/* Decides when a run saves itself and when it stops early: by the wall clock, SIGUSR1 or a STOP file.
 * None of that can change a result. Rank 0's clock speaks for all. */
#ifndef SQUALL_CLI_WATCH_H
#define SQUALL_CLI_WATCH_H

#include "comm/comm.h"
#include "output/folder.h"

typedef enum { STOP_NONE, STOP_WALL_TIME, STOP_SIGNAL, STOP_FILE } StopCause;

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

/* Call it first of all, while the process has one thread. The signal then waits until it is asked for: that
 * needs no handler, which an OpenCL driver could replace, and a signal during the set-up is not fatal. */
void watch_hold_signal(void);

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
