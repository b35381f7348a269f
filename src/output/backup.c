#include "output/backup.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "io/folder.h"
#include "io/ownership.h"

static const char prefix[] = "finished-at-step-";

static FilePath path_of(const char *folder, int64_t steps)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, steps);
    return folder_path(folder, prefix, digits);
}

Status backup_make(const char *folder, int64_t steps, const Case *resumed, Notes *notes, Error *error)
{
    const FilePath backup = path_of(folder, steps);
    TRY(file_make_folders(backup.text, error));
    notes_add(notes, NOTE_REMARK, "the finished results are kept in %s until this run has replaced them",
              backup.text);
    return folder_move_results(folder, backup.text, resumed, error);
}

/* The first backup's step count above `after`, or 0. Only a subfolder with a summary counts. */
static int64_t next_backup(const char *folder, int64_t after)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    int64_t least = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0)
            continue;
        const int64_t steps = strtoll(entry->d_name + strlen(prefix), NULL, 10);
        if (steps > after && (least == 0 || steps < least) &&
            ownership_is_result(path_of(folder, steps).text, "summary.json"))
            least = steps;
    }
    closedir(listing);
    return least;
}

int64_t backup_steps(const char *folder)
{
    return next_backup(folder, 0);
}

/* The summary goes last, so that the next run completes what a kill cuts short. */
static void remove_results(const char *folder, int64_t steps, bool only_replaced)
{
    const FilePath backup = path_of(folder, steps);
    DIR *listing = opendir(backup.text);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, "summary.json") != 0 && ownership_is_result(backup.text, entry->d_name) &&
            (!only_replaced || folder_holds(folder, entry->d_name, "")))
            unlinkat(dirfd(listing), entry->d_name, 0);
    unlinkat(dirfd(listing), "summary.json", 0);
    closedir(listing);
    rmdir(backup.text);
}

void backup_remove_replaced(const char *folder, int64_t steps)
{
    for (int64_t each = 0; (each = next_backup(folder, each)) > 0 && each <= steps;)
        remove_results(folder, each, true);
}

void backup_remove(const char *folder)
{
    for (int64_t each = 0; (each = next_backup(folder, each)) > 0;)
        remove_results(folder, each, false);
}
