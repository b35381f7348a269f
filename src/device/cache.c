/* An entry is its whole key, the binary's CRC-32, and the binary. */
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
} Place;

static uint32_t checksum_of(const void *bytes, size_t count)
{
    return (uint32_t)crc32_z(0, bytes, count);
}

static bool find_place(const Text *key, Place *place)
{
    static const char *const choices[][2] = {
        {"SQUALL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/squall"}, {"HOME", "/.cache/squall"}};
    for (int i = 0; i < 3 && !key->failed; i++) {
        const char *root = getenv(choices[i][0]);
        if (!root || !*root)
            continue;
        if (snprintf(place->folder, sizeof place->folder, "%s%s", root, choices[i][1]) >= PATH_MAX)
            return false;
        snprintf(place->file, sizeof place->file, "%s/%08x.kernels", place->folder,
                 checksum_of(key->data, (size_t)key->length));
        return true;
    }
    return false;
}

bool cache_find(const Text *key, Text *binary)
{
    Place place;
    Text entry = {0};
    Error unused;
    const size_t key_bytes = (size_t)key->length, header = key_bytes + sizeof(uint32_t);
    bool found = find_place(key, &place) &&
                 file_read(place.file, ENTRY_MAX_BYTES, &entry, &unused) == STATUS_OK &&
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

static Status write_entry(const Place *place, const Text *entry, Error *error)
{
    TRY(text_check(entry, error));
    TRY(file_make_folders(place->folder, error));
    return file_write(place->file, entry->data, (size_t)entry->length, error);
}

void cache_keep(const Text *key, const void *binary, size_t bytes)
{
    Place place;
    if (!find_place(key, &place))
        return;
    const uint32_t checksum = checksum_of(binary, bytes);
    Text entry = {0};
    text_append_bytes(&entry, key->data, (size_t)key->length);
    text_append_bytes(&entry, &checksum, sizeof checksum);
    text_append_bytes(&entry, binary, bytes);
    Error unused;
    const Status ignored = write_entry(&place, &entry, &unused);
    (void)ignored;
    text_free(&entry);
}
