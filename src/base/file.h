/* Reading and writing whole files, and creating folders. */
#ifndef SQUALL_BASE_FILE_H
#define SQUALL_BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

/* Appends a file or a pipe to `contents`, which the caller frees whatever the outcome. One that is missing,
 * unreadable or longer than `limit` bytes is bad input, and so is a device. */
MUST_CHECK Status file_read(const char *path, int64_t limit, Text *contents, Error *error);

/* Writes under a temporary name, syncs and renames, so that a reader sees the whole file or none. */
MUST_CHECK Status file_write(const char *path, const void *bytes, size_t count, Error *error);

/* Makes the folder and any missing above it. */
MUST_CHECK Status file_make_folders(const char *path, Error *error);

/* Whether an open file or folder is known to be no longer the one at `path`. */
bool file_was_replaced(const char *path, int descriptor);

#endif
