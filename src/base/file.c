#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Status refuse_reading(const char *path, int cause, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(cause));
}

/* Gives the size, or 0 for a pipe, which has none until it ends. */
static Status check_before_reading(const char *path, int64_t limit, int64_t *size, Error *error)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    if (S_ISDIR(about.st_mode))
        return refuse_reading(path, EISDIR, error);
    if (!S_ISREG(about.st_mode) && !S_ISFIFO(about.st_mode))
        return FAIL(error, STATUS_BAD_INPUT, "%s: this is a %s, not a file", path,
                    S_ISSOCK(about.st_mode) ? "socket" : "device");
    *size = S_ISREG(about.st_mode) ? about.st_size : 0;
    if (*size > limit)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: at %" PRId64 " bytes it is longer than the limit of %" PRId64 " bytes", path, *size,
                    limit);
    return STATUS_OK;
}

static Status read_to_end(const char *path, int descriptor, int64_t limit, Text *contents, Error *error)
{
    /* A named pipe's writer gets a moment to open it. Without one the pipe then reads as empty. */
    enum { WRITER_WAIT_MS = 2000 };
    const bool is_silent = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, WRITER_WAIT_MS) == 0;
    if (fcntl(descriptor, F_SETFL, 0) != 0)
        return refuse_reading(path, errno, error);
    int64_t total = 0;
    for (ssize_t count = -1; count != 0;) {
        char block[1 << 16];
        count = read(descriptor, block, sizeof block);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return refuse_reading(path, errno, error);
        total += count;
        if (total > limit)
            return FAIL(error, STATUS_BAD_INPUT, "%s: longer than the limit of %" PRId64 " bytes", path,
                        limit);
        text_append_bytes(contents, block, (size_t)count);
        TRY(text_check(contents, error));
    }
    if (is_silent && total == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: this is a pipe, and nothing writes to it", path);
    return STATUS_OK;
}

Status file_read(const char *path, int64_t limit, Text *contents, Error *error)
{
    int64_t size = 0;
    TRY(check_before_reading(path, limit, &size, error));
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    Status status = text_reserve(contents, size, error);
    if (status == STATUS_OK)
        status = read_to_end(path, descriptor, limit, contents, error);
    else
        error_prefix(error, "%s: ", path);
    close(descriptor);
    return status;
}

Status file_write(const char *path, const void *bytes, size_t count, Error *error)
{
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(temporary, "wb");
    if (!file)
        return FAIL(error, STATUS_FAULT, "%s: cannot create: %s", path, strerror(errno));
    const bool written =
        fwrite(bytes, 1, count, file) == count && fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    if (fclose(file) == 0 && written && rename(temporary, path) == 0)
        return STATUS_OK;
    const int cause = errno;
    remove(temporary);
    return FAIL(error, STATUS_FAULT, "%s: cannot write: %s", path, strerror(cause));
}

bool file_was_replaced(const char *path, int descriptor)
{
    struct stat named, held;
    if (stat(path, &named) != 0)
        return errno == ENOENT;
    return fstat(descriptor, &held) == 0 && (named.st_dev != held.st_dev || named.st_ino != held.st_ino);
}

Status file_make_folders(const char *path, Error *error)
{
    char part[PATH_MAX];
    const size_t length = strlen(path);
    if (length >= sizeof part)
        return FAIL(error, STATUS_BAD_INPUT, "a folder's path is longer than %d bytes", PATH_MAX - 1);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return FAIL(error, STATUS_FAULT, "%s: cannot make the folder: %s", part, strerror(errno));
    }
    return STATUS_OK;
}
