/* The result folder. Only rank 0 calls these, apart from folder_path(). */
#ifndef SQUALL_OUTPUT_FOLDER_H
#define SQUALL_OUTPUT_FOLDER_H

#include <limits.h>

#include "case/case.h"

typedef struct {
    char text[PATH_MAX + NAME_MAX + 2];
} FilePath;

FilePath folder_path(const char *folder, const char *name, const char *suffix);

/* The case file's name, then its overrides, then ".out", made safe as one file name. */
FilePath folder_default_name(const char *case_path, const char *const *overrides, int override_count);

/* Refuses a folder that a run must leave alone. It changes nothing. */
MUST_CHECK Status folder_check(const char *folder, const Case *spec, bool may_overwrite, Error *error);

/* Starts as {0}. */
typedef struct {
    bool is_held;
    int descriptor;
    FilePath path;
} FolderLock;

/* Makes the folder, locks it, and removes earlier results; other files stay. Release whatever the outcome. */
MUST_CHECK Status folder_claim(const char *folder, const Case *spec, bool may_overwrite, FolderLock *lock,
                               Notes *notes, Error *error);
void folder_release(FolderLock *lock);

#endif
