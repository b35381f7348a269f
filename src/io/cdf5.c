#include "io/cdf5.h"

#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Once `left` is negative it stays so, and every number reads as 0. */
typedef struct {
    const uint8_t *next;
    int64_t left;
    int width; /* the bytes of a count */
} Cursor;

/* Everything is padded to four bytes. */
static void skip(Cursor *cursor, int64_t bytes)
{
    bytes = size_round_up(bytes, 4);
    const bool fits = bytes <= cursor->left;
    cursor->next += fits ? bytes : 0;
    cursor->left = fits ? cursor->left - bytes : -1;
}

static int64_t take_number(Cursor *cursor, int bytes)
{
    uint64_t number = 0;
    for (int i = 0; i < bytes && bytes <= cursor->left; i++)
        number = number << 8 | cursor->next[i];
    skip(cursor, bytes);
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

/* A tag, a count, and that many items, each of which begins with a name. */
static void skip_list(Cursor *cursor, void (*skip_rest)(Cursor *))
{
    skip(cursor, 4);
    for (int64_t count = take_number(cursor, cursor->width); count > 0 && cursor->left >= 0; count--) {
        skip(cursor, take_number(cursor, cursor->width));
        skip_rest(cursor);
    }
}

static void skip_dimension(Cursor *cursor)
{
    skip(cursor, cursor->width);
}

static void skip_attribute(Cursor *cursor)
{
    static const int64_t type_bytes[] = {INT64_MAX, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const int64_t type = take_number(cursor, 4);
    skip(cursor, size_product(take_number(cursor, cursor->width),
                              type_bytes[type < COUNT_OF(type_bytes) ? type : 0]));
}

static void skip_variable(Cursor *cursor)
{
    skip(cursor, size_product(take_number(cursor, cursor->width), cursor->width));
    skip_list(cursor, skip_attribute);
    skip(cursor, 4 + cursor->width + 8); /* its type, size and offset */
}

int cdf5_count_bytes(const void *bytes, int64_t count)
{
    return count < CDF5_MAGIC_BYTES                        ? 0
           : memcmp(bytes, "CDF\5", CDF5_MAGIC_BYTES) == 0 ? 8
           : memcmp(bytes, "CDF\2", CDF5_MAGIC_BYTES) == 0 ? 4
                                                           : 0;
}

bool cdf5_has_whole_header(const void *bytes, int64_t count)
{
    Cursor cursor = {bytes, count, cdf5_count_bytes(bytes, count)};
    skip(&cursor, CDF5_MAGIC_BYTES + cursor.width); /* the magic number, and the count of records */
    skip_list(&cursor, skip_dimension);
    skip_list(&cursor, skip_attribute);
    skip_list(&cursor, skip_variable);
    return cursor.left >= 0 && cursor.width > 0;
}
