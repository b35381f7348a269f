#include "report/graphics/picture.h"

#include <png.h>
#include <stdlib.h>

#include "base/base64.h"
#include "base/memory.h"

Status picture_allocate(Picture *picture, Error *error)
{
    return ALLOCATE(picture->pixels, (int64_t)picture->width * picture->height * (picture->palette ? 1 : 4),
                    error);
}

Status picture_write(Text *html, const Picture *picture, const char *description, Error *error)
{
    _Static_assert(sizeof(Colour) == 3, "a palette is written as it lies");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = picture->palette ? PNG_FORMAT_RGB_COLORMAP : PNG_FORMAT_RGBA,
                       .colormap_entries = picture->palette ? 256 : 0};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *png;
    TRY(ALLOCATE(png, (int64_t)bytes, error));
    const Status status =
        png_image_write_to_memory(&image, png, &bytes, 0, picture->pixels, 0, picture->palette)
            ? STATUS_OK
            : FAIL(error, STATUS_FAULT, "cannot encode a picture: %s", image.message);
    if (status == STATUS_OK) {
        text_append(html, "<img alt=\"%s\" width=\"%d\" height=\"%d\" src=\"data:image/png;base64,",
                    description, picture->width, picture->height);
        base64_append(html, png, bytes);
        text_append(html, "\">");
    }
    free(png);
    return status;
}
