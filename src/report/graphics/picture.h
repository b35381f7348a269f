/* Pictures, which a page holds as PNG. */
#ifndef SQUALL_REPORT_GRAPHICS_PICTURE_H
#define SQUALL_REPORT_GRAPHICS_PICTURE_H

#include "report/graphics/colours.h"

typedef struct {
    int width, height;
    const Colour *palette; /* 256 of them; or NULL, for pixels of red, green, blue and opacity */
    uint8_t *pixels;       /* by rows from the top */
} Picture;

/* Makes clear pixels for a picture whose other members are set. The caller frees them. */
MUST_CHECK Status picture_allocate(Picture *picture, Error *error);

/* Appends an <img>. The description is ours, not the user's. */
MUST_CHECK Status picture_write(Text *html, const Picture *picture, const char *description, Error *error);

#endif
