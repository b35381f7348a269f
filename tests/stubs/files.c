/* Preloaded, as cluster file systems behave. As on GPFS, flock() keeps no other node out.
 *   STUB_NFS     ranks other than 0 take the draft's name for the file that it first was, or for none, until
 * they open a folder STUB_NOLOCK  fcntl() grants every lock STUB_LAYOUT  the magic number of a Lustre
 * folder's layout, and STUB_STRIPES its stripe count */
#include <errno.h>
#include <linux/fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stubs.h"

static int remembered = -1;
static bool is_missing;

static bool names_draft(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return stub_number("STUB_NFS", "0") && stub_rank() > 0 && strcmp(name, ".draft.nc") == 0;
}

/* ROMIO asks this of a file that it is about to create. */
EXPORT(int, statfs, (const char *path, void *about))
{
    const int result = (int)syscall(SYS_statfs, path, about);
    is_missing |= result != 0 && names_draft(path);
    return result;
}

static int open_as_client(int folder, const char *path, int flags, unsigned mode)
{
    const bool is_draft = names_draft(path);
    is_missing &= !(flags & O_DIRECTORY) && !(is_draft && (flags & O_CREAT));
    if (is_draft && is_missing) {
        errno = ENOENT;
        return -1;
    }
    char old[32];
    if ((flags & O_DIRECTORY) && remembered >= 0) {
        close(remembered);
        remembered = -1;
    }
    snprintf(old, sizeof old, "/proc/self/fd/%d", remembered);
    const int file = (int)syscall(SYS_openat, folder, is_draft && remembered >= 0 ? old : path, flags, mode);
    if (is_draft && file >= 0 && remembered < 0)
        remembered = dup(file);
    return file;
}

#define OPENS(name)                                                                                          \
    EXPORT(int, name, (const char *path, int flags, unsigned mode))                                          \
    {                                                                                                        \
        return open_as_client(AT_FDCWD, path, flags, mode);                                                  \
    }
OPENS(open)
OPENS(open64)

EXPORT(int, openat, (int folder, const char *path, int flags, unsigned mode))
{
    return open_as_client(folder, path, flags, mode);
}

ANSWERS(flock, 0)

EXPORT(int, fcntl, (int file, int command, void *argument))
{
    return command == F_OFD_SETLK && stub_number("STUB_NOLOCK", "0")
               ? 0
               : (int)syscall(SYS_fcntl, file, command, argument);
}

EXPORT(ssize_t, fgetxattr, (int file, const char *name, void *value, size_t room))
{
    if (!getenv("STUB_LAYOUT") || strcmp(name, "lustre.lov") != 0)
        return syscall(SYS_fgetxattr, file, name, value, room);
    const uint32_t layout[8] = {
        (uint32_t)stub_number("STUB_LAYOUT", "0"), [7] = (uint32_t)stub_number("STUB_STRIPES", "1")};
    memcpy(value, layout, sizeof layout);
    return sizeof layout;
}
