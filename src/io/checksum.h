#ifndef SQUALL_IO_CHECKSUM_H
#define SQUALL_IO_CHECKSUM_H

#include "base/box.h"

/* The share of a box, whose elements are given, in the checksum of the array that fills `extent`.
 * Shares add up, modulo 2^64, to the same total however the array is cut. */
uint64_t checksum_of_box(Box extent, int element_bytes, Box box, const void *elements);

#endif
