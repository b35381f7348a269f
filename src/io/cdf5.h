/* Validates the header of a CDF-2 or CDF-5 file before PnetCDF parses it. */
#ifndef SQUALL_IO_CDF5_H
#define SQUALL_IO_CDF5_H

#include <stdbool.h>
#include <stdint.h>

/* The big-endian record count follows the magic number. */
enum { CDF5_MAGIC_BYTES = 4 };

/* The width of a count, from a file's first bytes: 8 in CDF-5, 4 in CDF-2, and otherwise 0. */
int cdf5_count_bytes(const void *bytes, int64_t count);

/* Whether the bytes begin with a complete header. PnetCDF trusts every length in it, so one flipped bit can
 * make it exhaust memory. */
bool cdf5_has_whole_header(const void *bytes, int64_t count);

#endif
