/* An array checksum that does not depend on the decomposition. */
#ifndef SQUALL_IO_CHECKSUM_H
#define SQUALL_IO_CHECKSUM_H

#include "base/box.h"

/* A box's contribution to the checksum of the array that fills `extent`. Contributions add modulo 2^64. */
uint64_t checksum_of_box(Box extent, int element_bytes, Box box, const void *elements);

#endif
