/* Moves elements between arrays that each fill a box, in box_offset() order. */
#ifndef SQUALL_BASE_BOX_COPY_H
#define SQUALL_BASE_BOX_COPY_H

#include <string.h>

#include "base/box.h"

/* Copies the cells that both boxes hold. */
static inline void box_copy(Box to_box, void *to, Box from_box, const void *from, int64_t element_bytes)
{
    const Box shared = box_intersection(to_box, from_box);
    const size_t row_bytes = (size_t)(box_length(shared, 0) * element_bytes);
    for (int64_t z = shared.lo[2]; z < shared.hi[2] && row_bytes > 0; z++) {
        for (int64_t y = shared.lo[1]; y < shared.hi[1]; y++) {
            const int64_t first[3] = {shared.lo[0], y, z};
            memcpy((char *)to + box_offset(to_box, first) * element_bytes,
                   (const char *)from + box_offset(from_box, first) * element_bytes, row_bytes);
        }
    }
}

/* From boxes that are packed one after another. Returns the end of those. */
static inline const void *box_scatter(Box frame, void *elements, const Box *boxes, int64_t count,
                                      const void *packed, int64_t element_bytes)
{
    for (int64_t i = 0; i < count; i++) {
        box_copy(frame, elements, boxes[i], packed, element_bytes);
        packed = (const char *)packed + box_cells(boxes[i]) * element_bytes;
    }
    return packed;
}

#endif
