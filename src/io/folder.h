/* Names, locks and clears the result folder. Only rank 0 calls these, apart from folder_path(). */
#ifndef SQUALL_IO_FOLDER_H
#define SQUALL_IO_FOLDER_H

#include <jansson.h>
#include <limits.h>

#include "case/case.h"

#define CHECKPOINT_NAME "checkpoint.nc"
#define REPORT_NAME "report.html"

typedef struct {
    char text[PATH_MAX + NAME_MAX + 2];
} FilePath;

FilePath folder_path(const char *folder, const char *name, const char *suffix);

/* The case file's name, then its overrides, then ".out", made safe as one file name. */
FilePath folder_default_name(const char *case_path, const char *const *overrides, int override_count);

/* Both are false if the file system gives another error. */
bool folder_holds(const char *folder, const char *name, const char *suffix);
bool folder_lacks(const char *folder, const char *name);

/* NULL if it is missing or cannot be read. The caller releases it. */
json_t *folder_load_summary(const char *folder);

/* Gives the folder's case.yaml, and its text. A missing or invalid one is bad input. */
MUST_CHECK Status folder_read_case(const char *folder, Text *text, Case **spec, Error *error);

/* Whether any file has the name of one that the case's run may write. */
bool folder_has_results(const char *folder, const Case *spec);

/* Refuses a name that cannot be a result folder's. */
MUST_CHECK Status folder_check_name(const char *folder, Error *error);

/* Whether the case has a time series of that name. It may be NULL. */
bool folder_is_series(const Case *spec, const char *name);

/* Starts as {0}. */
typedef struct {
    bool is_held;
    int descriptor, folder; /* of the lock file, and of the folder that it was made in */
} FolderLock;

/* Creates and locks the folder, waiting up to `timeout` seconds. Release it whatever the outcome. */
MUST_CHECK Status folder_lock(const char *folder, double timeout, FolderLock *lock, Notes *notes,
                              Error *error);
void folder_release(FolderLock *lock);

/* Removes what a killed run left of the files that it was writing. */
void folder_remove_leftovers(const char *folder);

/* Removes earlier results, except those that a resumed run continues. Other files stay. `resumed` is the
 * checkpoint's case, or NULL. */
MUST_CHECK Status folder_clear(const char *folder, const Case *spec, const Case *resumed, Error *error);

/* Moves a finished run's results to an existing folder, except its checkpoint and the time series of
 * `resumed`. */
MUST_CHECK Status folder_move_results(const char *folder, const char *target, const Case *resumed,
                                      Error *error);

#endif
