#include "report/picture.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/base64.h"
#include "base/memory.h"

enum { INDEXED = 3, WITH_OPACITY = 6, FILTER_UP = 2 };

/* Beyond this level, zlib takes several times as long to save a few per cent. */
enum { EFFORT = 4 };

static int64_t row_bytes(const Picture *picture)
{
    return (int64_t)picture->width * (picture->palette ? 1 : 4);
}

Status picture_allocate(Picture *picture, Error *error)
{
    return ALLOCATE(picture->pixels, row_bytes(picture) * picture->height, error);
}

static void store_number(uint8_t bytes[4], uint64_t number)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> (24 - 8 * i));
}

static void add_chunk(Text *png, const char *type, const void *data, size_t count)
{
    uint8_t length[4], check[4];
    store_number(length, count);
    store_number(check, crc32_z(crc32_z(0, (const Bytef *)type, 4), data, count));
    text_append_bytes(png, length, 4);
    text_append_bytes(png, type, 4);
    text_append_bytes(png, data, count);
    text_append_bytes(png, check, 4);
}

/* Each row is stored as its difference from the one above, which is small where the picture is smooth. */
static void filter_rows(const Picture *picture, uint8_t *filtered)
{
    const int64_t length = row_bytes(picture);
    const uint8_t *pixel = picture->pixels;
    for (int row = 0; row < picture->height; row++) {
        *filtered++ = FILTER_UP;
        for (int64_t i = 0; i < length; i++, pixel++)
            *filtered++ = (uint8_t)(*pixel - (row > 0 ? pixel[-length] : 0));
    }
}

static Status add_pixels(Text *png, const Picture *picture, Error *error)
{
    const uLong count = (uLong)((row_bytes(picture) + 1) * picture->height);
    uLong packed_count = compressBound(count);
    uint8_t *filtered;
    TRY(ALLOCATE(filtered, (int64_t)(count + packed_count), error));
    uint8_t *packed = filtered + count;
    filter_rows(picture, filtered);
    const bool is_packed = compress2(packed, &packed_count, filtered, count, EFFORT) == Z_OK;
    if (is_packed)
        add_chunk(png, "IDAT", packed, packed_count);
    free(filtered);
    return is_packed ? STATUS_OK : FAIL(error, STATUS_FAULT, "out of host memory while packing a picture");
}

static Status encode(Text *png, const Picture *picture, Error *error)
{
    _Static_assert(sizeof(Colour) == 3, "a palette is written as it lies");
    uint8_t header[13] = {[8] = 8, [9] = picture->palette ? INDEXED : WITH_OPACITY};
    store_number(header, (uint64_t)picture->width);
    store_number(header + 4, (uint64_t)picture->height);
    text_append(png, "\x89PNG\r\n\x1a\n");
    add_chunk(png, "IHDR", header, sizeof header);
    if (picture->palette)
        add_chunk(png, "PLTE", picture->palette, 256 * sizeof(Colour));
    TRY(add_pixels(png, picture, error));
    add_chunk(png, "IEND", "", 0);
    return text_check(png, error);
}

Status picture_write(Text *html, const Picture *picture, const char *description, Error *error)
{
    Text png = {0};
    const Status status = encode(&png, picture, error);
    if (status == STATUS_OK) {
        text_append(html, "<img alt=\"%s\" width=\"%d\" height=\"%d\" src=\"data:image/png;base64,",
                    description, picture->width, picture->height);
        base64_append(html, png.data, (size_t)png.length);
        text_append(html, "\">");
    }
    text_free(&png);
    return status;
}
