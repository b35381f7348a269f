/* Host memory with checked sizes. Everything here is released with free(). */
#ifndef SQUALL_BASE_MEMORY_H
#define SQUALL_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Sets the pointer at `address` to `count` zeroed elements, or to NULL on failure. A count may be 0. */
MUST_CHECK Status memory_allocate(void *address, int64_t count, size_t element_size, Error *error);
#define ALLOCATE(pointer, count, error) memory_allocate(&(pointer), count, sizeof *(pointer), error)

/* Grows the array at `address` geometrically to hold `needed` elements. New ones are not zeroed.
 * On failure the array stays as it was. */
MUST_CHECK Status memory_reserve(void *address, int64_t *capacity, int64_t needed, size_t element_size,
                                 Error *error);
#define RESERVE(pointer, capacity, needed, error)                                                            \
    memory_reserve(&(pointer), &(capacity), needed, sizeof *(pointer), error)

MUST_CHECK Status memory_copy_string(char **copy, const char *string, Error *error);

/* Makes large blocks go back to the system when they are freed. Left to itself, glibc would keep megabytes
 * for each thread after the set-up, and more after every few checkpoints. */
void memory_prepare_process(void);

/* What this process could still take: the machine's available memory, or its control group's if less. */
int64_t memory_available(void);

/* What this process holds, and the most that it has held at once, in resident bytes; 0 if the system does not
 * say. */
int64_t memory_resident(void);
int64_t memory_peak(void);

#endif
