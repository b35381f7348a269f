/* A cache entry is its whole key, the binary's CRC-32, and the binary. */
#include "device/cache.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"

enum { ENTRY_MAX_BYTES = 1 << 28 };

typedef struct {
    char folder[PATH_MAX], file[PATH_MAX + 32];
} CachePath;

static uint32_t checksum_of(const void *bytes, size_t count)
{
    return (uint32_t)crc32_z(0, bytes, count);
}

static bool find_path(const Text *key, CachePath *path)
{
    static const char *const choices[][2] = {
        {"SQUALL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/squall"}, {"HOME", "/.cache/squall"}};
    for (int i = 0; i < 3 && !key->failed; i++) {
        const char *root = getenv(choices[i][0]);
        if (!root || !*root)
            continue;
        if (snprintf(path->folder, sizeof path->folder, "%s%s", root, choices[i][1]) >= PATH_MAX)
            return false;
        snprintf(path->file, sizeof path->file, "%s/%08x.kernels", path->folder,
                 checksum_of(key->data, (size_t)key->length));
        return true;
    }
    return false;
}

bool cache_find(const Text *key, Text *binary)
{
    CachePath path;
    Text entry = {0};
    Error unused;
    const size_t key_bytes = (size_t)key->length, header = key_bytes + sizeof(uint32_t);
    bool found = find_path(key, &path) &&
                 file_read(path.file, ENTRY_MAX_BYTES, &entry, &unused) == STATUS_OK &&
                 (size_t)entry.length > header && memcmp(entry.data, key->data, key_bytes) == 0;
    if (found) {
        const uint32_t checksum = checksum_of(entry.data + header, (size_t)entry.length - header);
        found = memcmp(entry.data + key_bytes, &checksum, sizeof checksum) == 0;
    }
    if (found)
        text_append_bytes(binary, entry.data + header, (size_t)entry.length - header);
    text_free(&entry);
    return found && !binary->failed;
}

void cache_keep(const Text *key, const void *binary, size_t bytes)
{
    CachePath path;
    if (!find_path(key, &path))
        return;
    const uint32_t checksum = checksum_of(binary, bytes);
    Text entry = {0};
    text_append_bytes(&entry, key->data, (size_t)key->length);
    text_append_bytes(&entry, &checksum, sizeof checksum);
    text_append_bytes(&entry, binary, bytes);
    Error unused;
    if (!entry.failed && file_make_folders(path.folder, &unused) == STATUS_OK) {
        const Status ignored = file_write(path.file, entry.data, (size_t)entry.length, &unused);
        (void)ignored;
    }
    text_free(&entry);
}
