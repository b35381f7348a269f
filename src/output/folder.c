#include "output/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "kernels/exact.h"

static const char *const result_names[] = {"summary.json", "history.csv", "forces.csv",
                                           "probes.csv",   "fields.nc",   "case.yaml"};

enum { NAME_ROOM = 200 };

FilePath folder_path(const char *folder, const char *name, const char *suffix)
{
    FilePath path;
    snprintf(path.text, sizeof path.text, "%s/%s%s", folder, name, suffix);
    return path;
}

typedef struct {
    FilePath path;
    size_t length;
    uint64_t hash; /* of everything given, also what did not fit */
    bool is_cut;
} NameDraft;

/* Anything a shell or a file system might mind becomes %XX, so that different overrides stay different. */
static void add_to_name(NameDraft *draft, const char *text, size_t length, bool is_escaped)
{
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text[i];
        const bool is_plain = !is_escaped || c >= 0x80 || strchr("._=,+-", c) || (c >= '0' && c <= '9') ||
                              ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
        const bool starts_character = (c & 0xC0) != 0x80;
        draft->hash = scramble(draft->hash ^ c);
        draft->is_cut |= draft->length >= (starts_character ? NAME_ROOM : NAME_ROOM + 4);
        if (!draft->is_cut)
            draft->length += (size_t)sprintf(draft->path.text + draft->length, is_plain ? "%c" : "%%%02X", c);
    }
}

FilePath folder_default_name(const char *case_path, const char *const *overrides, int override_count)
{
    const char *slash = strrchr(case_path, '/'), *name = slash ? slash + 1 : case_path,
               *dot = strrchr(name, '.');
    NameDraft draft = {0};
    add_to_name(&draft, name, dot && dot > name ? (size_t)(dot - name) : strlen(name), false);
    for (int i = 0; i < override_count; i++) {
        add_to_name(&draft, "_", 1, false);
        add_to_name(&draft, overrides[i], strlen(overrides[i]), true);
    }
    if (draft.is_cut)
        draft.length += (size_t)sprintf(draft.path.text + draft.length, "_%016" PRIx64, draft.hash);
    sprintf(draft.path.text + draft.length, ".out");
    return draft.path;
}

static bool exists(const char *folder, const char *name, const char *suffix)
{
    struct stat about;
    return lstat(folder_path(folder, name, suffix).text, &about) == 0;
}

/* Every run starts a history, so a case.yaml without one is somebody's own work. */
static bool holds_a_hand_written_case(const char *folder)
{
    return exists(folder, "case.yaml", "") && !exists(folder, "history.csv", "") &&
           !exists(folder, "summary.json", "");
}

Status folder_check(const char *folder, const Case *spec, bool may_overwrite, Error *error)
{
    struct stat about;
    if (!*folder || strlen(folder) >= PATH_MAX - NAME_MAX)
        return FAIL(error, STATUS_BAD_INPUT, "--out needs a folder's name of 1 to %d bytes",
                    PATH_MAX - NAME_MAX - 1);
    if (stat(folder, &about) == 0 && !S_ISDIR(about.st_mode))
        return FAIL(error, STATUS_BAD_INPUT, "%s: not a folder; choose another --out", folder);
    if (holds_a_hand_written_case(folder))
        return FAIL(error, STATUS_BAD_INPUT, "%s: holds a case.yaml that no run wrote; choose another --out",
                    folder);
    bool has_results = false;
    for (int i = 0; i < COUNT_OF(result_names); i++)
        has_results |= exists(folder, result_names[i], "");
    for (int i = 0; i < spec->output.field_count; i++)
        has_results |= exists(folder, spec->output.fields[i].name, ".nc");
    if (has_results && !may_overwrite)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: already holds results; add --overwrite, or choose another --out", folder);
    return STATUS_OK;
}

/* The kernel drops the lock with the process, so a killed run leaves nothing to clear up. */
static Status take_lock(const char *folder, FolderLock *lock, Notes *notes, Error *error)
{
    lock->path = folder_path(folder, ".lock", "");
    lock->descriptor = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return FAIL(error, STATUS_FAULT, "%s: cannot write there: %s", folder, strerror(errno));
    const int cause = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    struct stat about;
    const bool was_replaced = fstat(lock->descriptor, &about) == 0 && about.st_nlink == 0;
    if (cause == EWOULDBLOCK || was_replaced) {
        close(lock->descriptor);
        return FAIL(error, STATUS_BAD_INPUT, "%s: another run is writing there; choose another --out",
                    folder);
    }
    if (cause)
        notes_add(notes, NOTE_NOTICE,
                  "this file system has no locks, so nothing keeps a second run out of %s", folder);
    lock->is_held = true;
    return STATUS_OK;
}

static Status remove_result(const char *folder, const char *name, const char *suffix, Error *error)
{
    const FilePath path = folder_path(folder, name, suffix);
    if (unlink(path.text) != 0 && errno != ENOENT)
        return FAIL(error, STATUS_FAULT, "%s: cannot remove the earlier result: %s", path.text,
                    strerror(errno));
    return STATUS_OK;
}

/* The earlier run may have had other field entries, which would pass for this run's. */
static Status remove_earlier_fields(const char *folder, Error *error)
{
    json_t *summary = json_load_file(folder_path(folder, "summary.json", "").text, 0, NULL);
    const json_t *files = json_object_get(summary, "fields");
    Status status = STATUS_OK;
    for (size_t i = 0; i < json_array_size(files) && status == STATUS_OK; i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (name && !strchr(name, '/'))
            status = remove_result(folder, name, ".nc", error);
    }
    json_decref(summary);
    return status;
}

Status folder_claim(const char *folder, const Case *spec, bool may_overwrite, FolderLock *lock, Notes *notes,
                    Error *error)
{
    TRY(file_make_folders(folder, error));
    TRY(take_lock(folder, lock, notes, error));
    TRY(folder_check(folder, spec, may_overwrite, error));
    TRY(remove_earlier_fields(folder, error));
    for (int i = COUNT_OF(result_names) - 1; i >= 0; i--)
        TRY(remove_result(folder, result_names[i], "", error));
    for (int i = 0; i < spec->output.field_count; i++)
        TRY(remove_result(folder, spec->output.fields[i].name, ".nc", error));
    return STATUS_OK;
}

void folder_release(FolderLock *lock)
{
    if (lock->is_held) {
        unlink(lock->path.text);
        close(lock->descriptor);
    }
    lock->is_held = false;
}
