/* Word j of an array adds scramble(word + j * GOLDEN_GAMMA). That is one to one, so a change to any one word
 * changes the sum. docs/reference/checkpoint-format.md promises this arithmetic to later releases. */
#include "io/checksum.h"

#include <string.h>

#include "kernels/exact.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints hold little-endian memory as it is");

#define GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

/* Inlined, so that each width gets a loop of its own, with plain loads. */
__attribute__((always_inline)) static inline uint64_t sum_words(const char *words, size_t width,
                                                                int64_t first, int64_t count)
{
    uint64_t sum = 0;
    for (int64_t j = 0; j < count; j++) {
        uint64_t word = 0;
        memcpy(&word, words + (size_t)j * width, width);
        sum += scramble(word + (uint64_t)(first + j) * GOLDEN_GAMMA);
    }
    return sum;
}

/* Words are the widest of 8, 4 and 1 bytes that divide an element. */
static uint64_t sum_row(const char *elements, int element_bytes, int64_t first, int64_t count)
{
    const int64_t start = first * element_bytes, bytes = count * element_bytes;
    if (element_bytes % 8 == 0)
        return sum_words(elements, 8, start / 8, bytes / 8);
    if (element_bytes % 4 == 0)
        return sum_words(elements, 4, start / 4, bytes / 4);
    return sum_words(elements, 1, start, bytes);
}

uint64_t checksum_of_box(Box extent, int element_bytes, Box box, const void *elements)
{
    const int64_t length = box_length(box, 0), rows = box_cells(box) / size_max(length, 1);
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (box_cells(box) > SIZE_WORTH_THREADS)
    for (int64_t row = 0; row < rows; row++) {
        int64_t first[3];
        box_cell_at(box, row * length, first);
        sum += sum_row((const char *)elements + row * length * element_bytes, element_bytes,
                       box_offset(extent, first), length);
    }
    return sum;
}
